"""Cards, moves and house rules, to and from the wire. Decoding refuses what is not valid."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Final, TypeVar

from whist.v1 import cards_pb2 as pb
from whist.v1 import house_rules_pb2 as rules_pb
from whist_protocol.errors import Reason, WhistError
from whist_rules import (
    KNOCK,
    PACK,
    SUITS,
    Card,
    DogsLife,
    FirstLead,
    HouseRules,
    InvalidRulesError,
    Move,
    Suit,
    Trumps,
)

K = TypeVar("K")
V = TypeVar("V")

# There are so few cards and moves that each is encoded just once. Protobuf copies a message when
# it is put in another, so sharing these is safe.
ENCODED_SUITS: Final = {suit: pb.Suit.Value(f"SUIT_{suit.name}") for suit in SUITS}
ENCODED_CARDS: Final = {
    card: pb.Card(suit=ENCODED_SUITS[card.suit], rank=pb.Rank.ValueType(card.rank)) for card in PACK
}
ENCODED_MOVES: Final[dict[Move, pb.Move]] = {
    KNOCK: pb.Move(knock=pb.Knock()),
    **{suit: pb.Move(trumps=encoded) for suit, encoded in ENCODED_SUITS.items()},
    **{card: pb.Move(card=encoded) for card, encoded in ENCODED_CARDS.items()},
}

_SUITS: Final = {encoded: suit for suit, encoded in ENCODED_SUITS.items()}
_CARDS: Final = {(encoded.suit, encoded.rank): card for card, encoded in ENCODED_CARDS.items()}
_DOGS_LIVES: Final = {
    rules_pb.DOGS_LIFE_UNSPECIFIED: DogsLife.FIRST,
    rules_pb.DOGS_LIFE_FIRST: DogsLife.FIRST,
    rules_pb.DOGS_LIFE_EACH: DogsLife.EACH,
    rules_pb.DOGS_LIFE_NONE: DogsLife.NONE,
}
_TRUMPS: Final = {
    rules_pb.TRUMPS_UNSPECIFIED: Trumps.CALLED,
    rules_pb.TRUMPS_CALLED: Trumps.CALLED,
    rules_pb.TRUMPS_TURNED: Trumps.TURNED,
}
_FIRST_LEADS: Final = {
    rules_pb.FIRST_LEAD_UNSPECIFIED: FirstLead.ELDEST,
    rules_pb.FIRST_LEAD_ELDEST: FirstLead.ELDEST,
    rules_pb.FIRST_LEAD_CALLER: FirstLead.CALLER,
}


def encode_cards(cards: Iterable[Card]) -> list[pb.Card]:
    return [ENCODED_CARDS[card] for card in cards]


def decode_cards(cards: Iterable[pb.Card]) -> tuple[Card, ...]:
    return tuple(map(decode_card, cards))


def decode_card(card: pb.Card) -> Card:
    return _known(_CARDS, (card.suit, card.rank), "the card's suit or rank")


def decode_suit(suit: pb.Suit.ValueType) -> Suit:
    return _known(_SUITS, suit, "the suit")


def decode_move(move: pb.Move) -> Move:
    match move.WhichOneof("kind"):
        case "card":
            return decode_card(move.card)
        case "trumps":
            return decode_suit(move.trumps)
        case "knock":
            return KNOCK
        case None:
            raise WhistError.of(Reason.MISSING_FIELD, "a move needs a card, a knock or trumps")


def encode_rules(rules: HouseRules) -> rules_pb.HouseRules:
    return rules_pb.HouseRules(
        starting_cards=rules.starting_cards,
        dogs_life=rules_pb.DogsLife.Value(f"DOGS_LIFE_{rules.dogs_life.name}"),
        break_trumps=rules.break_trumps,
        trumps=rules_pb.Trumps.Value(f"TRUMPS_{rules.trumps.name}"),
        first_lead=rules_pb.FirstLead.Value(f"FIRST_LEAD_{rules.first_lead.name}"),
    )


_house_rules: Final = cache(HouseRules)
"""Few are valid, and checking one takes longer than a move does."""


def decode_rules(rules: rules_pb.HouseRules, seats: int) -> HouseRules:
    """The rules with their defaults filled in, if they make a game at this many seats."""
    has_size = rules.HasField("starting_cards")
    try:
        decoded = _house_rules(
            starting_cards=rules.starting_cards if has_size else _house_rules().starting_cards,
            dogs_life=_known(_DOGS_LIVES, rules.dogs_life, "dogs_life"),
            break_trumps=rules.break_trumps,
            trumps=_known(_TRUMPS, rules.trumps, "trumps"),
            first_lead=_known(_FIRST_LEADS, rules.first_lead, "first_lead"),
        )
        decoded.check_seats(seats)
    except InvalidRulesError as error:
        raise WhistError.of(Reason.INVALID_RULES, str(error)) from None
    return decoded


def _known(values: Mapping[K, V], key: K, what: str) -> V:
    try:
        return values[key]
    except KeyError:
        raise WhistError.of(Reason.INVALID_ENUM, f"{what} is unset or unknown") from None
