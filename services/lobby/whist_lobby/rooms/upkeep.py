"""Frees the seats of those who have vanished, closes idle rooms, and forgets old ones."""

from datetime import timedelta
from typing import Final

from whist_lobby.infrastructure.environment import Environment
from whist_lobby.infrastructure.uptime import Uptime
from whist_lobby.rooms.store import SQL, editing

RENEW_HOLDS_EVERY: Final = timedelta(seconds=10)
_BATCH: Final = 200


class Upkeep:
    def __init__(self, env: Environment) -> None:
        self._env = env
        self._uptime = Uptime(env.now)
        self._renewed_at = env.now()

    async def run_once(self) -> None:
        env, now = self._env, self._env.now()
        with self._uptime.during_a_task() as may_judge:
            if abs(now - self._renewed_at) >= RENEW_HOLDS_EVERY:
                if present := env.room_changes.watched():
                    rooms, players = zip(*present, strict=True)
                    await SQL.hold_seats(env.database, rooms=rooms, players=players, now=now)
                self._renewed_at = now
            if may_judge:
                for (room_id,) in await SQL.lapsed(env.database, now=now, limit=_BATCH):
                    async with editing(env, room_id) as room:
                        room.let_lapse(now)
            await SQL.forget(env.database, now=now, limit=_BATCH)
