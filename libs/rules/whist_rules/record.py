"""The game record: the readable form of a game, derived from its events. See docs/cli.md."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from whist_rules.cards import KNOCK, Move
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
)
from whist_rules.house_rules import HouseRules
from whist_rules.state import Board, evolve_board, new_game
from whist_rules.trick import legal_moves

Record = dict[str, Any]


def game_record(seats: int, rules: HouseRules, events: Iterable[Event]) -> Record:
    """The events may stop short of the end, and may hide some seats' cards."""
    hands: list[Record] = []
    plays: list[Record] = []
    record = {
        "seats": seats,
        "rules": asdict(rules),
        "hands": hands,
        "winner": None,
        "places": None,
    }
    board = new_game(seats, rules).board
    holdings: list[Cards] = []
    for event in events:
        match event:
            case HandDealt():
                hands.append(_new_hand(board, event))
                holdings = list(event.holdings)
            case TrumpsCalled():
                hands[-1].update(caller=event.seat, trumps=event.suit.value)
            case CardPlayed() | Knocked():
                move = event.card if isinstance(event, CardPlayed) else KNOCK
                cards = holdings[event.seat]
                legal = _texts(legal_moves(board, event.seat, cards)) if cards else None
                plays.append({"seat": event.seat, "move": str(move), "legal": legal})
                holdings[event.seat] = tuple(card for card in cards if card != move)
            case TrickTaken():
                hands[-1]["tricks"].append({"plays": plays, "winner": event.seat})
                plays = []
            case HandEnded():
                hands[-1]["knocked_out"] = list(event.knocked_out)
            case GameWon():
                record.update(winner=event.winner, places=list(event.places))
            case TurnBegan() | CutMade() | GameVoided():
                pass
        board = evolve_board(board, event)
    if plays:
        hands[-1]["tricks"].append({"plays": plays, "winner": None})
    return record


def _new_hand(before: Board, dealt: HandDealt) -> Record:
    return {
        "dealer": dealt.dealer,
        "cards": {str(seat): _texts(cards) for seat, cards in enumerate(dealt.holdings) if cards},
        "seats_in": [seat for seat, count in enumerate(dealt.card_counts) if count],
        "dogs": list(dealt.dogs),
        "turn_up": str(dealt.turn_up) if dealt.turn_up else None,
        "cuts": [{str(seat): str(card) for seat, card in cut} for cut in before.cuts],
        "caller": None,
        "trumps": dealt.turn_up.suit.value if dealt.turn_up else None,
        "tricks": [],
        "knocked_out": [],
    }


def _texts(moves: Iterable[Move]) -> list[str]:
    return sorted(map(str, moves))
