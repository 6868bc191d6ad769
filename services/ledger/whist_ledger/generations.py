"""Whole sets of the ledger's tables: the one that is served, and one that is being rebuilt."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final, NamedTuple

import structlog

from whist_ledger.projections import all_projections
from whist_ledger.tables import Tables
from whist_service.postgres.database import Connection, Database
from whist_service.postgres.queries import Fetches, queries_beside

log = structlog.get_logger()
SQL: Final = queries_beside(__file__)


class Generation(NamedTuple):
    id: int
    state: str
    position: int
    annulled_through: int
    damaged: list[str]


class Generations:
    def __init__(self, database: Database) -> None:
        self.projections = all_projections()
        self._database = database
        self._layout = " ".join(f"{name}:{p.VERSION}" for name, p in self.projections.items())

    async def live(self) -> Generation:
        """Made, and empty, if this release has none yet."""
        while (live := (await self._current(self._database)).get("live")) is None:
            async with self._taking_turns() as (connection, current):
                if "live" not in current:
                    await self._add(connection, "live")
        return live

    async def building(self) -> Generation | None:
        return (await self._current(self._database)).get("building")

    async def start_rebuild(self, unless_it_knows_of: int | None = None) -> None:
        """An annulment at some position needs a rebuild only if none began after it."""
        async with self._taking_turns() as (connection, current):
            known = max((each.annulled_through for each in current.values()), default=0)
            if unless_it_knows_of is None or known < unless_it_knows_of:
                if "building" in current:
                    await SQL.retire(connection, id=current["building"].id)
                log.info("rebuilding", generation=await self._add(connection, "building"))

    async def swap_in(self, built: Generation) -> None:
        for (table,) in await SQL.tables_of(self._database, id=built.id):
            await self._database.fetch(f"analyze {table}")
        async with self._taking_turns() as (connection, current):
            if "building" in current and current["building"].id == built.id:
                if "live" in current:
                    await SQL.retire(connection, id=current["live"].id)
                await SQL.promote(connection, id=built.id)
                await SQL.retire_other_layouts(connection, layout=self._layout)
                log.info("rebuilt", generation=built.id)

    async def drop_retired(self) -> None:
        async with self._taking_turns() as (connection, _):
            for (generation,) in await SQL.forget_retired(connection):
                for (table,) in await SQL.tables_of(connection, id=generation):
                    await connection.execute(f"drop table {table}")

    @asynccontextmanager
    async def _taking_turns(self) -> AsyncIterator[tuple[Connection, dict[str, Generation]]]:
        async with self._database.transaction() as connection:
            await SQL.take_turn(connection)
            yield connection, await self._current(connection)

    async def _current(self, connection: Fetches) -> dict[str, Generation]:
        rows = await SQL.current(connection, layout=self._layout)
        return {row["state"]: Generation(*row) for row in rows}

    async def _add(self, connection: Connection, state: str) -> int:
        tables = Tables(await SQL.add(connection, layout=self._layout, state=state), connection)
        for projection in self.projections.values():
            await connection.execute(tables.named(projection.TABLES))
        return tables.generation
