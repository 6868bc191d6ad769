"""Background work that repeats for as long as a service runs."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from whist_protocol.errors import WhistError

log = structlog.get_logger()


class Chore:
    """Runs a step every so often, and at once when woken. A step that fails is tried again."""

    def __init__(
        self, name: str, step: Callable[[], Awaitable[object]], every_s: float, rest_s: float = 0
    ) -> None:
        """Resting after each step lets a busy chore do more in each."""
        self._rest_s = rest_s
        self._name = name
        self._step = step
        self._every_s = every_s
        self._woken = asyncio.Event()

    def wake(self) -> None:
        self._woken.set()

    async def run(self) -> None:
        failing = False
        while True:
            self._woken.clear()
            try:
                await self._step()
            except Exception as error:
                if not failing:  # One line for an outage, not one for each try.
                    self._report(error)
                failing = True
                await asyncio.sleep(min(self._every_s, 1))
                continue
            if failing:
                log.info("chore works again", chore=self._name)
            failing = False
            with suppress(TimeoutError):
                async with asyncio.timeout(self._every_s):
                    await asyncio.sleep(self._rest_s)
                    await self._woken.wait()

    def _report(self, error: Exception) -> None:
        if isinstance(error, WhistError):
            log.warning("chore is held up", chore=self._name, cause=repr(error.__cause__ or error))
        else:
            log.error("chore failed", chore=self._name, exc_info=error)
