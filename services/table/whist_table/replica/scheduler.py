"""Attends to games whose time has come. Due times are stored, so they outlive any replica."""

import asyncio
from typing import Final

from whist_eventlog.store import Outage
from whist_service.calls.router import as_whist_error
from whist_table.game.deadlines import InService, is_owed_a_fresh_clock
from whist_table.replica.cache import GameCache
from whist_table.replica.environment import Environment
from whist_table.replica.metrics import TableMetrics

EVERY_S: Final = 0.2
BEAT_EVERY_MS: Final = 500
LEAVE_TO_HOLDER_MS: Final = 1_000
"""How long a replica leaves a due game that it does not hold, for one that may."""
MAX_AT_ONCE: Final = 200
REST_AFTER_FAILURE_S: Final = 1


class Scheduler:
    def __init__(self, env: Environment, games: GameCache, metrics: TableMetrics) -> None:
        self._env = env
        self._games = games
        self._metrics = metrics
        self._beat_ms = 0
        self._outage: Outage | None = None
        self._attending: set[str] = set()

    async def poll(self) -> None:
        now_ms = self._env.clock()
        ready = await self._beat(now_ms) if abs(now_ms - self._beat_ms) >= BEAT_EVERY_MS else []
        due = await self._env.store.due(now_ms, self._attending, MAX_AT_ONCE)
        ready += [
            game_id
            for game_id, due_ms in due.items()
            if game_id in self._games.runners or due_ms + LEAVE_TO_HOLDER_MS <= now_ms
        ]
        for game_id in ready:
            if game_id not in self._attending and len(self._attending) < MAX_AT_ONCE:
                self._attending.add(game_id)
                self._metrics.clock_delay.observe((now_ms - due.get(game_id, now_ms)) / 1000)
                self._env.tasks.spawn(self._attend(game_id, InService(now_ms, self._outage)))

    async def _beat(self, now_ms: int) -> list[str]:
        """Returns the games in memory that are owed a fresh clock. Others get it when next due."""
        self._outage = outage = await self._env.store.beat(
            now_ms, self._env.settings.outage_after_ms
        )
        self._beat_ms = now_ms
        if outage is None:
            return []
        runners = self._games.runners.values()
        return [r.id for r in runners if r.state and is_owed_a_fresh_clock(r.state, outage)]

    async def _attend(self, game_id: str, service: InService) -> None:
        try:
            with self._games.use(game_id) as runner:
                while await runner.act_if_due(service):
                    pass
        except Exception as error:
            as_whist_error(error, game_id=game_id)  # Logs a fault; the poll reports an outage.
            await asyncio.sleep(REST_AFTER_FAILURE_S)
        finally:
            self._attending.remove(game_id)
