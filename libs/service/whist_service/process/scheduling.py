"""Keeps gRPC's threads and Python's from interrupting each other.

They wake each other for every message. By default Linux runs a woken thread at once, so on busy
cores they change places dozens of times for one move. Under the batch policy a woken thread waits
for a free core or the end of a time slice, and then finds several messages to handle.
"""

import os
import sys
from contextlib import suppress


def schedule_in_batches() -> None:
    """Call it before gRPC is used: only threads and processes that start later inherit it."""
    if sys.platform == "linux":
        with suppress(OSError):  # A sandbox may forbid it.
            if os.sched_getscheduler(0) == os.SCHED_OTHER:  # Any other is the operator's choice.
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
