"""The lobby's calls to the table, made with a token that no player is ever given."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

import grpc
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from whist.v1.events_pb2 import GameSetup
from whist.v1.table_control_pb2 import FindEndedGamesRequest, OpenGameRequest
from whist.v1.table_control_pb2_grpc import TableControlServiceStub
from whist_protocol.channels import bearer
from whist_protocol.errors import Reason, WhistError
from whist_service.clock import Clock
from whist_service.tokens import SERVICES, issue_token

_TIMEOUT_S: Final = 5
_TOKEN_LIFETIME_MS: Final = 300_000


class TableLink:
    def __init__(self, channel: grpc.aio.Channel, key: Ed25519PrivateKey, clock: Clock) -> None:
        self._table = TableControlServiceStub(channel)
        self._key = key
        self._clock = clock

    async def open_game(self, game_id: str, setup: GameSetup) -> None:
        with self._call() as options:
            await self._table.OpenGame(OpenGameRequest(game_id=game_id, setup=setup), **options)

    async def ended_games(self, game_ids: list[str]) -> list[str]:
        request = FindEndedGamesRequest(game_ids=game_ids)
        with self._call() as options:
            return list((await self._table.FindEndedGames(request, **options)).game_ids)

    @contextmanager
    def _call(self) -> Iterator[dict[str, Any]]:
        # Rounding gives the same token for a minute at a time, which the table then checks once.
        expires_ms = self._clock() // 60_000 * 60_000 + _TOKEN_LIFETIME_MS
        token = issue_token(self._key, "lobby", SERVICES, expires_ms)
        try:
            yield {"metadata": [bearer(token)], "timeout": _TIMEOUT_S}
        except grpc.aio.AioRpcError as error:
            message = "the table is not answering; the room will start as soon as it does"
            cause = WhistError.from_rpc_error(error)
            raise WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, message) from cause
