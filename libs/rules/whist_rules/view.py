"""A game as one viewer knows it: the board, and their own cards if they have a seat."""

from typing import NamedTuple

from whist_rules.cards import Move
from whist_rules.events import CardPlayed, Cards, Event, HandDealt
from whist_rules.state import Board, Game, evolve_board, without
from whist_rules.trick import legal_moves


class View(NamedTuple):
    seat: int | None
    """None for a spectator."""
    board: Board
    cards: Cards

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        return legal_moves(self.board, self.seat, self.cards)


def view_of(game: Game, seat: int | None) -> View:
    return View(seat, game.board, () if seat is None else game.holdings[seat])


def evolve_view(view: View, event: Event) -> View:
    """Follow a game as a client does, reading no seat's cards but the viewer's own."""
    cards = view.cards
    if isinstance(event, CardPlayed) and event.seat == view.seat:
        cards = without(cards, event.card)
    elif isinstance(event, HandDealt) and view.seat is not None:
        cards = event.holdings[view.seat]
    return View(view.seat, evolve_board(view.board, event), cards)
