"""One trick: whose turn it is, what they may play, and who takes it."""

from collections.abc import Iterable

from whist_rules.cards import KNOCK, SUITS, Card, Move, Suit
from whist_rules.events import Cards, TurnKind
from whist_rules.state import Board, Play


def legal_moves(board: Board, seat: int | None, cards: Cards) -> tuple[Move, ...]:
    """Every move open to the seat that holds these cards; none when it is not their turn."""
    turn = board.turn
    if turn is None or turn.seat != seat:
        return ()
    if turn.kind is TurnKind.CALL_TRUMPS:
        return SUITS
    if seat in board.dogs:
        is_last_trick = len(board.tricks) + 1 == board.size
        return cards if is_last_trick else (*cards, KNOCK)
    led = suit_led(board.plays)
    if led is not None:
        return tuple([card for card in cards if card.suit is led]) or cards
    if board.rules.break_trumps and not trumps_are_broken(board):
        return tuple([card for card in cards if card.suit is not board.trumps]) or cards
    return cards


def suit_led(plays: Iterable[Play]) -> Suit | None:
    """The suit of the first card. A dog may have knocked before it."""
    for _, move in plays:
        if move is not KNOCK:
            return move.suit
    return None


def trumps_are_broken(board: Board) -> bool:
    return any(
        move is not KNOCK and move.suit is board.trumps
        for trick in board.tricks
        if suit_led(trick.plays) is not board.trumps
        for _, move in trick.plays
    )


def beats(card: Card, best: Card, trumps: Suit | None) -> bool:
    """Whether a card beats the best one played to a trick so far."""
    return card.rank > best.rank if card.suit is best.suit else card.suit is trumps


def winning_play(plays: Iterable[Play], trumps: Suit | None) -> tuple[int, Card] | None:
    """The seat and card that are taking the trick as it stands, once a card has been led."""
    best = None
    for seat, move in plays:
        if move is not KNOCK and (best is None or beats(move, best[1], trumps)):
            best = seat, move
    return best


def next_to_play(board: Board) -> int | None:
    """Who follows in the trick in progress, or None once it has been round the table."""
    first, seat = board.plays[0].seat, board.plays[-1].seat
    while (seat := (seat + 1) % board.seats) != first:
        if board.card_counts[seat]:
            return seat
    return None


def first_with_a_card(board: Board, seat: int) -> int:
    """This seat, or the next to its left that holds a card."""
    while not board.card_counts[seat % board.seats]:
        seat += 1
    return seat % board.seats
