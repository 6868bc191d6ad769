"""After an outage everyone looks as if they had vanished, so for a while nobody is judged."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Final

TIME_TO_RECONNECT: Final = timedelta(seconds=30)


class Uptime:
    def __init__(self, now: Callable[[], datetime]) -> None:
        self._now = now
        self._since = now()

    @contextmanager
    def during_a_task(self) -> Iterator[bool]:
        """Yields whether absences may be judged. A task that fails counts as an outage."""
        self._since = min(self._since, self._now())  # The clock may have been set back.
        try:
            yield self._now() >= self._since + TIME_TO_RECONNECT
        except Exception:
            self._since = self._now()
            raise
