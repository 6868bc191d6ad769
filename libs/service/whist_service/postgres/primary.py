"""Finds the primary among a database's hosts, and lets go of one that has failed."""

from asyncio.staggered import staggered_race
from functools import cache, partial
from typing import Any, Final
from urllib.parse import urlsplit
from weakref import WeakSet

import asyncpg
from asyncpg import Record

HEAD_START_S: Final = 0.3
"""How long a host may be silent before the next one is tried as well."""


class Primary:
    def __init__(self, url: str) -> None:
        hosts = urlsplit(url).netloc
        self._urls = [url.replace(f"//{hosts}", f"//{host}", 1) for host in hosts.split(",")]
        self._last_found = self._urls[0]
        self._connections: WeakSet[asyncpg.Connection[Record]] = WeakSet()
        self.times_dropped = 0

    async def connect(self, *_dsn: object, **options: Any) -> "asyncpg.Connection[Record]":
        """asyncpg would try the hosts in turn, and spend its whole timeout on a silent one."""
        urls = list(self._urls)
        attempts = [partial(asyncpg.connect, url, **options) for url in urls]
        found, winner, errors = await staggered_race(attempts, HEAD_START_S)
        if winner is None:
            # A wrong password tells more than a host that is down, or is a standby.
            raise max(filter(None, errors), key=lambda e: isinstance(e, asyncpg.PostgresError))
        self._last_found = urls[winner]
        self._urls.sort(key=lambda url: url != self._last_found)
        connection: asyncpg.Connection[Record] = found
        self._connections.add(connection)
        return connection

    def drop_connections(self) -> None:
        """All of them, or each would cost a timeout of its own. Its host goes to the back."""
        self.times_dropped += 1
        self._urls.sort(key=lambda url: url == self._last_found)
        for connection in list(self._connections):
            connection.terminate()


@cache
def primary_of(url: str) -> Primary:
    """One for the process, so that what one pool learns holds for them all."""
    return Primary(url)
