"""Plays any legal move, at random."""

from random import Random

from whist_rules import Move, View


def choose(view: View, rng: Random) -> Move:
    return rng.choice(view.legal_moves)
