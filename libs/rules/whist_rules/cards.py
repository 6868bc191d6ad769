"""Cards, the moves made with them, and both as text."""

from enum import StrEnum
from typing import Final, NamedTuple

RANK_LETTERS: Final = dict(zip(range(2, 15), "23456789TJQKA", strict=True))


class Suit(StrEnum):
    CLUBS = "C"
    DIAMONDS = "D"
    HEARTS = "H"
    SPADES = "S"


class Card(NamedTuple):
    """A card. Ranks run from 2 to 14, the ace. Cards sort by suit, then rank."""

    suit: Suit
    rank: int

    def __str__(self) -> str:
        return RANK_LETTERS[self.rank] + self.suit

    def __repr__(self) -> str:
        return str(self)


class Knock(StrEnum):
    """A dog's pass, which keeps its card for a later trick."""

    KNOCK = "knock"


KNOCK: Final = Knock.KNOCK
SUITS: Final = tuple(Suit)

# Every shuffle starts from this order, so stored games depend on it.
PACK: Final = tuple(Card(suit, rank) for suit in SUITS for rank in RANK_LETTERS)

Move = Card | Knock | Suit
"""What a player does on their turn: play a card, knock, or name a suit as trumps."""

_CARDS_BY_TEXT: Final = {text: card for card in PACK for text in (str(card), str(card)[::-1])}
_OTHER_MOVES_BY_TEXT: Final[dict[str, Move]] = {
    KNOCK.name: KNOCK,
    **{text: suit for suit in SUITS for text in (suit.value, suit.name)},
}
_SYMBOLS_TO_LETTERS: Final = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")


def parse_card(text: str) -> Card:
    """Read a card as people write it: `TH`, `th`, `10h`, `H10` or `10♥`."""
    card = _CARDS_BY_TEXT.get(_tidy(text))
    if card is None:
        raise ValueError(f"{text[:20]!r} is not a card; write a rank and a suit, such as TH or 10♥")
    return card


def parse_move(text: str) -> Move:
    """Read a card, `knock`, or a suit (`H`, `hearts` or `♥`) to name as trumps."""
    tidied = _tidy(text)
    move = _CARDS_BY_TEXT.get(tidied) or _OTHER_MOVES_BY_TEXT.get(tidied)
    if move is None:
        raise ValueError(f"{text[:20]!r} is not a move; write a card (TH), a suit (H) or knock")
    return move


def _tidy(text: str) -> str:
    return "".join(text.split()).translate(_SYMBOLS_TO_LETTERS).upper().replace("10", "T")
