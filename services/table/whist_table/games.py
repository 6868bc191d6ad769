"""The games that this replica holds in memory: those in use, and a few used lately."""

import asyncio
from collections import Counter
from collections.abc import Coroutine, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Final, TypeVar

from whist.v1.events_pb2 import Ruling
from whist.v1.table_pb2 import PHASE_OVER
from whist_protocol.errors import Reason, WhistError
from whist_service.counting import count_down
from whist_service.shielding import shielded
from whist_table.commands import Command
from whist_table.live_game import LiveGame, Replica
from whist_table.viewer import Viewer

T = TypeVar("T")

KEEP_IDLE_MS: Final = 30_000
MAX_IDLE_GAMES: Final = 1_000
MAX_WAITING_COMMANDS: Final = 64
"""For each player in each game."""


class Games:
    def __init__(self, replica: Replica) -> None:
        self._replica = replica
        self._games: dict[str, LiveGame] = {}
        self._users: Counter[str] = Counter()
        self._idle_since_ms: dict[str, int] = {}
        self._waiting: Counter[tuple[str, str]] = Counter()
        self._tasks: set[asyncio.Task[Any]] = set()

    def __contains__(self, game_id: str) -> bool:
        return game_id in self._games

    def __iter__(self) -> Iterator[LiveGame]:
        return iter(list(self._games.values()))

    @contextmanager
    def use(self, game_id: str) -> Iterator[LiveGame]:
        game = self._hold(game_id)
        try:
            yield game
        finally:
            self._let_go(game)

    async def submit(
        self, game_id: str, player_id: str, command: Command, sender: Viewer | None = None
    ) -> int:
        """Call it from a task that a hang-up cannot cancel: a commit must have its effects."""
        if self._waiting[game_id, player_id] >= MAX_WAITING_COMMANDS:
            message = f"you have {MAX_WAITING_COMMANDS} commands waiting in this game"
            raise WhistError.of(Reason.RATE_LIMITED, message, retry_after_s=1)
        self._waiting[game_id, player_id] += 1
        game = self._hold(game_id)
        try:
            return await game.submit(player_id, command, sender)
        finally:
            self._let_go(game)
            count_down(self._waiting, (game_id, player_id))

    async def void(self, game_id: str, ruling: Ruling) -> None:
        async def void() -> None:
            with self.use(game_id) as game:
                await game.void(ruling)

        await shielded(self.spawn(void()))

    async def drop_idle_games(self) -> None:
        idle_before_ms = self._replica.clock() - KEEP_IDLE_MS
        for game_id, since_ms in list(self._idle_since_ms.items()):
            if since_ms <= idle_before_ms:
                self._drop(game_id)

    async def send_heartbeats(self) -> None:
        for game in self:
            if game.audience.is_owed_a_heartbeat():
                game.audience.send_heartbeat(game.state)
                await asyncio.sleep(0)  # Moves go on while thousands of games are gone through.

    def check_presence(self, game_ids: Iterable[str]) -> None:
        for game in filter(None, map(self._games.get, game_ids)):
            game.audience.check_presence(game.state)

    async def cancel_work_on_stop(self) -> None:
        try:
            await asyncio.Event().wait()
        finally:
            for task in self._tasks:
                task.cancel()

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run work that outlives its caller, though not the replica."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _hold(self, game_id: str) -> LiveGame:
        game = self._games.get(game_id)
        if game is None:
            game = self._games[game_id] = LiveGame(game_id, self._replica)
        self._users[game_id] += 1
        self._idle_since_ms.pop(game_id, None)
        return game

    def _let_go(self, game: LiveGame) -> None:
        if count_down(self._users, game.id):
            return
        self._idle_since_ms[game.id] = self._replica.clock()
        if game.state is None or game.state.phase == PHASE_OVER:
            self._drop(game.id)
        elif len(self._idle_since_ms) > MAX_IDLE_GAMES:
            self._drop(next(iter(self._idle_since_ms)))

    def _drop(self, game_id: str) -> None:
        del self._games[game_id], self._idle_since_ms[game_id]
