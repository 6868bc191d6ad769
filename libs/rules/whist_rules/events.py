"""What can happen in a game. Events are stored, so their meanings never change."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from whist_rules.cards import Card, Suit

Seats = tuple[int, ...]
Cards = tuple[Card, ...]


class TurnKind(StrEnum):
    PLAY = "play"
    CALL_TRUMPS = "call_trumps"


class CutCard(NamedTuple):
    seat: int
    card: Card


@dataclass(frozen=True, slots=True)
class HandDealt:
    hand: int
    size: int
    dealer: int
    dogs: Seats
    card_counts: tuple[int, ...]
    turn_up: Card | None
    holdings: tuple[Cards, ...]
    """Each seat's cards: the only secret in any event."""


@dataclass(frozen=True, slots=True)
class TurnBegan:
    number: int
    seat: int
    kind: TurnKind


@dataclass(frozen=True, slots=True)
class TrumpsCalled:
    seat: int
    suit: Suit


@dataclass(frozen=True, slots=True)
class CardPlayed:
    seat: int
    card: Card


@dataclass(frozen=True, slots=True)
class Knocked:
    seat: int


@dataclass(frozen=True, slots=True)
class TrickTaken:
    seat: int


@dataclass(frozen=True, slots=True)
class HandEnded:
    tricks_won: tuple[int, ...]
    new_dogs: Seats
    knocked_out: Seats
    contenders: Seats
    """Who has a claim to name the next trumps. If several do, they cut."""


@dataclass(frozen=True, slots=True)
class CutMade:
    cards: tuple[CutCard, ...]
    contenders: Seats
    """Who cut the highest rank. If several did, they cut again."""


@dataclass(frozen=True, slots=True)
class GameWon:
    winner: int
    places: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class GameVoided:
    """Stopped from outside the rules, with no result."""


Event = (
    HandDealt
    | TurnBegan
    | TrumpsCalled
    | CardPlayed
    | Knocked
    | TrickTaken
    | HandEnded
    | CutMade
    | GameWon
    | GameVoided
)
