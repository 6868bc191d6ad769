"""Attends to games whose time has come. Due times are in Postgres, so they outlive any replica."""

import asyncio
from typing import Final

from whist_eventlog.schedule import Outage, Schedule
from whist_service.clock import Clock
from whist_service.rpc import as_whist_error
from whist_table.clocks import InService, is_owed_a_fresh_clock
from whist_table.games import Games
from whist_table.metrics import TableMetrics

POLL_EVERY_S: Final = 0.2
BEAT_EVERY_MS: Final = 500
LEAVE_TO_HOLDER_MS: Final = 1_000
"""How long a replica leaves a due game that it does not hold, for one that may."""
MAX_AT_ONCE: Final = 200
REST_AFTER_FAILURE_S: Final = 1


class Timekeeper:
    def __init__(
        self,
        games: Games,
        schedule: Schedule,
        metrics: TableMetrics,
        clock: Clock,
        outage_after_ms: int,
    ) -> None:
        self._games = games
        self._schedule = schedule
        self._metrics = metrics
        self._clock = clock
        self._outage_after_ms = outage_after_ms
        self._beat_ms = 0
        self._outage: Outage | None = None
        self._attending: set[str] = set()

    async def poll(self) -> None:
        now_ms = self._clock()
        ready = await self._beat(now_ms) if abs(now_ms - self._beat_ms) >= BEAT_EVERY_MS else []
        due = await self._schedule.due(now_ms, self._attending, MAX_AT_ONCE)
        ready += [
            game_id
            for game_id, due_ms in due.items()
            if game_id in self._games or due_ms + LEAVE_TO_HOLDER_MS <= now_ms
        ]
        for game_id in ready:
            if game_id not in self._attending and len(self._attending) < MAX_AT_ONCE:
                self._attending.add(game_id)
                self._metrics.clock_delay.observe((now_ms - due.get(game_id, now_ms)) / 1000)
                self._games.spawn(self._attend(game_id, InService(now_ms, self._outage)))

    async def _beat(self, now_ms: int) -> list[str]:
        """Returns the games in memory that are owed a fresh clock. Others get it when next due."""
        self._outage = outage = await self._schedule.beat(now_ms, self._outage_after_ms)
        self._beat_ms = now_ms
        if outage is None:
            return []
        return [g.id for g in self._games if g.state and is_owed_a_fresh_clock(g.state, outage)]

    async def _attend(self, game_id: str, service: InService) -> None:
        try:
            with self._games.use(game_id) as game:
                while await game.act_if_due(service):
                    pass
        except Exception as error:
            as_whist_error(error, game_id=game_id)  # Logs a fault; the poll reports an outage.
            await asyncio.sleep(REST_AFTER_FAILURE_S)
        finally:
            self._attending.remove(game_id)
