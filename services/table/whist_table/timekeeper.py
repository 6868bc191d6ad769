"""Acts on games whose time has come. Due times are in Postgres, so they outlive any replica."""

import asyncio
from typing import Final

from whist_eventlog.reader import EventLog
from whist_service.clock import Clock
from whist_service.rpc import as_whist_error
from whist_table.games import Games

POLL_EVERY_S: Final = 0.2
MAX_AT_ONCE: Final = 200


class Timekeeper:
    def __init__(self, games: Games, log: EventLog, clock: Clock) -> None:
        self._games = games
        self._log = log
        self._clock = clock

    async def poll(self) -> None:
        due = await self._log.due_games(self._clock(), (), MAX_AT_ONCE)
        await asyncio.gather(*map(self._attend, due))

    async def _attend(self, game_id: str) -> None:
        try:
            with self._games.use(game_id) as game:
                await game.act_if_due()
        except Exception as error:
            as_whist_error(error, game_id=game_id)
