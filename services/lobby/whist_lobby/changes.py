"""Wakes those who watch a room when it changes, on this replica or another."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Final

from whist_lobby.room import SQL
from whist_service.bus import Bus
from whist_service.database import Database

POLL_EVERY_S: Final = 1
_TOPIC: Final = "rooms.changed"


@dataclass(eq=False, slots=True)
class Watcher:
    version: int = 0
    """The version that it last sent."""
    changed: asyncio.Event = field(default_factory=asyncio.Event)


class Changes:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database = database
        self._bus = bus
        self._watchers: dict[str, set[Watcher]] = {}
        bus.listen(_TOPIC, lambda room_id: self._wake(room_id.decode()))

    @contextmanager
    def watch(self, room_id: str) -> Iterator[Watcher]:
        watchers = self._watchers.setdefault(room_id, set())
        watchers.add(watcher := Watcher())
        try:
            yield watcher
        finally:
            watchers.remove(watcher)
            if not watchers:
                del self._watchers[room_id]

    async def announce(self, room_id: str) -> None:
        self._wake(room_id)
        await self._bus.publish(_TOPIC, room_id.encode())

    async def poll(self) -> None:
        """Find whatever lost announcements did not tell of."""
        if not self._watchers:
            return
        for room_id, version in await self._database.fetch(SQL["versions"], list(self._watchers)):
            if any(watcher.version < version for watcher in self._watchers.get(room_id, ())):
                self._wake(room_id)

    def _wake(self, room_id: str) -> None:
        for watcher in self._watchers.get(room_id, ()):
            watcher.changed.set()
