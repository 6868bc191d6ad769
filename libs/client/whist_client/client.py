"""One player's way in to the lobby, the table and the ledger."""

import os
from collections.abc import AsyncIterator, Callable
from typing import Final, Self

from whist.v1 import ledger_pb2, table_pb2
from whist.v1.accounts_pb2 import Session
from whist_client.admin import Admin
from whist_client.connection import Connection
from whist_client.game import Game
from whist_client.game_stream import GameStream
from whist_client.rooms import RoomCalls

DEFAULT_SERVER: Final = "127.0.0.1:7400"


class Client(RoomCalls):
    """Use it in `async with`. Every failure of a call is a `WhistError`.

    `server` defaults to WHIST_SERVER, then to a local `whist up`. To be the same player again,
    store each session that `on_session` is given, and pass the last as `session`. A call that
    keeps failing is given up after `patience_s`.
    """

    def __init__(
        self,
        server: str | None = None,
        *,
        session: Session | None = None,
        on_session: Callable[[Session | None], object] | None = None,
        patience_s: float = 60,
    ) -> None:
        server = server or os.environ.get("WHIST_SERVER") or DEFAULT_SERVER
        self._connection = Connection(server, session, on_session, patience_s)
        self.admin = Admin(self._connection)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._connection.close()

    def live_games(self) -> AsyncIterator[table_pb2.Update]:
        """Your unfinished games as you see them now, newest first."""
        method, request = self._connection.table.ListLiveGames, table_pb2.ListLiveGamesRequest()
        return self._connection.paged(method, request, lambda page: page.games)

    def sit(self, game_id: str) -> Game:
        """Take your seat, at any point in the game and from any device."""
        return Game(GameStream(self._connection, game_id, to_play=True), to_play=True)

    def watch(self, game_id: str) -> Game:
        """Follow a game without playing."""
        return Game(GameStream(self._connection, game_id, to_play=False), to_play=False)

    async def replay(self, game_id: str) -> ledger_pb2.GetReplayResponse:
        request = ledger_pb2.GetReplayRequest(game_id=game_id)
        return await self._connection.call(self._connection.ledger.GetReplay, request)

    def finished_games(self, player_id: str = "") -> AsyncIterator[ledger_pb2.GameSummary]:
        """A player's games, latest first; your own if you name nobody."""
        request = ledger_pb2.ListGamesRequest(player_id=player_id)
        return self._connection.paged(self._connection.ledger.ListGames, request, lambda p: p.games)

    async def stats(self, player_id: str = "") -> ledger_pb2.PlayerStats:
        request = ledger_pb2.GetPlayerStatsRequest(player_id=player_id)
        return (await self._connection.call(self._connection.ledger.GetPlayerStats, request)).stats
