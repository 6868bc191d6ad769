"""What the table signs and hashes: a commitment before play, and a sealed chain of events."""

import hashlib
import uuid
from collections.abc import Sequence
from typing import Final

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from whist_fairness.framing import frame
from whist_rules import HouseRules

CHAIN_START: Final = bytes(32)


def chain_hash(previous_hash: bytes, stored_event: bytes) -> bytes:
    """Pass the bytes as stored: protobuf has no canonical form, so a fresh encoding may differ."""
    return hashlib.sha256(previous_hash + stored_event).digest()


def secret_hash(secret: bytes) -> bytes:
    return hashlib.sha256(secret).digest()


def key_id_of(key: Ed25519PublicKey) -> str:
    return hashlib.sha256(key.public_bytes_raw()).hexdigest()[:16]


def commitment_message(
    *,
    key_id: str,
    game_id: str,
    format_version: int,
    rules_version: int,
    seats: Sequence[str],
    rules: HouseRules,
    secret_hash: bytes,
) -> bytes:
    """`seats` names who sits at each: `player:<id>` or `bot:<strategy>`."""
    rules_as_text = (f"{name}={value}" for name, value in rules.as_text().items())
    return frame(
        "whist/commitment/1",
        key_id,
        game_id,
        format_version,
        rules_version,
        frame(*seats),
        frame(*rules_as_text),
        secret_hash,
    )


def seal_message(*, key_id: str, game_id: str, event_count: int, last_hash: bytes) -> bytes:
    return frame("whist/seal/1", key_id, game_id, event_count, last_hash)


def annulment_id(game_id: str) -> str:
    """Where in the log a game's annulment goes. There is one such place, so it has one at most."""
    return str(uuid.uuid5(uuid.UUID(game_id), "annulment"))


class Signer:
    """The operator's key, which signs commitments and seals and nothing else."""

    def __init__(self, key: Ed25519PrivateKey) -> None:
        self.key_id = key_id_of(key.public_key())
        self.sign = key.sign
