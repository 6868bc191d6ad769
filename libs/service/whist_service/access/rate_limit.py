"""A limit on how often something may happen, counted in each process by itself."""

from collections import Counter

from whist_protocol.errors import Reason, WhistError
from whist_service.clock import Clock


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
