"""Runs a command's coroutine, so that Ctrl-C and SIGTERM unwind it cleanly."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

import click
import uvloop

T = TypeVar("T")


def run(work: Coroutine[Any, Any, T]) -> T:
    """Raises `click.Abort` if a signal stopped the work."""

    async def until_signalled() -> T:
        task = asyncio.create_task(work)

        def stop() -> None:
            if not task.cancelling():  # A second signal must not cut the clean-up short.
                task.cancel()

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if (
                number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN
            ):  # As under nohup.
                asyncio.get_running_loop().add_signal_handler(number, stop)
        try:
            return await task
        except asyncio.CancelledError:
            raise click.Abort from None
        except BaseExceptionGroup as group:
            error: BaseException = group
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            raise error from None

    return uvloop.run(until_signalled())
