"""LobbyService."""

import asyncio
from contextlib import suppress
from typing import Final

from whist.v1 import lobby_pb2 as pb
from whist.v1.events_pb2 import VISIBILITY_PUBLIC, GameSetup
from whist_lobby.changes import Changes
from whist_lobby.room_games import RoomGames
from whist_lobby.rooms import Rooms
from whist_protocol.cards import decode_rules, encode_rules
from whist_service.inputs import check_id, check_name
from whist_service.paging import Page
from whist_service.streams import HEARTBEAT_S, Stream
from whist_service.tokens import Caller

MAX_ROOM_NAME_LENGTH: Final = 64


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
        setup = GameSetup(rules=encode_rules(rules), visibility=VISIBILITY_PUBLIC)
        room = await self._rooms.create(caller.id, request_id, name, request.seats, setup)
        return pb.CreateRoomResponse(room=room.to_proto())

    async def list_rooms(self, request: pb.ListRoomsRequest, _: Caller) -> pb.ListRoomsResponse:
        page = Page.parse("rooms", request.page_size, request.page_token)
        rooms, token = await self._rooms.list_open(page)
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
        room = await self._games.start(check_id(request.room_id, "room_id"), caller.id)
        return pb.StartGameResponse(room=room.to_proto())
