"""A private room's code, in Crockford's base 32: made to be read aloud and typed from memory."""

import secrets
import unicodedata
from typing import Final

from whist_protocol.errors import Reason, WhistError

LENGTH: Final = 6
_ALPHABET: Final = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOK_ALIKES: Final = str.maketrans("OILU", "011V")


def new_code() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(LENGTH))


def read_code(text: str) -> str:
    typed = unicodedata.normalize("NFKC", text).upper().translate(_LOOK_ALIKES)
    code = "".join(char for char in typed if not _is_filler(char))
    if len(code) != LENGTH or not set(code) <= set(_ALPHABET):
        raise WhistError.of(Reason.INVALID_CODE, f"a code is {LENGTH} letters and digits")
    return code


def _is_filler(char: str) -> bool:
    """Spaces, dashes, and the invisible marks that come along when text is pasted."""
    return char.isspace() or unicodedata.category(char) in ("Pd", "Cf")
