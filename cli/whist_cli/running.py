"""Runs a command's coroutine, so that Ctrl-C and SIGTERM unwind it cleanly."""

import asyncio
import signal
from collections.abc import AsyncIterator, Callable, Coroutine
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import click
import uvloop

from whist_service.process.loop import Loop

T = TypeVar("T")
P = ParamSpec("P")


def run(work: Coroutine[Any, Any, T]) -> T:
    """Raises `click.Abort` if a signal stopped the work."""

    async def until_signalled() -> T:
        task = asyncio.create_task(work)

        def stop() -> None:
            if not task.cancelling():  # A second signal must not cut the clean-up short.
                task.cancel()

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
            if not under_nohup:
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

    return uvloop.run(until_signalled(), loop_factory=Loop)


def asynchronous(command: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    @wraps(command)
    def run_it(*arguments: P.args, **options: P.kwargs) -> T:
        return run(command(*arguments, **options))

    return run_it


async def first(limit: int, items: AsyncIterator[T]) -> list[T]:
    taken = []
    async for item in items:
        taken.append(item)
        if len(taken) == limit:
            break
    return taken
