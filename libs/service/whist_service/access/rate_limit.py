"""A limit on how often something may happen, counted in each process by itself."""

import asyncio
import time
from collections import Counter
from typing import Final

from whist_protocol.errors import Reason, WhistError
from whist_service.clock import Clock

REFUSALS_PER_S: Final = 200
LONGEST_HOLD_S: Final = 1


class RateLimit:
    """Counts afresh each second, so it remembers only who called during this one."""

    def __init__(self, what: str, per_second: int, clock: Clock) -> None:
        self._what = what
        self._per_second = per_second
        self._clock = clock
        self._second = 0
        self._counts: Counter[str] = Counter()

    def spend(self, key: str = "") -> None:
        second, elapsed_ms = divmod(self._clock(), 1000)
        if second != self._second:
            self._second = second
            self._counts.clear()
        if self._counts[key] >= self._per_second:
            message = f"the limit is {self._per_second} {self._what} a second"
            raise WhistError.of(Reason.RATE_LIMITED, message, 1 - elapsed_ms / 1000)
        self._counts[key] += 1


class RefusalPacer:
    """A flooder who is refused at once calls again at once, and so crowds out every other call."""

    def __init__(self) -> None:
        self._next_at = 0.0

    async def wait_turn(self) -> None:
        """At once, unless many others have just been refused."""
        now = time.monotonic()
        turn = min(max(self._next_at, now), now + LONGEST_HOLD_S)
        self._next_at = turn + 1 / REFUSALS_PER_S
        await asyncio.sleep(turn - now)
