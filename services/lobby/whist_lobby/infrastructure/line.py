"""Work that is done in order, a few at a time, and once however many ask for it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from whist_service.process.tasks import BackgroundTasks, wait_without_owning

T = TypeVar("T")


class Line:
    def __init__(self, tasks: BackgroundTasks, at_once: int) -> None:
        self._tasks = tasks
        self._places = asyncio.Semaphore(at_once)
        self._jobs: dict[str, asyncio.Task[Any]] = {}

    def __len__(self) -> int:
        return len(self._jobs)

    def __contains__(self, key: str) -> bool:
        return key in self._jobs

    async def wait_for(self, key: str, work: Callable[[], Awaitable[T]]) -> T:
        """The work keeps its place if the caller gives up, and one who comes back finds it."""
        if key not in self._jobs:
            self._jobs[key] = self._tasks.spawn(self._in_turn(key, work))
        outcome: T = await wait_without_owning(self._jobs[key])
        return outcome

    async def _in_turn(self, key: str, work: Callable[[], Awaitable[T]]) -> T:
        try:
            async with self._places:
                return await work()
        finally:
            del self._jobs[key]
