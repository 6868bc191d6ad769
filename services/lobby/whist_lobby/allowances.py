"""Limits by the minute. They are counted in Postgres, so more replicas do not mean more tries."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from whist_protocol.errors import Reason, WhistError
from whist_service.clock import Clock, to_datetime, to_ms
from whist_service.database import Database, load_queries

SQL: Final = load_queries("whist_lobby", "sql/allowances.sql")
MINUTE_MS: Final = 60_000


class Allowance:
    def __init__(self, what: str, per_minute: int, database: Database, clock: Clock) -> None:
        self._what = what
        self._per_minute = per_minute
        self._database = database
        self._clock = clock
        self._second = 0
        self._used_up: dict[str, int] = {}
        """Who was refused in this second, and until when; so a flood does not reach Postgres."""

    async def spend(self, key: str, in_doubt: bool = False) -> None:
        now_ms = self._clock()
        if now_ms // 1000 != self._second:
            self._second, self._used_up = now_ms // 1000, {}
        renews_ms = self._used_up.get(key) or await self._renewal_if_used_up(key, now_ms, in_doubt)
        if renews_ms:
            if renews_ms > now_ms + 1000:
                self._used_up[key] = renews_ms
            message = f"the limit is {self._per_minute} {self._what} a minute"
            raise WhistError.of(Reason.RATE_LIMITED, message, max(renews_ms - now_ms, 0) / 1000)

    @asynccontextmanager
    async def charging_for(self, wrong: Reason.ValueType, key: str) -> AsyncIterator[None]:
        """Count only wrong guesses. Each is paid for first, or many at once would all get in."""
        await self.spend(key, in_doubt=True)
        refund = 1
        try:
            yield
        except WhistError as error:
            refund = int(error.reason != Reason.Name(wrong))
            raise
        finally:
            await self._database.fetch(SQL["settle"], self._hashed(key), refund)

    async def _renewal_if_used_up(self, key: str, now_ms: int, in_doubt: bool) -> int | None:
        row = self._hashed(key), to_datetime(now_ms), to_datetime(now_ms + MINUTE_MS)
        async with self._database.connection() as connection:
            if await connection.fetchval(SQL["spend"], *row, self._per_minute, int(in_doubt)):
                return None
            found = await connection.fetchrow(SQL["renewal"], self._hashed(key))
        return to_ms(found["renews_at"]) if found and not found["in_doubt"] else now_ms + 1000

    def _hashed(self, key: str) -> bytes:
        return hashlib.sha256(f"{self._what}:{key}".encode()).digest()


async def drop_old_allowances(database: Database, clock: Clock) -> None:
    await database.fetch(SQL["drop_old"], to_datetime(clock()))
