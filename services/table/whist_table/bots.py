"""Asks a bot for its move. A bot that is slow, stuck or broken costs only its own play."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from random import SystemRandom
from typing import Final

import structlog

from whist_bots import STRATEGIES
from whist_rules import Move, View

log = structlog.get_logger()
TIME_TO_THINK_S: Final = 2
THREADS_PER_STRATEGY: Final = 2
_SLICES: Final = 4


async def ask_bot(bot: str, view: View) -> Move:
    try:
        thinking = _threads_of(bot).submit(STRATEGIES[bot], view, SystemRandom())
        move = await _in_time(asyncio.wrap_future(thinking))
        if move in view.legal_moves:
            return move
        log.error("a bot chose an illegal move", bot=bot)
    except Exception as error:  # Its text is not logged: it may name a card.
        log.error("a bot failed", bot=bot, error=type(error).__name__)
    return view.legal_moves[0]


async def _in_time(thinking: asyncio.Future[Move]) -> Move:
    """Waits in slices, so that a freeze of the whole process uses up only one of them."""
    try:
        for _ in range(_SLICES):
            if (await asyncio.wait([thinking], timeout=TIME_TO_THINK_S / _SLICES))[0]:
                return thinking.result()
        raise TimeoutError
    finally:
        thinking.cancel()


@cache
def _threads_of(bot: str) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(THREADS_PER_STRATEGY, f"bot-{bot}")
