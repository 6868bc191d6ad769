"""Asks a bot for its move. A bot that is slow, stuck or broken costs only its own play."""

import asyncio
from collections import defaultdict
from concurrent.futures import Future, ThreadPoolExecutor
from random import SystemRandom
from typing import Final

import structlog

from whist_bots import STRATEGIES
from whist_rules import Move, View

log = structlog.get_logger()
TIME_TO_THINK_S: Final = 2
THINKING_AT_ONCE: Final = 2
"""For each strategy. The rest wait their turn, and that time is not counted against them."""
THREADS_PER_STRATEGY: Final = 8
"""A thread cannot be stopped, so one that is out of time stays taken until its bot answers."""
_SLICES: Final = 4


class Bots:
    def __init__(self) -> None:
        self._strategies: defaultdict[str, _Threads] = defaultdict(_Threads)

    async def ask(self, bot: str, view: View) -> Move:
        try:
            if (move := await self._strategies[bot].think(bot, view)) in view.legal_moves:
                return move
            log.error("a bot chose an illegal move", bot=bot)
        except Exception as error:  # Its text is not logged: it may name a card.
            log.error("a bot failed", bot=bot, error=type(error).__name__)
        return view.legal_moves[0]


class _Threads:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(THREADS_PER_STRATEGY, "bot")
        self._turns = asyncio.Semaphore(THINKING_AT_ONCE)
        self._taken: list[Future[Move]] = []

    async def think(self, bot: str, view: View) -> Move:
        async with self._turns:
            self._taken = [each for each in self._taken if not each.done()]
            if len(self._taken) == THREADS_PER_STRATEGY:
                raise TimeoutError
            self._taken.append(thinking := self._pool.submit(STRATEGIES[bot], view, SystemRandom()))
            return await _in_time(asyncio.wrap_future(thinking))


async def _in_time(thinking: asyncio.Future[Move]) -> Move:
    """Waits in slices, so that a freeze of the whole process uses up only one of them."""
    try:
        for _ in range(_SLICES):
            if (await asyncio.wait([thinking], timeout=TIME_TO_THINK_S / _SLICES))[0]:
                return thinking.result()
        raise TimeoutError
    finally:
        thinking.cancel()
