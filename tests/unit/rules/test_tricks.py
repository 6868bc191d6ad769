import pytest

from tests.support.table_top import TableTop
from whist_rules import (
    CardPlayed,
    HouseRules,
    MakeMove,
    Refusal,
    Start,
    Suit,
    TrickTaken,
    TurnBegan,
    TurnKind,
    decide,
    new_game,
    parse_card,
)


def test_the_turned_card_sets_trumps_in_the_first_hand():
    table = TableTop("AS KS | 2H 3H | 9D")
    assert (table.board.turn_up, table.board.trumps) == (parse_card("9D"), Suit.DIAMONDS)


def test_the_seat_to_the_dealers_left_leads_any_card():
    table = TableTop("AS KS | 2H 3H | 4C 5D | 9D", dealer=1)
    assert (table.on_turn, table.legal) == (2, "4C 5D")


def test_playing_a_card_passes_the_turn_left():
    table = TableTop("AS KS | 2H 3H | 4C 5D | 9D")
    assert table.play("AS") == [CardPlayed(0, parse_card("AS")), TurnBegan(2, 1, TurnKind.PLAY)]


def test_a_player_must_follow_suit():
    table = TableTop("AS KS | 2S 3H | 9H")
    table.play("AS")
    assert table.legal == "2S"
    assert table.attempt("3H") is Refusal.MUST_FOLLOW_SUIT


def test_a_player_without_the_suit_may_trump_or_discard():
    table = TableTop("AS KS | 2C 3H | 9H")
    table.play("AS")
    assert table.legal == "2C 3H"


@pytest.mark.parametrize(
    ("trick", "winner"),
    [
        pytest.param("9S TS 8S", 1, id="a ten beats a nine"),
        pytest.param("KS QS AS", 2, id="aces are high"),
        pytest.param("2S AD KC", 0, id="an off-suit ace takes nothing"),
        pytest.param("AS 2H KS", 1, id="the lowest trump beats the ace led"),
        pytest.param("AS 2H 3H", 2, id="the higher trump wins"),
        pytest.param("2H AS AD", 0, id="a trump led beats other aces"),
    ],
)
def test_the_highest_trump_or_else_the_highest_of_the_suit_led_takes_the_trick(trick, winner):
    table = TableTop(" | ".join([*trick.split(), "9H"]))
    assert TrickTaken(winner) in table.play(trick)


def test_the_winner_of_a_trick_leads_the_next():
    table = TableTop("2S 3S | 4S 5S | AS 6S | 7S 8S | 9H")
    table.play("2S 4S AS 7S")
    assert table.on_turn == 2


def test_a_card_not_held_is_refused_alike_wherever_it_is():
    table = TableTop("AS KS | 2H 3H | 9D")
    assert table.attempt("2H") is table.attempt("7C") is Refusal.CARD_NOT_HELD


def test_a_move_out_of_turn_is_refused_before_the_card_is_looked_at():
    table = TableTop("AS KS | 2H 3H | 9D")
    assert table.attempt("2H", seat=1) is table.attempt("AS", seat=1) is Refusal.NOT_YOUR_TURN


def test_a_late_move_cannot_land_on_a_later_turn():
    table = TableTop("AS KS | 2H 3H | 9D")
    table.play("AS 2H")
    assert table.attempt("KS", seat=0, turn=1) is Refusal.STALE_TURN


def test_trumps_cannot_be_named_in_the_middle_of_a_hand():
    assert TableTop("AS KS | 2H 3H | 9D").attempt("hearts") is Refusal.TRUMPS_ALREADY_SET


def test_no_move_is_made_before_the_deal_or_after_the_end():
    table = TableTop("AS | 2H | 9D")
    move = MakeMove(0, 1, parse_card("AS"))
    assert decide(new_game(2, HouseRules()), move, table.chance) is Refusal.GAME_NOT_STARTED
    assert decide(table.game, Start(), table.chance) is Refusal.GAME_ALREADY_STARTED
    table.play("AS 2H")
    assert decide(table.game, move, table.chance) is Refusal.GAME_OVER


def test_a_forced_move_is_still_waited_for():
    table = TableTop("AS | 2H | 9D")
    assert table.play("AS")[-1] == TurnBegan(2, 1, TurnKind.PLAY)
