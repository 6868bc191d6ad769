"""The games that this replica holds in memory: those in use, and a few used lately."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

from whist.v1.table_pb2 import PHASE_OVER
from whist_service.clock import Clock
from whist_service.counting import count_down
from whist_table.replica.runner import GameRunner

KEEP_IDLE_MS: Final = 30_000
MAX_IDLE_GAMES: Final = 1_000


class GameCache:
    def __init__(self, new_runner: Callable[[str], GameRunner], clock: Clock) -> None:
        self.runners: dict[str, GameRunner] = {}
        self._new_runner = new_runner
        self._clock = clock
        self._users: Counter[str] = Counter()
        self._idle_since_ms: dict[str, int] = {}

    @contextmanager
    def use(self, game_id: str) -> Iterator[GameRunner]:
        if (runner := self.runners.get(game_id)) is None:
            runner = self.runners[game_id] = self._new_runner(game_id)
        self._users[game_id] += 1
        self._idle_since_ms.pop(game_id, None)
        try:
            yield runner
        finally:
            if not count_down(self._users, game_id):
                self._let_go(runner)

    def is_in_use(self, game_id: str) -> bool:
        return game_id in self._users

    async def drop_idle_games(self) -> None:
        idle_before_ms = self._clock() - KEEP_IDLE_MS
        for game_id, since_ms in list(self._idle_since_ms.items()):
            if since_ms <= idle_before_ms:
                self._drop(game_id)

    def _let_go(self, runner: GameRunner) -> None:
        self._idle_since_ms[runner.id] = self._clock()
        if runner.state is None or runner.state.phase == PHASE_OVER:
            self._drop(runner.id)
        elif len(self._idle_since_ms) > MAX_IDLE_GAMES:
            self._drop(next(iter(self._idle_since_ms)))

    def _drop(self, game_id: str) -> None:
        del self.runners[game_id], self._idle_since_ms[game_id]
