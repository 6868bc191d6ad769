"""Plays with card sense: first to take a trick and survive, then to take the most.

Each card is scored by its chance of taking this trick, less what it would be worth if kept.
"""

from random import Random
from typing import Final

from whist_bots.card_sense import CardSense
from whist_rules import KNOCK, SUITS, Card, Move, Suit, View
from whist_rules.trick import beats, suit_led, winning_play

FIRST_TRICK_WORTH: Final = 2
"""In later tricks: the first one is what keeps a player in the game."""
CHANCE_TO_CASH_LATER: Final = 0.5
"""A plain card wins later only if its suit comes round before someone can trump it."""
CHANCE_TO_RUFF_LATER: Final = 0.3
"""Even the lowest trump may take a trick in another suit."""


def choose(view: View, rng: Random) -> Move:
    moves = view.legal_moves
    if len(moves) == 1 or view.seat is None:
        return moves[0]
    if view.board.trumps is None:
        return max(SUITS, key=lambda suit: _worth_as_trumps(suit, view))
    sense = CardSense(view)
    if KNOCK in moves:
        (card,) = view.cards
        return card if _chance_now(card, view, sense) > _worth_later(card, view, sense) else KNOCK
    prize = 1 if view.board.tricks_won[view.seat] else FIRST_TRICK_WORTH
    return max(
        (move for move in moves if isinstance(move, Card)),
        key=lambda card: prize * _chance_now(card, view, sense) - _worth_later(card, view, sense),
    )


def _worth_as_trumps(suit: Suit, view: View) -> float:
    """Length first, and then strength."""
    return sum(1 + card.rank / 20 for card in view.cards if card.suit is suit)


def _chance_now(card: Card, view: View, sense: CardSense) -> float:
    board = view.board
    best = winning_play(board.plays, board.trumps)
    if best and not beats(card, best[1], board.trumps):
        return 0
    have_played = {seat for seat, _ in board.plays}
    to_play = [seat for seat in _rivals(view) if seat not in have_played]
    return sense.chance_to_hold(card, suit_led(board.plays) or card.suit, to_play)


def _worth_later(card: Card, view: View, sense: CardSense) -> float:
    holds = sense.chance_to_hold(card, card.suit, _rivals(view))
    if card.suit is view.board.trumps:
        return holds + (1 - holds) * CHANCE_TO_RUFF_LATER
    # Between cards that will not win, throw from a short suit, so as to trump it, and throw low.
    length = sum(other.suit is card.suit for other in view.cards)
    return holds * CHANCE_TO_CASH_LATER + length / 50 + card.rank / 1000


def _rivals(view: View) -> list[int]:
    return [seat for seat, held in enumerate(view.board.card_counts) if held and seat != view.seat]
