"""Access tokens: JWTs that the lobby signs, and that any service checks with the public key."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Final

import jwt
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from whist_protocol.errors import Reason, WhistError
from whist_service.clock import Clock

PLAYERS: Final = "whist:players"
SERVICES: Final = "whist:services"
_REMEMBERED_TOKENS: Final = 4096


@dataclass(frozen=True, slots=True)
class Caller:
    id: str
    """A player's id, or a service's name."""
    audience: str
    expires_ms: int
    token: str = field(repr=False)


def issue_token(key: Ed25519PrivateKey, subject: str, audience: str, expires_ms: int) -> str:
    return jwt.encode({"sub": subject, "aud": audience, "exp": expires_ms // 1000}, key, "EdDSA")


class TokenChecker:
    def __init__(self, key: Ed25519PublicKey, clock: Clock) -> None:
        self._key = key
        self._clock = clock
        # Checking a signature costs more than making a move.
        self._read = lru_cache(_REMEMBERED_TOKENS)(self._verify)

    def caller(self, authorization: str, audience: str) -> Caller:
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer" or not token:
            message = "sign in, then send the header 'authorization: Bearer <access token>'"
            raise WhistError.of(Reason.TOKEN_MISSING, message)
        caller = self._read(token)
        if caller.expires_ms <= self._clock():
            raise WhistError.of(Reason.TOKEN_EXPIRED, "the access token has expired; refresh it")
        if caller.audience == audience:
            return caller
        if audience == SERVICES:
            raise WhistError.of(Reason.SERVICES_ONLY, "only the server's services make this call")
        raise WhistError.of(Reason.TOKEN_INVALID, "this call needs a player's token")

    def _verify(self, token: str) -> Caller:
        try:
            claims = jwt.decode(
                token,
                self._key,
                algorithms=["EdDSA"],
                audience=[PLAYERS, SERVICES],
                # Expiry is checked on every use, by the service's own clock.
                options={"require": ["sub", "aud", "exp"], "verify_exp": False},
            )
        except jwt.InvalidTokenError:
            message = "the access token is not one that this server issued"
            raise WhistError.of(Reason.TOKEN_INVALID, message) from None
        return Caller(claims["sub"], claims["aud"], claims["exp"] * 1000, token)
