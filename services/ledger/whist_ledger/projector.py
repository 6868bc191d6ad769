"""Projects finished games into the ledger's tables, each exactly once and in log order."""

import asyncio
from typing import Final

from whist.v1.events_pb2 import VISIBILITY_PUBLIC, Event
from whist_eventlog.reader import EventLog
from whist_ledger.finished_game import player_results, summarise
from whist_protocol.errors import Reason, WhistError
from whist_protocol.events import player_ids
from whist_service.database import Connection, Database, load_queries

SQL: Final = load_queries("whist_ledger")
POLL_EVERY_S: Final = 2
MAX_WAIT_S: Final = 3
_BATCH: Final = 100


class Projector:
    def __init__(self, database: Database, log: EventLog) -> None:
        self._database = database
        self._log = log
        self._lock = asyncio.Lock()
        self._passes_begun = 0
        self._last_pass_done = 0

    async def catch_up(self) -> None:
        """Returns once every game that had ended when it was called is projected."""
        needed = self._passes_begun + 1
        async with self._lock:
            if self._last_pass_done < needed:  # Callers who waited together share one pass.
                self._passes_begun += 1
                while await self._project_a_batch():
                    pass
                self._last_pass_done = self._passes_begun

    async def catch_up_for_a_reader(self) -> None:
        try:
            async with asyncio.timeout(MAX_WAIT_S):
                await self.catch_up()
        except TimeoutError:
            message = "the ledger is catching up with the log; try again"
            raise WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, message) from None

    async def _project_a_batch(self) -> bool:
        ((checkpoint,),) = await self._database.fetch(SQL["checkpoint"])
        milestones = await self._log.milestones(checkpoint, _BATCH)
        if not milestones:
            return False
        finished = {
            position: [stored.event for stored in await self._log.game(opened.game_id)]
            for position, opened, event in milestones
            if event.HasField("game_ended")
        }
        async with self._database.transaction() as connection:
            reached = milestones[-1].position
            if await connection.fetchval(SQL["advance_checkpoint"], checkpoint, reached):
                for position, events in finished.items():
                    await _project(connection, position, events)
        return True


async def _project(connection: Connection, position: int, events: list[Event]) -> None:
    game = summarise(events)
    is_public = game.setup.visibility == VISIBILITY_PUBLIC
    row = (position, game.game_id, is_public, player_ids(game.setup), game.SerializeToString())
    await connection.execute(SQL["add_game"], *row)
    await connection.executemany(SQL["add_to_totals"], player_results(events))
