"""How far the ledger's figures are behind the log."""

from contextlib import suppress

from google.protobuf.message import DecodeError
from prometheus_client import Gauge

from whist.v1.events_pb2 import Event
from whist_ledger.generations import SQL, Generations
from whist_service.clock import Clock
from whist_service.postgres.database import Database


async def measure_lag(
    database: Database, generations: Generations, clock: Clock, lag: Gauge
) -> None:
    oldest = await SQL.next_to_project(database, position=(await generations.live()).position)
    with suppress(DecodeError, ValueError):  # The projector reports a damaged game.
        since_ms = Event.FromString(oldest).time.ToMilliseconds() if oldest else None
        lag.set(max(0, clock() - since_ms) / 1000 if since_ms else 0)
