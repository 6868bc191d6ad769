"""Limits by the minute. They are counted in Postgres, so more replicas do not mean more tries."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from whist_protocol.errors import Reason, WhistError
from whist_service.clock import Clock, to_datetime, to_ms
from whist_service.postgres.database import Database
from whist_service.postgres.queries import queries_beside

SQL: Final = queries_beside(__file__)


class Allowances:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._second = 0
        self._used_up: dict[bytes, int] = {}
        """Who was refused in this second, and until when; so a flood does not reach Postgres."""

    async def spend(self, what: str, per_minute: int, who: str, in_doubt: bool = False) -> None:
        key, now_ms = _key(what, who), self._clock()
        if now_ms // 1000 != self._second:
            self._second, self._used_up = now_ms // 1000, {}
        if not (renews_ms := self._used_up.get(key)):
            now, db = to_datetime(now_ms), self._database
            if await SQL.spend(db, key=key, now=now, most=per_minute, in_doubt=int(in_doubt)):
                return
            renews_at = await SQL.certain_renewal(db, key=key)
            renews_ms = to_ms(renews_at) if renews_at else now_ms + 1000
        if renews_ms > now_ms + 1000:
            self._used_up[key] = renews_ms
        message = f"the limit is {per_minute} {what} a minute"
        raise WhistError.of(Reason.RATE_LIMITED, message, max(renews_ms - now_ms, 0) / 1000)

    @asynccontextmanager
    async def guessing(
        self, what: str, per_minute: int, who: str, wrong: Reason.ValueType
    ) -> AsyncIterator[None]:
        """Count only wrong guesses. Each is paid for first, or many at once would all get in."""
        await self.spend(what, per_minute, who, in_doubt=True)
        refund = 1
        try:
            yield
        except WhistError as error:
            refund = int(error.reason != Reason.Name(wrong))
            raise
        finally:
            await SQL.settle(self._database, key=_key(what, who), refund=refund)

    async def drop_old(self) -> None:
        await SQL.drop_old(self._database, now=to_datetime(self._clock()))


def _key(what: str, who: str) -> bytes:
    return hashlib.sha256(f"{what}:{who}".encode()).digest()
