"""The event loop of every process."""

import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Final

import uvloop

_MOST_SIGNALS: Final = 4096


class Loop(uvloop.Loop):
    """gRPC writes a byte to the loop for each finished read or write.

    Its reader handles all that have finished, but takes one byte. Left alone, the loop would then
    turn once for each of the others, and find nothing to do.
    """

    def add_reader(self, fd: Any, callback: Callable[..., Any], *args: Any) -> None:  # type: ignore[override]
        if isinstance(fd, socket.socket) and "PollerCompletionQueue" in repr(callback):
            callback = partial(_once_for_all_signals, fd, callback)
        super().add_reader(fd, callback, *args)


def _once_for_all_signals(signals: socket.socket, read: Callable[..., Any], *args: Any) -> None:
    with suppress(BlockingIOError):
        if spare := len(signals.recv(_MOST_SIGNALS, socket.MSG_PEEK)) - 1:
            signals.recv(spare)
    read(*args)
