"""The time of day as a service reads it: Postgres's, which all replicas share, without its slips.

The machine's own clock is read only to see whether it is wrong.
"""

from typing import Final, NamedTuple

import structlog
from prometheus_client import CollectorRegistry, Counter

from whist_service.clock import Clock

log = structlog.get_logger()
SMALL_ERROR_MS: Final = 500
BELIEVE_A_JUMP_AFTER_MS: Final = 60_000
WRONG_BY_MS: Final = 2_000


class Jump(NamedTuple):
    offset_ms: int
    seen_ms: int


class SteadyClock:
    def __init__(self, monotonic: Clock, machine: Clock, metrics: CollectorRegistry) -> None:
        self._monotonic = monotonic
        self._machine = machine
        self._offset_ms = 0
        self._is_set = self._is_wrong = False
        self._jump: Jump | None = None
        self._disagreements = Counter(
            "whist_clock_disagreements", "Checks that found a clock wrong", registry=metrics
        )

    def __call__(self) -> int:
        return self._monotonic() + self._offset_ms

    def follow(self, postgres_ms: int, asked_ms: int) -> None:
        """`asked_ms` is monotonic. Postgres read its clock at some moment since then."""
        now_ms = self._monotonic()

        def error_of(offset_ms: int) -> int:
            return offset_ms - min(max(offset_ms, postgres_ms - now_ms), postgres_ms - asked_ms)

        offset_ms = self._offset_ms - (own_error_ms := error_of(self._offset_ms))
        if abs(own_error_ms) <= SMALL_ERROR_MS or not self._is_set:
            self._offset_ms, self._jump, self._is_set = offset_ms, None, True
        elif self._jump is None or abs(error_of(self._jump.offset_ms)) > SMALL_ERROR_MS:
            self._jump = Jump(offset_ms, now_ms)
        elif now_ms - self._jump.seen_ms >= BELIEVE_A_JUMP_AFTER_MS:
            log.warning("following a jump of Postgres's clock", seconds=-own_error_ms / 1000)
            self._offset_ms, self._jump = offset_ms, None
        self._report(error_of(self._machine() - now_ms), -error_of(self._offset_ms))

    def _report(self, machine_ms: int, postgres_ms: int) -> None:
        was_wrong, self._is_wrong = (
            self._is_wrong,
            max(abs(machine_ms), abs(postgres_ms)) > WRONG_BY_MS,
        )
        self._disagreements.inc(self._is_wrong)
        if self._is_wrong and not was_wrong:
            log.warning(
                "a clock is wrong",
                machine_ahead_of_postgres_s=machine_ms / 1000,
                postgres_jumped_s=postgres_ms / 1000,
            )
