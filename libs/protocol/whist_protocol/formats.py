"""The formats in which games are stored, and what each signs. See docs/auditors/fairness.md."""

from collections.abc import Callable
from typing import Final

from whist.v1.events_pb2 import GameOpened
from whist_fairness.framing import frame
from whist_protocol.cards import decode_rules
from whist_protocol.errors import Reason, WhistError
from whist_rules import RULES_VERSION


def _commitment_in_format_1(opened: GameOpened) -> bytes:
    """Frozen: released proofs are checked against these bytes. A later rule is not signed here."""
    seats = opened.setup.seats
    rules = decode_rules(opened.setup.rules, len(seats))
    return frame(
        "whist/commitment/1",
        opened.commitment.key_id,
        opened.game_id,
        opened.format_version,
        opened.rules_version,
        frame(*(f"bot:{seat.bot}" if seat.bot else f"player:{seat.player_id}" for seat in seats)),
        frame(
            f"starting_cards={rules.starting_cards}",
            f"dogs_life={rules.dogs_life}",
            f"break_trumps={'true' if rules.break_trumps else 'false'}",
            f"trumps={rules.trumps}",
            f"first_lead={rules.first_lead}",
        ),
        opened.commitment.secret_hash,
    )


READ_FORMATS: Final[dict[int, Callable[[GameOpened], bytes]]] = {1: _commitment_in_format_1}
WRITTEN_FORMAT: Final = 1
"""It may rise only a release after the format can be read, or an upgrade would strand games."""


def is_too_new(opened: GameOpened) -> bool:
    return opened.format_version > max(READ_FORMATS) or opened.rules_version > RULES_VERSION


def commitment_message_of(opened: GameOpened) -> bytes:
    if opened.format_version not in READ_FORMATS:
        raise WhistError.of(Reason.INVALID_VALUE, "the game's format is not one that is known here")
    return READ_FORMATS[opened.format_version](opened)
