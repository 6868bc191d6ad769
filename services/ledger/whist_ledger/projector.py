"""Projects games into the ledger's tables, each exactly once and in log order."""

import asyncio
from typing import Final

import structlog

from whist_eventlog.records import Records
from whist_ledger.batch import MILESTONES, read_batch
from whist_ledger.generations import SQL, Generation, Generations
from whist_ledger.tables import Tables
from whist_protocol.errors import Reason, WhistError
from whist_service.postgres.database import Database

log = structlog.get_logger()
POLL_EVERY_S: Final = 2
REST_S: Final = 0.5
MAX_WAIT_S: Final = 3


class Projector:
    def __init__(self, database: Database, records: Records, generations: Generations) -> None:
        self._database = database
        self._records = records
        self._generations = generations
        self._lock = asyncio.Lock()
        self._passes_begun = 0
        self._last_pass_done = 0
        self._live_id = 0

    async def catch_up(self) -> None:
        """Returns once every game that had ended when it was called is in the live tables."""
        needed = self._passes_begun + 1
        async with self._lock:
            if self._last_pass_done < needed:  # Callers who waited together share one pass.
                self._passes_begun += 1
                # Not until nothing is left: on a busy server, there is always a little more.
                while (
                    await self._project_a_batch(live := await self._generations.live())
                    == MILESTONES
                ):
                    pass
                self._live_id, self._last_pass_done = live.id, self._passes_begun

    async def fresh_tables(self) -> Tables:
        try:
            async with asyncio.timeout(MAX_WAIT_S):
                await self.catch_up()
        except TimeoutError:
            message = "the ledger is catching up with the log; try again"
            raise WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, message) from None
        return Tables(self._live_id, self._database)

    async def rebuild_if_asked(self) -> None:
        """Its progress is in Postgres, so any replica carries on from where another stopped."""
        while building := await self._generations.building():
            if not await self._project_a_batch(building):
                await self._generations.swap_in(building)

    async def _project_a_batch(self, generation: Generation) -> int:
        """One batch. Returns its size."""
        batch = await read_batch(
            self._database, self._records, generation.position, generation.annulled_through
        )
        if batch is None:
            return 0
        # Ratings and streaks cannot be unwound, so an annulment means counting again without it.
        if batch.last_annulment > generation.annulled_through:
            await self._generations.start_rebuild(unless_it_knows_of=batch.last_annulment)
        async with self._database.transaction() as connection:
            if not await SQL.advance(connection, generation=generation, batch=batch):
                return MILESTONES  # Another replica moved it on, perhaps by less.
            for projection in self._generations.projections.values():
                await projection.project(Tables(generation.id, connection), batch.games)
        if generation.state == "live":
            for game in batch.games:
                what = "game counted" if len(game.events) > 1 else "game listed"
                log.info(what, game_id=game.summary.game_id, request_id=game.events[-1].request_id)
        return batch.size
