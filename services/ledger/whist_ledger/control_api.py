"""LedgerControlService: what the lobby asks of the ledger."""

from collections.abc import Callable

from whist.v1 import ledger_control_pb2 as pb
from whist.v1.ledger_control_pb2_grpc import LedgerControlServiceStub
from whist_ledger.generations import Generations
from whist_ledger.projections import ratings
from whist_ledger.tables import Tables
from whist_service.access.tokens import SERVICES, Caller
from whist_service.calls.api import Api
from whist_service.calls.inputs import check_id
from whist_service.postgres.database import Database
from whist_stats.ratings import UNRATED


def control_api(
    database: Database, generations: Generations, wake: Callable[[], None]
) -> Api[LedgerControlServiceStub]:
    api = Api(LedgerControlServiceStub, SERVICES)

    @api.unary(api.rpc.GetRating)
    async def _(request: pb.GetRatingRequest, _: Caller) -> pb.GetRatingResponse:
        """As it stands: a match need not wait for the ledger to catch up."""
        player_id = check_id(request.player_id, "player_id")
        tables = Tables((await generations.live()).id, database)
        rating = (await ratings.read(tables, [player_id])).get(player_id, UNRATED)
        return pb.GetRatingResponse(rating=rating.value)

    @api.unary(api.rpc.StartRebuild)
    async def _(_: pb.StartRebuildRequest, __: Caller) -> pb.StartRebuildResponse:
        await generations.start_rebuild()
        wake()
        return pb.StartRebuildResponse()

    return api
