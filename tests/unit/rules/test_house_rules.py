import pytest

from tests.support.table_top import TableTop
from whist_rules import (
    CutMade,
    DogsLife,
    HouseRules,
    InvalidRulesError,
    Refusal,
    Suit,
    TurnKind,
    new_game,
)


def test_the_defaults_are_the_plain_game():
    assert HouseRules().as_text() == {
        "starting_cards": "7",
        "dogs_life": "first",
        "break_trumps": "false",
        "trumps": "called",
        "first_lead": "eldest",
    }


def test_rules_are_read_from_text():
    rules = HouseRules.parse({"dogs_life": "Each ", "starting_cards": "13", "break_trumps": "true"})
    assert rules == HouseRules(13, DogsLife.EACH, break_trumps=True)


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("starting_cards", "0", "1 to 13"),
        ("starting_cards", "14", "1 to 13"),
        ("dogs_life", "all", "first or each or none"),
        ("break_trumps", "yes", "false or true"),
        ("jokers", "true", "not a house rule"),
    ],
)
def test_a_bad_rule_is_refused_with_the_choices(name, value, complaint):
    with pytest.raises(InvalidRulesError, match=complaint):
        HouseRules.parse({name: value})


@pytest.mark.parametrize(("seats", "cards"), [(1, 7), (8, 1), (4, 13), (7, 8)])
def test_a_game_has_two_to_seven_seats_and_leaves_a_card_to_turn_up(seats, cards):
    with pytest.raises(InvalidRulesError):
        new_game(seats, HouseRules(cards))


def test_trumps_may_be_led_at_any_time_by_default():
    assert TableTop("AS 2H | 2S 3S | 9H").legal == "2H AS"


def test_under_break_trumps_they_may_not_be_led_at_first():
    table = TableTop("AS 2H | 2S 3S | 9H", break_trumps=True)
    assert table.legal == "AS"
    assert table.attempt("2H") is Refusal.TRUMPS_NOT_BROKEN


def test_trumping_another_suit_breaks_trumps():
    table = TableTop("AS KS QS | 2H 3H 2D | 9H", break_trumps=True)
    table.play("AS 2H")
    assert table.legal == "2D 3H"


def test_a_player_with_only_trumps_may_lead_one_and_that_does_not_break_them():
    table = TableTop("2H 3H 4H | AH KH 2D | 9H", break_trumps=True)
    table.play("2H AH")
    assert table.legal == "2D"


def test_trumps_are_unbroken_again_in_the_next_hand():
    table = TableTop("AS KS QS | 2H 2D 3D | 9H", "2S 3S | 2H 2D", break_trumps=True)
    table.play("AS 2D, KS 2H, 3D QS")
    table.play("hearts")
    assert (table.on_turn, table.legal) == (1, "2D")


def test_under_turned_trumps_nobody_cuts_or_calls():
    table = TableTop("AS 2H | 2S AH | 9C", "3S | 4S | 5D", trumps="turned")
    events = table.play("AS 2S, 2H AH")
    assert not any(isinstance(event, CutMade) for event in events)
    assert (table.board.trumps, table.board.turn.kind) == (Suit.DIAMONDS, TurnKind.PLAY)


def test_under_caller_whoever_named_trumps_leads():
    table = TableTop("AS KS 2H | 2S 3S AH | 4S 5S 3H | 9C", dealer=0, first_lead="caller")
    table.play("2S 4S AS, KS 3S 5S, 2H AH 3H, spades")
    assert (table.board.dealer, table.on_turn) == (1, 0)


def test_under_caller_the_dealers_left_leads_where_nobody_named_trumps():
    table = TableTop("AS KS 2H | 2S 3S AH | 9C", first_lead="caller", trumps="turned")
    assert table.on_turn == 0
    table.play("AS 2S, KS 3S, 2H AH")
    assert (table.board.dealer, table.on_turn) == (0, 1)
