"""The state of a game, and `evolve`, which records an event in it and decides nothing.

What everyone can see (the board) is kept apart from the cards in hand, so a view cannot leak.
These are named tuples because they are the cheapest immutable values to copy on every move.
"""

from typing import Final, NamedTuple, TypeVar

from whist_rules.cards import KNOCK, Card, Knock, Suit
from whist_rules.events import (
    CardPlayed,
    Cards,
    CutCard,
    CutMade,
    Event,
    GameVoided,
    GameWon,
    HandDealt,
    HandEnded,
    Knocked,
    Seats,
    TrickTaken,
    TrumpsCalled,
    TurnBegan,
)
from whist_rules.house_rules import HouseRules

T = TypeVar("T")


class Play(NamedTuple):
    seat: int
    move: Card | Knock


class Trick(NamedTuple):
    plays: tuple[Play, ...]
    winner: int


class Board(NamedTuple):
    """Everything about a game that is public."""

    seats: int
    rules: HouseRules
    card_counts: tuple[int, ...]
    tricks_won: tuple[int, ...]
    """By seat, in this hand."""
    out_after_hand: tuple[int, ...]
    """By seat, the hand that knocked it out, or 0 while it is still in."""
    hand: int = 0
    """Counts from 1; 0 before the first deal."""
    size: int = 0
    """How many tricks this hand has."""
    dealer: int = 0
    dogs: Seats = ()
    lives_used: Seats = ()
    contenders: Seats = ()
    """Who has a claim to name trumps. Once cards are dealt, the one caller or nobody."""
    cuts: tuple[tuple[CutCard, ...], ...] = ()
    turn_up: Card | None = None
    trumps: Suit | None = None
    tricks: tuple[Trick, ...] = ()
    """This hand's finished tricks."""
    plays: tuple[Play, ...] = ()
    """The trick in progress."""
    turn: TurnBegan | None = None
    """The latest turn. Between commands it is the one awaited, until the game is won."""
    result: GameWon | None = None

    @property
    def seats_in(self) -> Seats:
        return tuple(seat for seat, hand in enumerate(self.out_after_hand) if not hand)


_PLACES: Final = {name: place for place, name in enumerate(Board._fields)}


class Game(NamedTuple):
    board: Board
    holdings: tuple[Cards, ...]


def new_game(seats: int, rules: HouseRules) -> Game:
    rules.check_seats(seats)
    zeros = (0,) * seats
    return Game(Board(seats, rules, zeros, zeros, zeros), holdings=((),) * seats)


def evolve(game: Game, event: Event) -> Game:
    holdings = event.holdings if isinstance(event, HandDealt) else game.holdings
    if isinstance(event, CardPlayed):
        holdings = _with(holdings, event.seat, without(holdings[event.seat], event.card))
    return Game(evolve_board(game.board, event), holdings)


def evolve_board(board: Board, event: Event) -> Board:
    match event:
        case TurnBegan():
            return _changed(board, turn=event)
        case CardPlayed():
            counts, seat = board.card_counts, event.seat
            plays = (*board.plays, Play(seat, event.card))
            return _changed(board, plays=plays, card_counts=_with(counts, seat, counts[seat] - 1))
        case TrickTaken():
            won = _with(board.tricks_won, event.seat, board.tricks_won[event.seat] + 1)
            tricks = (*board.tricks, Trick(board.plays, event.seat))
            return _changed(board, tricks=tricks, plays=(), tricks_won=won)
        case Knocked():
            return _changed(board, plays=(*board.plays, Play(event.seat, KNOCK)))
        case HandDealt():
            return _changed(
                board,
                hand=event.hand,
                size=event.size,
                dealer=event.dealer,
                dogs=event.dogs,
                card_counts=event.card_counts,
                turn_up=event.turn_up,
                trumps=event.turn_up.suit if event.turn_up else None,
                tricks=(),
                tricks_won=(0,) * board.seats,
            )
        case TrumpsCalled():
            return _changed(board, trumps=event.suit)
        case HandEnded():
            return _changed(
                board,
                dogs=event.new_dogs,
                lives_used=board.lives_used + event.new_dogs,
                contenders=event.contenders,
                cuts=(),
                out_after_hand=tuple(
                    board.hand if seat in event.knocked_out else hand
                    for seat, hand in enumerate(board.out_after_hand)
                ),
            )
        case CutMade():
            return _changed(board, cuts=(*board.cuts, event.cards), contenders=event.contenders)
        case GameWon():
            return _changed(board, result=event, turn=None)
        case GameVoided():
            return _changed(board, turn=None)


def without(cards: Cards, card: Card) -> Cards:
    at = cards.index(card)
    return cards[:at] + cards[at + 1 :]


def _changed(board: Board, **changes: object) -> Board:
    """`_replace` goes through every field, and takes three times as long."""
    fields: list[object] = list(board)
    for name, value in changes.items():
        fields[_PLACES[name]] = value
    return tuple.__new__(Board, fields)


def _with(by_seat: tuple[T, ...], seat: int, value: T) -> tuple[T, ...]:
    return (*by_seat[:seat], value, *by_seat[seat + 1 :])
