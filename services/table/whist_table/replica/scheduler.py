"""Attends to games whose time has come. Due times are stored, so they outlive any replica."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from whist_eventlog.store import is_an_outage
from whist_rules import Move
from whist_table.game.deadlines import AskBot, InService, is_owed_a_fresh_clock
from whist_table.replica.cache import GameCache
from whist_table.replica.environment import Environment
from whist_table.replica.metrics import TableMetrics
from whist_table.replica.timekeeper import Timekeeper

EVERY_S: Final = 0.2
LEAVE_TO_HOLDER_MS: Final = 1_000
"""How long a replica leaves a due game that it does not hold, for one that may."""
MAX_AT_ONCE: Final = 200
MAX_WAITING: Final = 10_000
UNSEEN_MOVES_PER_S: Final = 200
"""In all the games that only bots play and nobody watches, so that people come first."""
REST_AFTER_OUTAGE_S: Final = 1
SET_ASIDE_S: Final = 60


class Scheduler:
    def __init__(
        self, env: Environment, time: Timekeeper, games: GameCache, metrics: TableMetrics
    ) -> None:
        self._env = env
        self._time = time
        self._games = games
        self._metrics = metrics
        self._attending: set[str] = set()
        self._waiting = 0
        """How many of those are only waiting, and so leave room for others."""
        self._unseen_moves = asyncio.Lock()

    async def poll(self) -> None:
        service, now_ms = await self._time.vouch(), self._time.now()
        due = await self._env.store.due(now_ms, self._attending, MAX_AT_ONCE)
        ready = self._owed_a_fresh_clock(service) + [
            game_id
            for game_id, due_ms in due.items()
            if game_id in self._games.runners or due_ms + LEAVE_TO_HOLDER_MS <= now_ms
        ]
        most = MAX_AT_ONCE + min(self._waiting, MAX_WAITING)
        for game_id in ready:
            if game_id not in self._attending and len(self._attending) < most:
                self._attending.add(game_id)
                self._metrics.clock_delay.observe((now_ms - due.get(game_id, now_ms)) / 1000)
                self._env.tasks.spawn(self._attend(game_id, service))

    def _owed_a_fresh_clock(self, service: InService) -> list[str]:
        """Of the games in memory. Others get theirs when they are next due."""
        if (outage := service.outage) is None or service.down_since_ms:
            return []
        runners = self._games.runners.values()
        return [r.id for r in runners if r.state and is_owed_a_fresh_clock(r.state, outage)]

    async def _attend(self, game_id: str, service: InService) -> None:
        try:
            with self._games.use(game_id) as runner:
                while await runner.act_if_due(service, self._ask_bot):
                    pass
        except Exception as error:
            if is_an_outage(error):  # The poll reports it.
                await asyncio.sleep(REST_AFTER_OUTAGE_S)
            else:
                self._metrics.set_aside(game_id, error)
                with self._out_of_the_way():
                    await asyncio.sleep(SET_ASIDE_S)
        finally:
            self._attending.remove(game_id)

    async def _ask_bot(self, question: AskBot, is_unseen: bool) -> Move:
        with self._out_of_the_way():
            if is_unseen:
                async with self._unseen_moves:
                    await asyncio.sleep(1 / UNSEEN_MOVES_PER_S)
            return await self._env.ask_bot(*question)

    @contextmanager
    def _out_of_the_way(self) -> Iterator[None]:
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1
