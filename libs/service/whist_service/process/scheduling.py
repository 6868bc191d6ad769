"""How a process shares the cores: with gRPC's threads, and with the other services."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Final

NICENESS: Final = 8
"""About a sixth of the usual share, when the cores are full."""


def schedule_in_batches() -> None:
    """Call it before gRPC is used: only threads and processes that start later inherit it.

    gRPC's threads and Python's wake each other for every message. By default Linux runs a woken
    thread at once, so on busy cores they change places dozens of times for one move. Under the
    batch policy it waits for a free core or the end of a time slice, and then finds several.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # A sandbox may forbid it.
            if os.sched_getscheduler(0) == os.SCHED_OTHER:  # Any other is the operator's choice.
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def give_way_to_moves() -> None:
    """For a process that carries none. Call it before gRPC is used, for the same reason."""
    if os.getpriority(os.PRIO_PROCESS, 0):  # That is the operator's choice.
        return
    with suppress(OSError):
        os.nice(NICENESS)
        # Linux may share the cores between sessions first. A terminal's is not ours to change.
        for _ in range(5 if os.getsid(0) == os.getpid() else 0):
            with suppress(BlockingIOError):  # It takes ten of these a second, from all processes.
                Path("/proc/self/autogroup").write_text(str(NICENESS))
                return
            time.sleep(0.1)
