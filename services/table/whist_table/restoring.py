"""After a restore, voids the games that were in play: their secrets may since have been shown."""

import asyncio
from contextlib import closing

from prometheus_client import CollectorRegistry

from whist.v1.events_pb2 import Ruling
from whist_eventlog import SCHEMA
from whist_eventlog.reader import EventLog
from whist_eventlog.records import Records
from whist_eventlog.schedule import Schedule
from whist_eventlog.writer import MAX_BATCH, Addition, Writer
from whist_fairness.proofs import Signer
from whist_service.clock import Clock
from whist_service.database import Database
from whist_service.keys import private_key
from whist_service.paging import FIRST, Page
from whist_service.schemas import check_schemas
from whist_service.settings import Settings, SetupError
from whist_table.decisions import decide_void
from whist_table.recording import next_events
from whist_table.state import GameState


async def void_live_games(settings: Settings, ruling: Ruling, clock: Clock) -> int:
    """No table may be running. Returns how many games there were."""
    key = private_key(settings, "seal_key")
    with closing(await Database.connect(settings, "table")) as database:
        await check_schemas(database, [SCHEMA])
        await Records(database).add_key(key.public_key())
        log, schedule, signer = EventLog(database), Schedule(database), Signer(key)
        writer = Writer(database, lambda *_: None, MAX_BATCH, CollectorRegistry())

        async def void(game_id: str) -> None:
            first, *later = await log.game(game_id)
            state = GameState(first)
            for stored in later:
                state.apply(stored)
            now_ms = max(clock(), state.last.event.time.ToMilliseconds())
            ending = next_events(game_id, state.last, decide_void(state, ruling), signer, now_ms)
            if not await writer.append(Addition(game_id, state.last.hash, ending, now_ms)):
                raise SetupError(f"game {game_id} is being played; stop every table first")

        writing, voided = asyncio.create_task(writer.run()), 0
        try:
            while openings := (await schedule.openings(Page("restore", MAX_BATCH, FIRST)))[0]:
                await asyncio.gather(*(void(opening.opened.game_id) for opening in openings))
                voided += len(openings)
        finally:
            writing.cancel()
        return voided
