"""How far the ledger's figures are behind the log."""

from contextlib import suppress
from typing import Final

from google.protobuf.message import DecodeError
from prometheus_client import CollectorRegistry, Gauge

from whist.v1.events_pb2 import Event
from whist_ledger.generations import SQL, Generations
from whist_service.clock import Clock
from whist_service.postgres.database import Database

MEASURE_EVERY_S: Final = 1


class Lag:
    def __init__(
        self, database: Database, generations: Generations, clock: Clock, metrics: CollectorRegistry
    ) -> None:
        self._database = database
        self._generations = generations
        self._clock = clock
        self._seconds = Gauge(
            "whist_ledger_lag_seconds", "Age of the oldest game not yet counted", registry=metrics
        )

    async def measure(self) -> None:
        position = (await self._generations.live()).position
        oldest = await SQL.next_to_project(self._database, position=position)
        with suppress(DecodeError):  # The projector reports a damaged game, and passes it by.
            since_ms = Event.FromString(oldest).time.ToMilliseconds() if oldest else None
            self._seconds.set(max(0, self._clock() - since_ms) / 1000 if since_ms else 0)
