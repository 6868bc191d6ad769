"""Checks on what callers send. Messages name the field, and never repeat its value."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Final

from google.protobuf.duration_pb2 import Duration

from whist_bots import STRATEGIES
from whist_protocol.errors import Reason, WhistError

MIN_TURN_S: Final = 2
MAX_TURN_S: Final = 14 * 24 * 3600
_UUID: Final = re.compile(r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_UNPRINTABLE: Final = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
_JOINERS: Final = "\u200c\u200d"  # Persian, Indic scripts and emoji need these two.
_BLANK_LOOKING: Final = "\u115f\u1160\u2800\u3164\uffa0"


def check_id(text: str, field: str) -> str:
    if not text:
        raise WhistError.of(Reason.MISSING_FIELD, f"{field} is required")
    if not _UUID.fullmatch(text):
        raise WhistError.of(Reason.INVALID_ID, f"{field} must be a UUID, with its hyphens")
    return text.lower()


def check_ids(texts: Sequence[str], field: str, most: int) -> list[str]:
    if len(texts) > most:
        raise WhistError.of(Reason.INVALID_VALUE, f"{field} may hold {most} ids at most")
    return [check_id(text, f"each of {field}") for text in texts]


def check_name(text: str, longest: int) -> str:
    """The name in Unicode's composed form, with its spaces tidied."""
    if any(unicodedata.category(char) in _UNPRINTABLE and char not in _JOINERS for char in text):
        message = "a name may not hold control or direction characters"
        raise WhistError.of(Reason.INVALID_NAME, message)
    name = " ".join(unicodedata.normalize("NFC", text).split())
    visible = any(unicodedata.category(c)[0] in "LNPS" and c not in _BLANK_LOOKING for c in name)
    if not visible or len(name) > longest:
        raise WhistError.of(Reason.INVALID_NAME, f"a name needs 1 to {longest} visible characters")
    return name


def check_turn_timeout(timeout: Duration) -> Duration:
    if timeout.nanos or not MIN_TURN_S <= timeout.seconds <= MAX_TURN_S:
        message = f"turn_timeout must be whole seconds, from {MIN_TURN_S} to {MAX_TURN_S} (14 days)"
        raise WhistError.of(Reason.INVALID_TURN_TIMEOUT, message)
    return Duration(seconds=timeout.seconds)


def check_bot(name: str) -> str:
    if name not in STRATEGIES:
        raise WhistError.of(Reason.UNKNOWN_BOT, f"a bot must be {' or '.join(STRATEGIES)}")
    return name
