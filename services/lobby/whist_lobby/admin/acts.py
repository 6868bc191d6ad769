"""The record of what operators do. The lobby's role can add to it, and cannot rewrite it."""

from typing import Final

import structlog
from asyncpg import Record
from structlog.contextvars import bound_contextvars

from whist.v1.admin_pb2 import ACT_OUTCOME_PENDING, Act, ActOutcome
from whist.v1.events_pb2 import Ruling
from whist.v1.table_control_pb2 import AppendAnnulmentRequest, EndGameRequest
from whist_lobby.links import Links
from whist_protocol.errors import Reason, WhistError
from whist_service.clock import Clock, to_datetime
from whist_service.database import Connection, Database, load_queries
from whist_service.paging import FIRST, Page

log = structlog.get_logger()
SQL: Final = load_queries("whist_lobby", "sql/acts.sql")
MAX_EXPORTED: Final = 500


class Acts:
    def __init__(self, database: Database, links: Links, clock: Clock) -> None:
        self._database = database
        self._links = links
        self._clock = clock

    async def record(self, connection: Connection, act: Act) -> bool:
        return await record_act(connection, act, self._clock())

    async def carry_out_elsewhere(self, act: Act) -> None:
        """It is recorded first, so that no crash can leave it done and off the record."""
        act.outcome = ACT_OUTCOME_PENDING
        async with self._database.connection() as connection:
            await self.record(connection, act)
        await self._deliver(act)

    async def deliver_pending(self) -> None:
        for row in await self._database.fetch(SQL["pending"]):
            try:
                await self._deliver(_act_from(row))
            except WhistError as error:
                if error.retryable:
                    raise
                log.info("an operator's act was refused", act_id=str(row["id"]), why=error.reason)

    async def latest(self, page: Page, target_id: str = "") -> tuple[list[Act], str]:
        query, target = ("latest_on_target", [target_id]) if target_id else ("latest", [])
        found = await self._database.fetch(SQL[query], page.below, page.rows_to_fetch, *target)
        rows, next_token = page.split(found, "number")
        return list(map(_act_from, rows)), next_token

    async def concerning(self, player_id: str) -> list[Act]:
        return (await self.latest(Page("export", MAX_EXPORTED, FIRST), player_id))[0]

    async def _deliver(self, act: Act) -> None:
        try:
            with bound_contextvars(request_id=act.id):
                await self._send(act)
                log.info("an operator's act was carried out", action=act.action)
        except WhistError as error:
            if not error.retryable:
                await self._database.fetch(SQL["settle"], act.id, "refused")
            raise
        await self._database.fetch(SQL["settle"], act.id, "done")

    async def _send(self, act: Act) -> None:
        links, ruling = self._links, Ruling(act_id=act.id, operator_id=act.operator_id)
        if_down = "the table is not answering; this will be done as soon as it does"
        if act.action == "VoidGame":
            void = EndGameRequest(game_id=act.target_id, ruling=ruling)
            await links.call(links.table.EndGame, void, if_down)
        elif act.action == "AnnulGame":
            annul = AppendAnnulmentRequest(game_id=act.target_id, ruling=ruling)
            await links.call(links.table.AppendAnnulment, annul, if_down)
        else:
            await links.start_rebuild()


async def record_act(connection: Connection, act: Act, now_ms: int) -> bool:
    """False if this act is already on record, and so must not take effect again."""
    outcome = "pending" if act.outcome == ACT_OUTCOME_PENDING else "done"
    if await connection.fetchval(SQL["add"], act.id, *_essence(act), outcome, to_datetime(now_ms)):
        return True
    (row,) = await connection.fetch(SQL["act"], act.id)
    if _essence(_act_from(row)) != _essence(act):
        message = "that request id was already used for a different act"
        raise WhistError.of(Reason.REQUEST_ID_REUSED, message)
    return False


def _essence(act: Act) -> tuple[str | None, ...]:
    return act.operator_id, act.action, act.target_id or None, act.detail, act.reason


def _act_from(row: Record) -> Act:
    return Act(
        id=str(row["id"]),
        time=row["acted_at"],
        operator_id=str(row["operator_id"]),
        action=row["action"],
        target_id=str(row["target_id"] or ""),
        detail=row["detail"],
        reason=row["reason"],
        outcome=ActOutcome.Value(f"ACT_OUTCOME_{row['outcome'].upper()}"),
    )
