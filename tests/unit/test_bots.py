from random import Random

import pytest

from tests.support.random_games import SEAT_COUNTS, every_mix_of_rules
from tests.support.table_top import TableTop
from whist_bots import STRATEGIES
from whist_bots.card_sense import CardSense
from whist_bots.offline import play_game
from whist_fairness.shuffle import FairChance
from whist_rules import HouseRules, Suit, parse_card, view_of

easy, normal = STRATEGIES["easy"], STRATEGIES["normal"]


def choice(table):
    return str(normal(view_of(table.game, table.on_turn), Random(0)))


@pytest.mark.parametrize("seats", SEAT_COUNTS)
@pytest.mark.parametrize("name", STRATEGIES)
def test_every_bot_plays_legally_under_every_mix_of_rules(name, seats):
    for number, rules in enumerate(every_mix_of_rules(seats)):
        bots = [STRATEGIES[name] if seat % 2 == 0 else easy for seat in range(seats)]
        played = play_game(bots, rules, FairChance(b"", str(number), []), Random(number))
        assert played.result.places[played.result.winner] == 1


def test_normal_wins_three_games_in_five_against_three_easy_bots():
    chances = (FairChance(b"", str(number), []) for number in range(600))
    games = (play_game([normal, easy, easy, easy], HouseRules(), c, Random(1)) for c in chances)
    assert sum(game.result.winner == 0 for game in games) >= 360


def test_it_takes_a_trick_as_cheaply_as_it_can():
    table = TableTop("9S 2D 3D | AS TS 2S | 9H")
    table.play("9S")
    assert choice(table) == "TS"


def test_it_throws_low_when_it_cannot_win():
    table = TableTop("AS 2D 3D | KS 4S 9S | 9H")
    table.play("AS")
    assert choice(table) == "4S"


def test_it_trumps_with_its_lowest_trump():
    table = TableTop("AS 2D 3D | AH 2H 4C | 9H")
    table.play("AS")
    assert choice(table) == "2H"


def test_it_names_its_longest_suit_and_then_its_strongest():
    for cards, suit in (("AS 2D 3D", "D"), ("AS 2D 3H", "S")):
        table = TableTop("AS KS QS 2H | 2S 3S 4S AH | 9C", f"{cards} | 4C 5C 6C")
        table.play("AS 2S, KS 3S, QS 4S, 2H AH")
        assert choice(table) == suit


def test_it_remembers_what_was_played_and_who_is_void():
    table = TableTop("AS KS 2C | 2D 3D 4D | QS JS 3C | 9H")
    table.play("AS 2D QS")
    sense = CardSense(view_of(table.game, 0))
    assert sense.voids == [set(), {Suit.SPADES}, set()]
    assert not {"AS", "KS", "QS"} & set(map(str, sense.unseen[Suit.SPADES]))
    king = parse_card("KS")
    assert sense.chance_to_hold(king, Suit.SPADES, [1]) < sense.chance_to_hold(
        king, Suit.SPADES, [2]
    )


@pytest.mark.parametrize(("lead", "move"), [("5H", "AH"), ("7S", "knock")])
def test_as_a_dog_it_waits_for_a_trick_that_its_card_can_take(lead, move):
    table = TableTop("AS KS QS 2H | 2S 3S 4S AH | 2D 3D 4D 5D | 9C", "2H 3H 4S | 5H 6H 7S | AH")
    table.play(f"AS 2S 2D, KS 3S 3D, QS 4S 4D, 2H AH 5D, clubs, {lead}")
    assert choice(table) == move
