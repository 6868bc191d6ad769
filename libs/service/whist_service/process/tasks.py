"""Background tasks: work that no call owns, and that stops only when its process does."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import structlog

from whist_protocol.errors import WhistError

log = structlog.get_logger()
T = TypeVar("T")
Step = Callable[[], Awaitable[object]]


class BackgroundTasks:
    def __init__(self) -> None:
        self._started = asyncio.Event()
        self._running: dict[asyncio.Task[Any], None] = {}

    def repeat(
        self, name: str, step: Step, every_s: float = 1, rest_s: float = 0, after_s: float = 0
    ) -> Callable[[], None]:
        """Run a step every so often, even if it fails. Returns a function that wakes it early.

        Resting after each step lets one that is often woken do more at a time. The first comes
        `after_s` from the start.
        """
        self.spawn(self._repeat(name, step, every_s, rest_s, after_s, woken := asyncio.Event()))
        return woken.set

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        self._running[task := asyncio.create_task(work)] = None
        task.add_done_callback(self._running.pop)
        return task

    async def finish_regardless(self, work: Coroutine[Any, Any, T]) -> T:
        """Wait for work that must go on even if the caller hangs up."""
        return await wait_without_owning(self.spawn(work))

    def start(self) -> None:
        self._started.set()

    async def stop(self) -> None:
        """The latest first, since it may depend on earlier work, as tasks do on the bus."""
        while task := next(reversed(self._running), None):
            task.cancel()  # Again if need be: a library may take one for its own timeout.
            await asyncio.wait([task], timeout=0.5)

    async def _repeat(
        self,
        name: str,
        step: Step,
        every_s: float,
        rest_s: float,
        after_s: float,
        woken: asyncio.Event,
    ) -> None:
        await self._started.wait()
        if after_s:
            await asyncio.sleep(after_s)
        failing = False
        while True:
            woken.clear()
            try:
                await step()
            except Exception as error:
                if not failing:  # One line for an outage, not one for each try.
                    _report(name, error)
                failing = True
                await asyncio.sleep(min(every_s, 1))
                continue
            if failing:
                log.info("task works again", task=name)
            failing = False
            with suppress(TimeoutError):
                async with asyncio.timeout(every_s):
                    await asyncio.sleep(rest_s)
                    await woken.wait()


async def wait_without_owning(task: asyncio.Task[T]) -> T:
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        task.remove_done_callback(_report_a_fault)  # Once, however many have given up.
        task.add_done_callback(_report_a_fault)  # asyncio would report a refusal as well.
        raise


def _report(name: str, error: Exception) -> None:
    if isinstance(error, WhistError):
        log.warning("task is held up", task=name, cause=repr(error.__cause__ or error))
    else:
        log.error("task failed", task=name, exc_info=error)


def _report_a_fault(task: asyncio.Task[Any]) -> None:
    error = None if task.cancelled() else task.exception()
    if error and not isinstance(error, WhistError):
        log.error("internal error", exc_info=error)
