"""Each property is checked in every state of a game, for every table size and mix of rules."""

from collections import Counter
from functools import cache, reduce
from random import Random

import pytest

from tests.support.random_games import SEAT_COUNTS, every_mix_of_rules, random_game
from whist_rules import (
    KNOCK,
    PACK,
    SUITS,
    Card,
    HandDealt,
    MakeMove,
    Refusal,
    decide,
    evolve_view,
    game_record,
    new_game,
    view_of,
)

pytestmark = pytest.mark.parametrize("seats", SEAT_COUNTS)
EVERY_MOVE = (*PACK, *SUITS, KNOCK)


@cache
def games(seats):
    return [(rules, list(random_game(seats, rules))) for rules in every_mix_of_rules(seats)]


def history(steps):
    return [event for _, _, events in steps for event in events]


def test_cards_are_conserved(seats):
    for _, steps in games(seats):
        for game, _, events in steps:
            for event in events:
                if isinstance(event, HandDealt):
                    dealt = [card for cards in event.holdings for card in cards]
            board = game.board
            plays = [play for trick in board.tricks for play in trick.plays] + list(board.plays)
            played = [move for _, move in plays if isinstance(move, Card)]
            held = [card for cards in game.holdings for card in cards]
            assert Counter(played + held) == Counter(set(dealt))
            assert board.turn_up not in dealt
            assert board.card_counts == tuple(map(len, game.holdings))


def test_games_end_with_one_winner_and_consistent_places(seats):
    for rules, steps in games(seats):
        board = steps[-1][0].board
        places = board.result.places
        assert board.hand <= rules.starting_cards
        assert [seat for seat in range(seats) if places[seat] == 1] == [board.result.winner]
        assert all(place == 1 + sum(other < place for other in places) for place in places)
        assert seats > 2 or not board.lives_used


def test_a_client_that_follows_the_events_has_the_servers_view(seats):
    for rules, steps in games(seats):
        views = {seat: view_of(new_game(seats, rules), seat) for seat in (None, 0, seats - 1)}
        for game, _, events in steps:
            views = {seat: reduce(evolve_view, events, view) for seat, view in views.items()}
            assert views == {seat: view_of(game, seat) for seat in views}


def test_listed_moves_are_exactly_the_accepted_ones(seats):
    for _, steps in games(seats):
        for game, chance, _ in steps[:-1]:
            turn = game.board.turn
            accepted = {
                move
                for move in EVERY_MOVE
                if isinstance(decide(game, MakeMove(turn.seat, turn.number, move), chance), list)
            }
            assert accepted == set(view_of(game, turn.seat).legal_moves) != set()
            other = (turn.seat + 1) % seats
            assert view_of(game, other).legal_moves == ()
            command = MakeMove(other, turn.number, accepted.pop())
            assert decide(game, command, chance) is Refusal.NOT_YOUR_TURN


def test_views_leak_nothing(seats):
    """Swap every card that a viewer may not see, and their view is the same."""
    rng = Random(seats)
    for _, steps in games(seats):
        for game, _, _ in steps:
            viewer = rng.choice([None, *range(seats)])
            swapped = tuple(
                cards if seat == viewer else tuple(rng.sample(PACK, len(cards)))
                for seat, cards in enumerate(game.holdings)
            )
            assert view_of(game._replace(holdings=swapped), viewer) == view_of(game, viewer)


def test_the_board_holds_no_card_that_is_still_in_a_hand(seats):
    def cards_in(value):
        if isinstance(value, Card):
            return {value}
        return set().union(*map(cards_in, value)) if isinstance(value, tuple) else set()

    for _, steps in games(seats):
        for game, _, _ in steps:
            # Cuts come from a pack of their own.
            assert not cards_in(game.board._replace(cuts=())) & cards_in(game.holdings)


def test_every_trick_obeys_the_rule_book_as_read_from_the_record(seats):
    """A second, independent reading of the rules, working on text alone."""
    for rules, steps in games(seats):
        for hand in game_record(seats, rules, history(steps))["hands"]:
            held = {int(seat): set(cards) for seat, cards in hand["cards"].items()}
            trumps, broken = hand["trumps"], not rules.break_trumps
            for trick in hand["tricks"]:
                assert sorted(p["seat"] for p in trick["plays"]) == [s for s in held if held[s]]
                led, strengths = None, {}
                for play in trick["plays"]:
                    seat, move = play["seat"], play["move"]
                    preferred = {c for c in held[seat] if c[1] == led}
                    if led is None and not broken:
                        preferred = {c for c in held[seat] if c[1] != trumps}
                    may_knock = seat in hand["dogs"] and trick is not hand["tricks"][-1]
                    knock = {"knock"} if may_knock else set()
                    assert set(play["legal"]) == (preferred or held[seat]) | knock
                    if move != "knock":
                        held[seat].remove(move)
                        led = led or move[1]
                        broken |= move[1] == trumps != led
                        rank = "23456789TJQKA".index(move[0])
                        strengths[seat] = (move[1] == trumps, move[1] == led, rank)
                assert trick["winner"] == max(strengths, key=strengths.get)
