"""Seeded random games over every table size and every mix of house rules."""

from itertools import product
from random import Random

from whist_fairness.shuffle import FairChance
from whist_rules import (
    DogsLife,
    FirstLead,
    HouseRules,
    MakeMove,
    Start,
    Trumps,
    advance,
    new_game,
    view_of,
)

SEAT_COUNTS = range(2, 8)


def every_mix_of_rules(seats):
    """All 24 mixes of the other rules at each of: one card, two, a middling hand, the most."""
    sizes = (1, 2, 5, min(13, 51 // seats))
    for mix in product(sizes, DogsLife, (False, True), Trumps, FirstLead):
        yield HouseRules(*mix)


def random_game(seats, rules, seed=0):
    """Yields the state, the chance and the events after each command of one game."""
    name = f"{seats} {rules.as_text()} {seed}"
    rng, chance = Random(name), FairChance(b"secret", name, [])
    game, command = new_game(seats, rules), Start()
    while True:
        events, game = advance(game, command, chance)
        yield game, chance, events
        if (turn := game.board.turn) is None:
            return
        command = MakeMove(turn.seat, turn.number, rng.choice(view_of(game, turn.seat).legal_moves))
