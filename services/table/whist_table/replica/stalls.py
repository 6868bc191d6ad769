"""How long this replica has been keeping players from the log, though its heartbeat may go on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, Literal, NamedTuple

from whist_protocol.errors import WhistError
from whist_service.clock import Clock

FORGET_A_FAILURE_AFTER_MS: Final = 5_000


class Failing(NamedTuple):
    since_ms: int
    latest_ms: int


class Stalls:
    def __init__(self, monotonic: Clock) -> None:
        self._monotonic = monotonic
        self._waiting: dict[object, int] = {}
        self._failing: dict[str, Failing] = {}

    @contextmanager
    def watch(self, kind: Literal["read", "write"]) -> Iterator[None]:
        """Around a call to the store. On a full disk, one kind fails while the other works."""
        self._waiting[call := object()] = started_ms = self._monotonic()
        try:
            yield
            self._failing.pop(kind, None)
        except WhistError as error:
            if error.__cause__:  # From Postgres, and no fault of one game's.
                since_ms = self._failing[kind].since_ms if kind in self._failing else started_ms
                self._failing[kind] = Failing(since_ms, self._monotonic())
            raise
        finally:
            del self._waiting[call]

    def longest_ms(self) -> int:
        now_ms = self._monotonic()
        for kind, failing in list(self._failing.items()):
            if now_ms - failing.latest_ms > FORGET_A_FAILURE_AFTER_MS:
                del self._failing[kind]
        failing_since = (each.since_ms for each in self._failing.values())
        return now_ms - min([now_ms, *self._waiting.values(), *failing_since])
