"""Frees the seats of those who have vanished, closes idle rooms, and forgets old ones."""

from datetime import timedelta
from typing import Final

from whist_lobby.rooms.store import SQL, RoomStore

EVERY_S: Final = 1
RENEW_HOLDS_EVERY: Final = timedelta(seconds=10)
TIME_TO_RECONNECT: Final = timedelta(seconds=30)
"""After an outage everyone looks like a ghost, so nobody is judged for this long."""
_BATCH: Final = 200


class Upkeep:
    def __init__(self, store: RoomStore) -> None:
        self._store = store
        self._in_service_since = self._renewed_at = store.now()

    async def run_once(self) -> None:
        try:
            await self._tidy()
        except Exception:
            self._in_service_since = self._store.now()
            raise

    async def _tidy(self) -> None:
        store, now = self._store, self._store.now()
        if abs(now - self._renewed_at) >= RENEW_HOLDS_EVERY:
            await store.hold_seats(store.changes.watched())
            self._renewed_at = now
        if now >= self._in_service_since + TIME_TO_RECONNECT:
            for (room_id,) in await store.database.fetch(SQL["lapsed"], now, _BATCH):
                async with store.editing(room_id) as room:
                    room.let_lapse(now)
        await store.database.fetch(SQL["forget"], now, _BATCH)
