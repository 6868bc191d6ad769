"""LedgerControlService: what the lobby asks of the ledger."""

from dataclasses import dataclass

from whist.v1 import ledger_control_pb2 as pb
from whist_ledger.generations import Generations
from whist_ledger.projections import ratings
from whist_ledger.tables import Tables
from whist_service.chores import Chore
from whist_service.database import Database
from whist_service.inputs import check_id
from whist_service.tokens import Caller
from whist_stats.ratings import UNRATED


@dataclass
class ControlApi:
    database: Database
    generations: Generations
    rebuilding: Chore

    async def get_rating(self, request: pb.GetRatingRequest, _: Caller) -> pb.GetRatingResponse:
        """As it stands: a match need not wait for the ledger to catch up."""
        player_id = check_id(request.player_id, "player_id")
        tables = Tables((await self.generations.live()).id, self.database)
        rating = (await ratings.read(tables, [player_id])).get(player_id, UNRATED)
        return pb.GetRatingResponse(rating=rating.value)

    async def start_rebuild(self, _: pb.StartRebuildRequest, __: Caller) -> pb.StartRebuildResponse:
        await self.generations.start_rebuild()
        self.rebuilding.wake()
        return pb.StartRebuildResponse()
