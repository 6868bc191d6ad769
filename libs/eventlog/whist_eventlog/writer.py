"""Group commit. One task sends whatever has queued up since the last commit."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import islice
from typing import Final

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from whist_eventlog.store import Addition
from whist_protocol.errors import WhistError, overloaded

MAX_BATCH: Final = 256
GATHER_S: Final = 0.008
"""While games move together, commits begin this far apart, since one costs as much as a move."""
_TIMES_S: Final = (0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


Batch = dict[str, tuple[Addition, asyncio.Future[bool]]]


class Writer:
    def __init__(
        self,
        store: Callable[[list[Addition]], Awaitable[set[str]]],
        after_commit: Callable[[Addition], None],
        max_waiting: int,
        metrics: CollectorRegistry,
    ) -> None:
        self._store = store
        self._after_commit = after_commit
        self._waiting: Batch = {}
        self._max_waiting = max_waiting
        self._has_work = asyncio.Event()
        self._batch_taken = asyncio.Event()
        histogram = partial(Histogram, registry=metrics)
        sizes = [2**power for power in range(MAX_BATCH.bit_length())]
        self._commit_time = histogram("whist_commit_seconds", "Time for a commit", buckets=_TIMES_S)
        self._batch_size = histogram("whist_commit_batch_size", "Games in a commit", buckets=sizes)
        self._conflicts = Counter(
            "whist_commit_conflicts", "Races lost to another replica", registry=metrics
        )
        waiting = Gauge("whist_commit_queue", "Games waiting for a commit", registry=metrics)
        waiting.set_function(self._waiting.__len__)

    async def append(self, addition: Addition) -> bool:
        """True once committed; False on a conflict. If it raises, the outcome is unknown."""
        while addition.game_id in self._waiting:  # A batch has one for each game.
            await self._batch_taken.wait()
        if len(self._waiting) >= self._max_waiting:
            raise overloaded()
        outcome: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting[addition.game_id] = addition, outcome
        self._has_work.set()
        return await outcome

    async def append_together(self, additions: list[Addition]) -> set[str]:
        """In a commit of their own, so that readers see all or none. Returns those committed."""
        appended = await self._send(additions) if additions else set()
        for addition in additions:
            if addition.game_id in appended:
                self._after_commit(addition)
        return appended

    async def run(self) -> None:
        now = asyncio.get_running_loop().time
        while await self._has_work.wait():
            batch = {id_: self._waiting.pop(id_) for id_ in list(islice(self._waiting, MAX_BATCH))}
            if not self._waiting:
                self._has_work.clear()
            self._batch_taken.set()
            self._batch_taken.clear()
            next_at = now() + GATHER_S
            await self._commit(batch)
            is_shared = len(batch) + len(self._waiting) > 1
            if is_shared and len(self._waiting) < MAX_BATCH and now() < next_at:
                await asyncio.sleep(next_at - now())

    async def _commit(self, batch: Batch) -> None:
        started = time.perf_counter()
        try:
            appended = await self._send([addition for addition, _ in batch.values()])
        except Exception as error:
            if isinstance(error, WhistError) or len(batch) == 1:
                for _, outcome in batch.values():
                    if not outcome.cancelled():
                        outcome.set_exception(error)
            else:  # One game's rows are at fault, and the others need not suffer for it.
                for game_id, entry in batch.items():
                    await self._commit({game_id: entry})
            return
        self._commit_time.observe(time.perf_counter() - started)
        self._batch_size.observe(len(batch))
        self._conflicts.inc(len(batch) - len(appended))
        for game_id, (addition, outcome) in batch.items():
            if not outcome.cancelled():
                outcome.set_result(game_id in appended)
            if game_id in appended and addition.events:
                self._after_commit(addition)

    async def _send(self, batch: list[Addition]) -> set[str]:
        try:
            return await self._store(batch)
        except WhistError as error:
            if isinstance(error.__cause__, TimeoutError):
                raise
            # The connection broke, perhaps after the commit, and a read could miss a commit still
            # under way. Sending the same rows again is safe: if they did land, they now conflict.
            return await self._store(batch)
