"""Tokens that were cut short. The lobby lists them in Postgres, and every service polls the list.

So a ban or a sign-out takes hold even while the lobby and NATS are down.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Final, NamedTuple

from whist_protocol.errors import Reason, WhistError
from whist_service.database import Connection, Database, load_queries
from whist_service.schemas import Schema
from whist_service.tokens import Caller

SCHEMA: Final = Schema("access", "whist_service")
SQL: Final = load_queries("whist_service", "sql/revocations.sql")
POLL_EVERY_S: Final = 1
EVERY_GENERATION: Final = 2**31 - 1
_MESSAGES: Final = {
    Reason.PLAYER_BANNED: "an operator has banned you",
    Reason.TOKEN_INVALID: "that session has ended; sign in again",
    Reason.TOKEN_EXPIRED: "your account has changed; refresh the access token",
}


class Revocation(NamedTuple):
    below_generation: int
    reason: Reason.ValueType
    forget_at: datetime


def shut_out(reason: Reason.ValueType) -> WhistError:
    return WhistError.of(reason, _MESSAGES.get(reason, "the access token was revoked"))


async def revoke(
    connection: Connection,
    subjects: Iterable[str],
    reason: Reason.ValueType,
    below_generation: int = EVERY_GENERATION,
) -> None:
    """A subject is the id of a player or of a session."""
    await connection.execute(SQL["revoke"], list(subjects), below_generation, Reason.Name(reason))


async def drop_old_revocations(database: Database) -> None:
    await database.fetch(SQL["drop_old"])


class Revocations:
    def __init__(self) -> None:
        self._by_subject: dict[str, Revocation] = {}
        self._polled_at = datetime.fromtimestamp(0, UTC)

    def why_revoked(self, caller: Caller) -> WhistError | None:
        for subject in (caller.session_id, caller.id):
            revocation = self._by_subject.get(subject)
            if revocation and caller.generation < revocation.below_generation:
                return shut_out(revocation.reason)
        return None

    async def poll(self, database: Database) -> bool:
        """True if there is something new."""
        ((now, rows),) = await database.fetch(SQL["recent"], self._polled_at)
        self._polled_at, is_news = now, False
        for subject, below_generation, reason, forget_at in rows:
            known = self._by_subject.get(subject)
            if known is None or known.below_generation < below_generation:
                self._by_subject.pop(subject, None)  # So that the oldest stay at the front.
                revocation = Revocation(below_generation, Reason.Value(reason), forget_at)
                self._by_subject[subject], is_news = revocation, True
        while (oldest := next(iter(self._by_subject), None)) is not None:
            if self._by_subject[oldest].forget_at > now:
                break
            del self._by_subject[oldest]
        return is_news
