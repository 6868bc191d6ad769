"""One player's way in to the lobby, the table and the ledger."""

import os
import uuid
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import aclosing
from typing import Any, Final, Self

from google.protobuf.duration_pb2 import Duration

from whist.v1 import accounts_pb2, ledger_pb2, lobby_pb2, table_pb2
from whist.v1.accounts_pb2 import Player, Session
from whist.v1.ledger_pb2_grpc import LedgerServiceStub
from whist.v1.lobby_pb2 import Room
from whist.v1.lobby_pb2_grpc import LobbyServiceStub
from whist.v1.table_pb2_grpc import TableServiceStub
from whist_client.connection import Connection
from whist_client.game import Game
from whist_client.game_stream import GameStream
from whist_protocol.cards import encode_rules
from whist_protocol.errors import Reason, WhistError
from whist_rules import HouseRules

DEFAULT_SERVER: Final = "127.0.0.1:7400"


class Client:
    """Use it in `async with`. Every failure is a `WhistError`.

    `server` defaults to WHIST_SERVER, then to a local `whist up`. Pass a `session` that you kept
    to be the same player again. A call that keeps failing is given up after `patience_s`.
    """

    def __init__(
        self, server: str | None = None, *, session: Session | None = None, patience_s: float = 60
    ) -> None:
        server = server or os.environ.get("WHIST_SERVER") or DEFAULT_SERVER
        self._connection = Connection(server, session, patience_s)
        self._call = self._connection.call
        self._lobby = LobbyServiceStub(self._connection.channel)
        self._table = TableServiceStub(self._connection.channel)
        self._ledger = LedgerServiceStub(self._connection.channel)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self._connection.close()

    @property
    def session(self) -> Session:
        """A secret. It changes as tokens are refreshed, so keep the latest."""
        if self._connection.session is None:
            raise WhistError.of(Reason.TOKEN_MISSING, "sign in first")
        return self._connection.session

    @property
    def player(self) -> Player:
        return self.session.player

    async def sign_in_as_guest(self, name: str) -> Player:
        request = accounts_pb2.SignInAsGuestRequest(name=name)
        response = await self._call(self._connection.accounts.SignInAsGuest, request)
        self._connection.session = response.session
        return self.player

    async def players(self, player_ids: Iterable[str]) -> list[Player]:
        request = accounts_pb2.GetPlayersRequest(player_ids=player_ids)
        return list((await self._call(self._connection.accounts.GetPlayers, request)).players)

    async def create_room(
        self,
        seats: int,
        rules: HouseRules | None = None,
        name: str = "",
        turn_timeout_s: int | None = None,
    ) -> Room:
        request = lobby_pb2.CreateRoomRequest(
            request_id=str(uuid.uuid4()),
            name=name,
            seats=seats,
            turn_timeout=None if turn_timeout_s is None else Duration(seconds=turn_timeout_s),
            rules=encode_rules(rules) if rules else None,
        )
        return (await self._call(self._lobby.CreateRoom, request)).room

    async def rooms(self, playing: bool = False) -> AsyncIterator[Room]:
        """The rooms that you can join, or else those whose games you can watch; newest first."""
        state = lobby_pb2.ROOM_STATE_PLAYING if playing else lobby_pb2.ROOM_STATE_OPEN
        async for page in self._pages(
            self._lobby.ListRooms, lobby_pb2.ListRoomsRequest(state=state)
        ):
            for room in page.rooms:
                yield room

    async def room(self, room_id: str) -> Room:
        return (
            await self._call(self._lobby.GetRoom, lobby_pb2.GetRoomRequest(room_id=room_id))
        ).room

    async def join_room(self, room_id: str) -> Room:
        request = lobby_pb2.JoinRoomRequest(room_id=room_id)
        return (await self._call(self._lobby.JoinRoom, request)).room

    async def leave_room(self, room_id: str) -> Room:
        request = lobby_pb2.LeaveRoomRequest(room_id=room_id)
        return (await self._call(self._lobby.LeaveRoom, request)).room

    async def watch_room(self, room_id: str) -> AsyncGenerator[Room, None]:
        """The room now and after each change, until it is finished or closed."""
        request, version = lobby_pb2.WatchRoomRequest(room_id=room_id), 0
        messages = self._connection.follow(
            lambda: self._lobby.WatchRoom(request, metadata=self._connection.metadata())
        )
        async with aclosing(messages):
            async for message in messages:
                room = message.room
                if room.version != version:
                    version = room.version
                    yield room
                if room.state in (lobby_pb2.ROOM_STATE_FINISHED, lobby_pb2.ROOM_STATE_CLOSED):
                    return

    async def start_game(self, room_id: str, bots: Iterable[str] = ()) -> str:
        """As the host, start with whoever is in the room, and these bots. Returns the game's id."""
        request = lobby_pb2.StartGameRequest(room_id=room_id, bots=bots)
        return (await self._call(self._lobby.StartGame, request)).room.game_id

    async def wait_for_game(self, room_id: str) -> str:
        """Returns the game's id once it starts. If you are the host, starts it when it is full."""
        async with aclosing(self.watch_room(room_id)) as changes:
            async for room in changes:
                if room.game_id:
                    return room.game_id
                if room.host_id == self.player.id and len(room.members) == room.seats:
                    return await self.start_game(room_id)
        raise WhistError.of(Reason.ROOM_NOT_OPEN, "the room closed without a game")

    async def live_games(self) -> AsyncIterator[table_pb2.Update]:
        """Your unfinished games as you see them now, newest first."""
        async for page in self._pages(self._table.ListLiveGames, table_pb2.ListLiveGamesRequest()):
            for game in page.games:
                yield game

    def sit(self, game_id: str) -> Game:
        """Take your seat, at any point in the game and from any device."""
        return Game(GameStream(self._connection, game_id, to_play=True), to_play=True)

    def watch(self, game_id: str) -> Game:
        """Follow a game without playing."""
        return Game(GameStream(self._connection, game_id, to_play=False), to_play=False)

    async def replay(self, game_id: str) -> ledger_pb2.GetReplayResponse:
        return await self._call(
            self._ledger.GetReplay, ledger_pb2.GetReplayRequest(game_id=game_id)
        )

    async def finished_games(self, player_id: str = "") -> AsyncIterator[ledger_pb2.GameSummary]:
        """A player's games, latest first; your own if you name nobody."""
        request = ledger_pb2.ListGamesRequest(player_id=player_id)
        async for page in self._pages(self._ledger.ListGames, request):
            for game in page.games:
                yield game

    async def stats(self, player_id: str = "") -> ledger_pb2.PlayerStats:
        request = ledger_pb2.GetPlayerStatsRequest(player_id=player_id)
        return (await self._call(self._ledger.GetPlayerStats, request)).stats

    async def _pages(self, method: Any, request: Any) -> AsyncIterator[Any]:
        while True:
            yield (page := await self._call(method, request))
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token
