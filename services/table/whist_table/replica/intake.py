"""Lets new games in between the moves of those in play."""

import asyncio
from typing import Final

LOOP_TURNS_FOR_A_GAME: Final = 24
"""gRPC takes about four to begin a stream, so each game's players are in before the next opens."""
LONGEST_GAP_S: Final = 0.2
"""So that a wave drains, however busy the table is."""
LONGEST_WAIT_S: Final = 2
"""So that no call expires here, however many lobbies are calling."""


class Intake:
    """The loop turns in microseconds when it has nothing to do, and slowly when moves fill it."""

    def __init__(self) -> None:
        self._front = asyncio.Lock()

    async def wait_turn(self) -> None:
        now = asyncio.get_running_loop().time
        latest = now() + LONGEST_WAIT_S
        async with self._front:
            until = min(now() + LONGEST_GAP_S, latest)
            for _ in range(LOOP_TURNS_FOR_A_GAME):
                if now() < until:
                    await asyncio.sleep(0)
