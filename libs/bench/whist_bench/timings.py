"""How long moves took, from when each was due."""

import math
import time
from array import array


class Timings:
    """A move belongs to the window in which it was due, however late it lands."""

    def __init__(self) -> None:
        self.landed = 0
        self.latencies_s = array("f")
        self.opens_at = self.closes_at = math.inf

    def note_landed(self, due_at: float) -> None:
        self.landed += 1
        if self.opens_at <= due_at < self.closes_at:
            self.latencies_s.append(time.monotonic() - due_at)

    def percentile_ms(self, percent: int) -> float:
        in_order = sorted(self.latencies_s)
        return round(in_order[len(in_order) * percent // 100] * 1000, 1)
