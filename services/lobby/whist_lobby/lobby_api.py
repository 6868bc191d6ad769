"""LobbyService."""

import asyncio
from contextlib import suppress
from typing import Final

from google.protobuf.duration_pb2 import Duration

from whist.v1 import lobby_pb2 as pb
from whist.v1.events_pb2 import VISIBILITY_PUBLIC, GameSetup
from whist_lobby.changes import Changes
from whist_lobby.room_games import RoomGames
from whist_lobby.rooms import Rooms
from whist_protocol.cards import decode_rules, encode_rules
from whist_protocol.errors import Reason, WhistError
from whist_service.inputs import check_bot, check_id, check_name, check_turn_timeout
from whist_service.paging import Page
from whist_service.streams import HEARTBEAT_S, Stream
from whist_service.tokens import Caller

MAX_ROOM_NAME_LENGTH: Final = 64
DEFAULT_TURN_TIMEOUT: Final = Duration(seconds=30)
_LISTED_STATES: Final = {
    pb.ROOM_STATE_UNSPECIFIED: "open",
    pb.ROOM_STATE_OPEN: "open",
    pb.ROOM_STATE_PLAYING: "playing",
}


class LobbyApi:
    def __init__(self, rooms: Rooms, games: RoomGames, changes: Changes) -> None:
        self._rooms = rooms
        self._games = games
        self._changes = changes

    async def create_room(
        self, request: pb.CreateRoomRequest, caller: Caller
    ) -> pb.CreateRoomResponse:
        request_id = check_id(request.request_id, "request_id") if request.request_id else None
        name = request.name and check_name(request.name, MAX_ROOM_NAME_LENGTH)
        rules = decode_rules(request.rules, request.seats)
        timeout = request.turn_timeout if request.HasField("turn_timeout") else DEFAULT_TURN_TIMEOUT
        setup = GameSetup(
            rules=encode_rules(rules),
            visibility=VISIBILITY_PUBLIC,
            turn_timeout=check_turn_timeout(timeout),
        )
        room = await self._rooms.create(caller.id, request_id, name, request.seats, setup)
        return pb.CreateRoomResponse(room=room.to_proto())

    async def list_rooms(self, request: pb.ListRoomsRequest, _: Caller) -> pb.ListRoomsResponse:
        state = _LISTED_STATES.get(request.state)
        if state is None:
            raise WhistError.of(Reason.INVALID_ENUM, "only open and playing rooms are listed")
        page = Page.parse(state, request.page_size, request.page_token)
        rooms, token = await self._rooms.list_in(state, page)
        return pb.ListRoomsResponse(
            rooms=[room.to_proto() for room in rooms], next_page_token=token
        )

    async def get_room(self, request: pb.GetRoomRequest, _: Caller) -> pb.GetRoomResponse:
        room = await self._rooms.get(check_id(request.room_id, "room_id"))
        return pb.GetRoomResponse(room=room.to_proto())

    async def watch_room(self, request: pb.WatchRoomRequest, stream: Stream) -> None:
        room_id = check_id(request.room_id, "room_id")
        with self._changes.watch(room_id) as watcher:
            room = await self._rooms.get(room_id)
            while True:
                watcher.version = room.version
                await stream.send(pb.WatchRoomResponse(room=room.to_proto()))
                if room.state in ("finished", "closed"):
                    return
                with suppress(TimeoutError):  # Then the same room is sent again, as a heartbeat.
                    await asyncio.wait_for(watcher.changed.wait(), HEARTBEAT_S)
                if watcher.changed.is_set():
                    watcher.changed.clear()
                    room = await self._rooms.get(room_id)

    async def join_room(self, request: pb.JoinRoomRequest, caller: Caller) -> pb.JoinRoomResponse:
        room = await self._rooms.join(check_id(request.room_id, "room_id"), caller.id)
        return pb.JoinRoomResponse(room=room.to_proto())

    async def leave_room(
        self, request: pb.LeaveRoomRequest, caller: Caller
    ) -> pb.LeaveRoomResponse:
        room = await self._rooms.leave(check_id(request.room_id, "room_id"), caller.id)
        return pb.LeaveRoomResponse(room=room.to_proto())

    async def start_game(
        self, request: pb.StartGameRequest, caller: Caller
    ) -> pb.StartGameResponse:
        bots = [check_bot(bot) for bot in request.bots]
        room = await self._games.start(check_id(request.room_id, "room_id"), caller.id, bots)
        return pb.StartGameResponse(room=room.to_proto())
