"""What Postgres stores in place of a password (RFC 5802), so that none need be sent or logged."""

import hashlib
import hmac
import secrets
import stringprep
import unicodedata
from base64 import b64encode
from typing import Final

_ITERATIONS: Final = 4096  # Postgres's own default. Every new connection pays for them.
_PROHIBITED: Final = (
    stringprep.in_table_a1,
    stringprep.in_table_c21_c22,
    stringprep.in_table_c3,
    stringprep.in_table_c4,
    stringprep.in_table_c6,
    stringprep.in_table_c7,
    stringprep.in_table_c8,
    stringprep.in_table_c9,
)


def scram_verifier(password: str) -> str:
    salt = secrets.token_bytes(16)
    salted = hashlib.pbkdf2_hmac("sha256", _prepared(password).encode(), salt, _ITERATIONS)
    stored_key = hashlib.sha256(hmac.digest(salted, b"Client Key", "sha256")).digest()
    server_key = hmac.digest(salted, b"Server Key", "sha256")
    parts = (b64encode(part).decode() for part in (salt, stored_key, server_key))
    return "SCRAM-SHA-256${}:{}${}:{}".format(_ITERATIONS, *parts)


def _prepared(password: str) -> str:
    """SASLprep (RFC 4013) as Postgres's clients apply it: what it refuses is used as it is."""
    kept = (char for char in password if not stringprep.in_table_b1(char))
    spaced = "".join(" " if stringprep.in_table_c12(char) else char for char in kept)
    text = unicodedata.normalize("NFKC", spaced)
    right_to_left = [stringprep.in_table_d1(char) for char in text]
    mixes_directions = any(right_to_left) and (
        not (right_to_left[0] and right_to_left[-1]) or any(map(stringprep.in_table_d2, text))
    )
    is_prohibited = any(in_table(char) for in_table in _PROHIBITED for char in text)
    return password if not text or is_prohibited or mixes_directions else text
