"""The lobby's calls to other services, made with a token that no player is ever given."""

from contextlib import suppress
from typing import Final, TypeVar

import grpc
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from whist.v1.ledger_control_pb2 import GetRatingRequest, StartRebuildRequest
from whist.v1.ledger_control_pb2_grpc import LedgerControlServiceStub
from whist.v1.table_control_pb2_grpc import TableControlServiceStub
from whist_protocol.channels import bearer
from whist_protocol.errors import Reason, WhistError
from whist_service.host import Host
from whist_service.request_ids import request_id_header
from whist_service.tokens import SERVICES, Caller, issue_token
from whist_stats.ratings import UNRATED

Request = TypeVar("Request")
Response = TypeVar("Response")

_TIMEOUT_S: Final = 5
_TOKEN_LIFETIME_MS: Final = 300_000
_ABOUT_THE_REQUEST: Final = (
    grpc.StatusCode.INVALID_ARGUMENT,
    grpc.StatusCode.NOT_FOUND,
    grpc.StatusCode.FAILED_PRECONDITION,
)


class Links:
    def __init__(self, host: Host, key: Ed25519PrivateKey) -> None:
        self.table = TableControlServiceStub(host.channel_to("table"))
        has_ledger = host.can_reach("ledger")
        self._ledger = LedgerControlServiceStub(host.channel_to("ledger")) if has_ledger else None
        self._key = key
        self._clock = host.clock

    async def rating_of(self, player_id: str) -> float:
        """Without the ledger everyone is equal, and games still begin."""
        if self._ledger:
            with suppress(WhistError):
                request = GetRatingRequest(player_id=player_id)
                return (await self.call(self._ledger.GetRating, request, timeout_s=1)).rating
        return UNRATED.value

    async def start_rebuild(self) -> None:
        if self._ledger is None:
            raise WhistError.of(Reason.INVALID_VALUE, "the lobby has no WHIST_LEDGER_ADDRESS")
        if_down = "the ledger is not answering; it will rebuild as soon as it does"
        await self.call(self._ledger.StartRebuild, StartRebuildRequest(), if_down)

    async def call(
        self,
        method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
        request: Request,
        if_down: str = "the table is not answering; try again",
        timeout_s: float = _TIMEOUT_S,
    ) -> Response:
        """A refusal is passed on. Any other failure is an outage, whose outcome is unknown."""
        # Rounding gives the same token for a minute at a time, which is then checked only once.
        expires_ms = self._clock() // 60_000 * 60_000 + _TOKEN_LIFETIME_MS
        token = issue_token(self._key, Caller("lobby", SERVICES, expires_ms))
        try:
            return await method(
                request, metadata=[bearer(token), request_id_header()], timeout=timeout_s
            )
        except grpc.aio.AioRpcError as error:
            cause = WhistError.from_rpc_error(error)
        if cause.code in _ABOUT_THE_REQUEST:
            raise cause
        raise WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, if_down) from cause
