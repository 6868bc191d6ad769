"""Frees the seats of those who have vanished, closes idle rooms, and forgets old ones."""

from datetime import timedelta
from typing import Final

from whist_lobby.rooms.store import SQL, RoomStore
from whist_lobby.uptime import Uptime

EVERY_S: Final = 1
RENEW_HOLDS_EVERY: Final = timedelta(seconds=10)
_BATCH: Final = 200


class Upkeep:
    def __init__(self, store: RoomStore) -> None:
        self._store = store
        self._uptime = Uptime(store.now)
        self._renewed_at = store.now()

    async def run_once(self) -> None:
        with self._uptime.during_a_chore() as may_judge:
            await self._tidy(may_judge)

    async def _tidy(self, may_judge: bool) -> None:
        store, now = self._store, self._store.now()
        if abs(now - self._renewed_at) >= RENEW_HOLDS_EVERY:
            await store.hold_seats(store.changes.watched())
            self._renewed_at = now
        if may_judge:
            for (room_id,) in await store.database.fetch(SQL["lapsed"], now, _BATCH):
                async with store.editing(room_id) as room:
                    room.let_lapse(now)
        await store.database.fetch(SQL["forget"], now, _BATCH)
