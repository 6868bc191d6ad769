"""`decide`: a command in, and either its events or the reason it is refused."""

from dataclasses import dataclass
from enum import Enum
from functools import reduce
from typing import NamedTuple

from whist_rules.cards import KNOCK, Card, Move, Suit
from whist_rules.events import (
    CardPlayed,
    Cards,
    CutMade,
    Event,
    GameVoided,
    GameWon,
    HandDealt,
    HandEnded,
    Knocked,
    TrickTaken,
    TrumpsCalled,
    TurnBegan,
    TurnKind,
)
from whist_rules.hand import Chance, award_places, cut, deal, end_hand
from whist_rules.house_rules import FirstLead
from whist_rules.state import Board, Game, evolve, evolve_board
from whist_rules.trick import first_with_a_card, legal_moves, next_to_play, suit_led, winning_play


@dataclass(frozen=True, slots=True)
class Start:
    """Draw for dealer and deal the first hand."""


@dataclass(frozen=True, slots=True)
class MakeMove:
    seat: int
    turn: int
    """The number of the turn that this answers, so that a late move cannot land on a later one."""
    move: Move


Command = Start | MakeMove


class Refusal(Enum):
    """Why a command is refused. No text names a card, so each is safe to log."""

    GAME_NOT_STARTED = "the first hand has not been dealt yet"
    GAME_ALREADY_STARTED = "the first hand has already been dealt"
    GAME_OVER = "the game is over"
    STALE_TURN = "that is not the number of the current turn"
    NOT_YOUR_TURN = "it is another seat's turn"
    MUST_CALL_TRUMPS = "this turn is for naming trumps"
    TRUMPS_ALREADY_SET = "trumps are already set; this turn is for playing a card"
    CARD_NOT_HELD = "you do not hold that card"
    MUST_FOLLOW_SUIT = "you hold a card of the suit led, so you must play one"
    TRUMPS_NOT_BROKEN = "trumps may not be led until they are broken"
    ONLY_DOGS_KNOCK = "only a dog may knock"
    NO_KNOCK_IN_LAST_TRICK = "a dog may not knock in the last trick of a hand"


class Step(NamedTuple):
    events: list[Event]
    game: Game
    """As it stands after them."""


def decide(game: Game, command: Command, chance: Chance) -> list[Event] | Refusal:
    """The command's own event and all that follows from it, up to the next turn or the end."""
    match command:
        case MakeMove():
            return _refusal(game, command) or _play_on(game, _event_for(command), chance)
        case Start():
            if game.board.hand:
                return Refusal.GAME_ALREADY_STARTED
            return _play_on(game, deal(game.board, chance), chance)


def advance(game: Game, command: Command, chance: Chance) -> Step | Refusal:
    """`decide`, and then `evolve` for each event."""
    events = decide(game, command, chance)
    return events if isinstance(events, Refusal) else Step(events, reduce(evolve, events, game))


def _refusal(game: Game, command: MakeMove) -> Refusal | None:
    # Turn and seat come before the card, or a refusal would tell of someone's hand.
    board, turn = game.board, game.board.turn
    if turn is None:
        return Refusal.GAME_OVER if board.hand else Refusal.GAME_NOT_STARTED
    if command.turn != turn.number:
        return Refusal.STALE_TURN
    if command.seat != turn.seat:
        return Refusal.NOT_YOUR_TURN
    cards = game.holdings[command.seat]
    if command.move in legal_moves(board, command.seat, cards):
        return None
    return _why_illegal(board, turn, cards, command.move)


def _why_illegal(board: Board, turn: TurnBegan, cards: Cards, move: Move) -> Refusal:
    if turn.kind is TurnKind.CALL_TRUMPS:
        return Refusal.MUST_CALL_TRUMPS
    if isinstance(move, Suit):
        return Refusal.TRUMPS_ALREADY_SET
    if move is KNOCK:
        is_dog = turn.seat in board.dogs
        return Refusal.NO_KNOCK_IN_LAST_TRICK if is_dog else Refusal.ONLY_DOGS_KNOCK
    if move not in cards:
        return Refusal.CARD_NOT_HELD
    return Refusal.MUST_FOLLOW_SUIT if suit_led(board.plays) else Refusal.TRUMPS_NOT_BROKEN


def _event_for(command: MakeMove) -> Event:
    if isinstance(command.move, Card):
        return CardPlayed(command.seat, command.move)
    if isinstance(command.move, Suit):
        return TrumpsCalled(command.seat, command.move)
    return Knocked(command.seat)


def _play_on(game: Game, event: Event, chance: Chance) -> list[Event]:
    events, board = [event], game.board
    while not isinstance(event, (TurnBegan, GameWon, GameVoided)):
        board = evolve_board(board, event)
        match event:
            case CardPlayed() | Knocked():
                event = _after_play(board)
            case TrickTaken():
                event = _after_trick(board, event.seat)
            case HandDealt() | TrumpsCalled():
                event = _before_first_trick(board)
            case HandEnded() | CutMade():
                event = _between_hands(board, chance)
        events.append(event)
    return events


def _after_play(board: Board) -> Event:
    seat = next_to_play(board)
    if seat is not None:
        return _turn(board, seat)
    winner = winning_play(board.plays, board.trumps)
    assert winner, "at least two seats in every trick are not dogs, and so cannot knock"
    return TrickTaken(winner[0])


def _after_trick(board: Board, winner: int) -> Event:
    if len(board.tricks) == board.size:
        return end_hand(board)
    return _turn(board, first_with_a_card(board, winner))


def _before_first_trick(board: Board) -> Event:
    if board.trumps is None:
        return _turn(board, board.contenders[0], TurnKind.CALL_TRUMPS)
    if board.contenders and board.rules.first_lead is FirstLead.CALLER:
        return _turn(board, board.contenders[0])
    return _turn(board, first_with_a_card(board, board.dealer + 1))


def _between_hands(board: Board, chance: Chance) -> Event:
    if len(board.seats_in) == 1:
        return award_places(board)
    return cut(board, chance) if len(board.contenders) > 1 else deal(board, chance)


def _turn(board: Board, seat: int, kind: TurnKind = TurnKind.PLAY) -> TurnBegan:
    return TurnBegan(board.turn.number + 1 if board.turn else 1, seat, kind)
