"""How long moves and new games took, from when each was due."""

import math
import time
from array import array
from collections.abc import Sequence


class Timings:
    """A move belongs to the window in which it was due, however late it lands."""

    def __init__(self) -> None:
        self.landed = 0
        self.latencies_s = array("f")
        self.in_play_s = array("f")
        """The same, without the moves that fell due while their table waited for a game."""
        self.new_games_s = array("f")
        self.late_seats = 0
        self.opens_at = self.closes_at = math.inf

    def note_landed(self, due_at: float) -> None:
        self.landed += 1
        if self.opens_at <= due_at < self.closes_at:
            self.latencies_s.append(late_s := time.monotonic() - due_at)
            self.in_play_s.append(late_s)

    def note_skipped(self, due_at: float) -> None:
        if self.opens_at <= due_at < self.closes_at:
            self.latencies_s.append(time.monotonic() - due_at)

    def note_dealt(self, asked_at: float) -> None:
        if self.opens_at <= asked_at < self.closes_at:
            self.new_games_s.append(time.monotonic() - asked_at)


def percentile_ms(times_s: Sequence[float], percent: int) -> float:
    return round(sorted(times_s)[len(times_s) * percent // 100] * 1000, 1)
