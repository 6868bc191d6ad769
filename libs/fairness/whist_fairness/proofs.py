"""A sealed chain of events, and the key that seals it. Released proofs depend on every byte."""

import hashlib
import uuid
from contextlib import suppress
from typing import Final

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from nacl.bindings import crypto_sign, crypto_sign_BYTES, crypto_sign_seed_keypair
from nacl.exceptions import CryptoError
from nacl.signing import VerifyKey

from whist_fairness.framing import frame

CHAIN_START: Final = bytes(32)


def chain_hash(previous_hash: bytes, stored_event: bytes) -> bytes:
    """Pass the bytes as stored: protobuf has no canonical form, so a fresh encoding may differ."""
    return hashlib.sha256(previous_hash + stored_event).digest()


def secret_hash(secret: bytes) -> bytes:
    return hashlib.sha256(secret).digest()


def key_id_of(key: Ed25519PublicKey) -> str:
    return id_of_raw_key(key.public_bytes_raw())


def id_of_raw_key(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()[:16]


def is_signed(key: bytes, signature: bytes, message: bytes) -> bool:
    """Every move is signed and checked, and libsodium takes half of OpenSSL's time for each.

    It refuses a few signatures that browsers accept. A server could make one on purpose, to give
    a player a receipt that no auditor would take, so OpenSSL has the last word.
    """
    with suppress(CryptoError):
        VerifyKey(key).verify(message, signature)
        return True
    with suppress(InvalidSignature, ValueError):
        Ed25519PublicKey.from_public_bytes(key).verify(signature, message)
        return True
    return False


def voucher_message(vouching_key: bytes, key: bytes) -> bytes:
    return frame("whist/key/1", vouching_key, key)


def seal_message(*, key_id: str, game_id: str, event_count: int, last_hash: bytes) -> bytes:
    return frame("whist/seal/1", key_id, game_id, event_count, last_hash)


def annulment_id(game_id: str) -> str:
    """Where in the log a game's annulment goes. There is one such place, so it has one at most."""
    return str(uuid.uuid5(uuid.UUID(game_id), "annulment"))


class Signer:
    """The operator's key, which signs evidence about games and nothing else."""

    def __init__(self, key: Ed25519PrivateKey) -> None:
        self.key = key.public_key().public_bytes_raw()
        self.key_id = id_of_raw_key(self.key)
        _, self._secret = crypto_sign_seed_keypair(key.private_bytes_raw())

    def sign(self, message: bytes) -> bytes:
        return crypto_sign(message, self._secret)[:crypto_sign_BYTES]
