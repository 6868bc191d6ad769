"""AuditService: the raw material for `whist audit`."""

from dataclasses import dataclass
from typing import Final

from asyncpg import Record

from whist.v1 import audit_pb2 as pb
from whist.v1.ledger_pb2 import GAME_STATE_LIVE
from whist.v1.players_pb2 import ROLE_AUDITOR
from whist.v1.stats_pb2 import PlayerStats
from whist_eventlog.reader import EventLog
from whist_eventlog.records import Records
from whist_ledger.generations import Generations
from whist_ledger.projector import Projector
from whist_protocol.errors import Reason, WhistError
from whist_service.database import load_queries
from whist_service.inputs import check_id
from whist_service.tokens import KEY_HOLDER, Caller, check_role
from whist_stats.outcomes import no_stats
from whist_stats.ratings import Rating

SQL: Final = load_queries("whist_ledger", "figures.sql")
PLAYERS_PER_PAGE: Final = 500


@dataclass
class AuditApi:
    log: EventLog
    records: Records
    generations: Generations
    projector: Projector

    async def read_log(self, request: pb.ReadLogRequest, caller: Caller) -> pb.ReadLogResponse:
        check_role(caller.role, ROLE_AUDITOR)
        after, head = request.after_position, await self.log.head()
        if min(after, request.up_to_position) < 0:
            raise WhistError.of(Reason.INVALID_VALUE, "a position may not be negative")
        rows, last = await self.records.stretch(after, min(request.up_to_position or head, head))
        return pb.ReadLogResponse(records=rows, last_position=last, head_position=head)

    async def list_figures(
        self, request: pb.ListFiguresRequest, caller: Caller
    ) -> pb.ListFiguresResponse:
        check_role(caller.role, ROLE_AUDITOR)
        after = check_id(request.after_player_id or KEY_HOLDER, "after_player_id")
        tables = await self.projector.fresh_tables()
        rows = await tables.fetch(
            SQL["page"], tables.generation, after, PLAYERS_PER_PAGE, GAME_STATE_LIVE
        )
        return pb.ListFiguresResponse(
            figures=[_figures(row) for row in rows if row["player_id"]],
            position=rows[0]["position"],
            generation=tables.generation,
        )

    async def get_rebuild(self, _: pb.GetRebuildRequest, caller: Caller) -> pb.GetRebuildResponse:
        check_role(caller.role, ROLE_AUDITOR)
        await self.projector.fresh_tables()  # It is there that an annulment is noticed.
        response = pb.GetRebuildResponse(head_position=await self.log.head())
        if building := await self.generations.building():
            response.running, response.position = True, building.position
        response.damaged_game_ids.extend((await self.generations.live()).damaged)
        return response


def _figures(row: Record) -> pb.Figures:
    stats = PlayerStats.FromString(row["stats"]) if row["stats"] else no_stats()
    if row["games"] is not None:
        stats.rating.CopyFrom(Rating(row["value"], row["deviation"], row["games"]).to_proto())
    return pb.Figures(
        player_id=row["player_id"],
        stats=stats,
        rivalries_sums=[total or 0 for total in row["rivalries_sums"]],
        listed_games=row["listed_games"],
        ratings_sum=row["ratings_sum"],
    )
