"""LobbyService."""

import uuid
from dataclasses import dataclass
from typing import Final

from whist.v1 import lobby_pb2 as pb
from whist.v1.events_pb2 import VISIBILITY_PUBLIC, GameSetup
from whist_lobby.changes import send_changes
from whist_lobby.rooms.codes import read_code
from whist_lobby.rooms.games import RoomGames
from whist_lobby.rooms.listings import Listings
from whist_lobby.rooms.room import DEFAULT_TURN_TIMEOUT, Member, Room, not_a_member
from whist_lobby.rooms.seating import Seating
from whist_lobby.rooms.store import RoomStore
from whist_protocol.cards import decode_rules, encode_rules
from whist_protocol.errors import Reason, WhistError
from whist_service.inputs import (
    check_bot,
    check_id,
    check_name,
    check_request_id,
    check_turn_timeout,
    check_visibility,
)
from whist_service.paging import Page
from whist_service.streams import Stream
from whist_service.tokens import Caller

MAX_ROOM_NAME_LENGTH: Final = 64
_LISTED_STATES: Final = {
    pb.ROOM_STATE_UNSPECIFIED: "open",
    pb.ROOM_STATE_OPEN: "open",
    pb.ROOM_STATE_PLAYING: "playing",
}


@dataclass
class LobbyApi:
    store: RoomStore
    seating: Seating
    games: RoomGames
    listings: Listings

    async def create_room(
        self, request: pb.CreateRoomRequest, caller: Caller
    ) -> pb.CreateRoomResponse:
        timeout = request.turn_timeout if request.HasField("turn_timeout") else DEFAULT_TURN_TIMEOUT
        setup = GameSetup(
            rules=encode_rules(decode_rules(request.rules, request.seats)),
            visibility=check_visibility(request.visibility or VISIBILITY_PUBLIC),
            turn_timeout=check_turn_timeout(timeout),
        )
        room = Room(request.seats, setup, caller.id, caller.id, self.store.now(), members=[])
        room.name = request.name and check_name(request.name, MAX_ROOM_NAME_LENGTH)
        room.chat_disabled, room.unrated = request.chat_disabled, request.unrated
        room = await self.seating.create(room, check_request_id(request.request_id), caller)
        return pb.CreateRoomResponse(room=room.to_proto())

    async def list_rooms(self, request: pb.ListRoomsRequest, _: Caller) -> pb.ListRoomsResponse:
        page = _listed_page(request)
        rooms, token = await self.store.listed(page.listing, page)
        return pb.ListRoomsResponse(rooms=map(Room.to_proto, rooms), next_page_token=token)

    async def watch_rooms(self, request: pb.WatchRoomsRequest, stream: Stream) -> None:
        await self.listings.send(stream, _listed_page(request))

    async def list_my_rooms(
        self, request: pb.ListMyRoomsRequest, caller: Caller
    ) -> pb.ListMyRoomsResponse:
        page = Page.parse("mine", request.page_size, request.page_token)
        rooms, token = await self.store.current_of(caller.id, page)
        return pb.ListMyRoomsResponse(rooms=map(Room.to_proto, rooms), next_page_token=token)

    async def get_room(self, request: pb.GetRoomRequest, caller: Caller) -> pb.GetRoomResponse:
        return pb.GetRoomResponse(room=(await self._visit(request.room_id, caller)).to_proto())

    async def watch_room(self, request: pb.WatchRoomRequest, stream: Stream) -> None:
        room_id = (await self._visit(request.room_id, stream.caller)).id

        async def read() -> pb.WatchRoomResponse:
            room = await self.store.get(room_id)
            if not room.is_visible_to(stream.caller):
                raise not_a_member()
            return pb.WatchRoomResponse(room=room.to_proto())

        def is_last(message: pb.WatchRoomResponse) -> bool:
            return message.room.state == pb.ROOM_STATE_CLOSED or bool(message.room.rematch_room_id)

        with self.store.changes.watch(room_id, stream.caller.id) as changed:
            await send_changes(stream, changed, read, is_last)

    async def join_room(self, request: pb.JoinRoomRequest, caller: Caller) -> pb.JoinRoomResponse:
        if has_code := request.HasField("code"):
            room_id = await self.seating.id_for_code(read_code(request.code), caller)
        else:
            room_id = check_id(request.room_id, "room_id")
        room = await self.seating.join(room_id, caller, request.ready, has_code)
        return pb.JoinRoomResponse(room=room.to_proto())

    async def leave_room(
        self, request: pb.LeaveRoomRequest, caller: Caller
    ) -> pb.LeaveRoomResponse:
        async with self.store.editing(check_id(request.room_id, "room_id")) as room:
            room.unseat(caller.id)
        return pb.LeaveRoomResponse()

    async def set_ready(self, request: pb.SetReadyRequest, caller: Caller) -> pb.SetReadyResponse:
        async with self.store.editing(check_id(request.room_id, "room_id")) as room:
            room.check_visible_to(caller)
            room.set_ready(caller.id, request.ready)
        return pb.SetReadyResponse(room=room.to_proto())

    async def kick_player(
        self, request: pb.KickPlayerRequest, caller: Caller
    ) -> pb.KickPlayerResponse:
        async with self.store.editing_as_host(request.room_id, caller) as room:
            room.kick(check_id(request.player_id, "player_id"))
        return pb.KickPlayerResponse(room=room.to_proto())

    async def add_bot(self, request: pb.AddBotRequest, caller: Caller) -> pb.AddBotResponse:
        # Derived, so that a host cannot choose an id that is some player's.
        member_id = uuid.uuid5(uuid.UUID(check_request_id(request.request_id)), "bot")
        async with self.store.editing_as_host(request.room_id, caller) as room:
            room.seat(Member(str(member_id), bot=check_bot(request.bot)))
        return pb.AddBotResponse(room=room.to_proto())

    async def remove_bot(
        self, request: pb.RemoveBotRequest, caller: Caller
    ) -> pb.RemoveBotResponse:
        async with self.store.editing_as_host(request.room_id, caller) as room:
            room.remove_bot(check_id(request.member_id, "member_id"))
        return pb.RemoveBotResponse(room=room.to_proto())

    async def start_game(
        self, request: pb.StartGameRequest, caller: Caller
    ) -> pb.StartGameResponse:
        async with self.store.editing_as_host(request.room_id, caller) as room:
            room.start(map(check_bot, request.bots))
        return pb.StartGameResponse(room=(await self.games.open(room)).to_proto())

    async def rematch(self, request: pb.RematchRequest, caller: Caller) -> pb.RematchResponse:
        room = await self._visit(request.room_id, caller)
        room.check_member(caller.id)
        await self.games.up_to_date(room)
        return pb.RematchResponse(room=(await self.seating.rematch(room.id, caller)).to_proto())

    async def _visit(self, room_id: str, caller: Caller) -> Room:
        """Read a room. For a member, that is a sign of life."""
        room = await self.store.get(check_id(room_id, "room_id"))
        room.check_visible_to(caller)
        if room.state == "open" and room.has(caller.id):
            await self.store.hold_seats([(room.id, caller.id)])
        return room


def _listed_page(request: pb.ListRoomsRequest | pb.WatchRoomsRequest) -> Page:
    if request.state not in _LISTED_STATES:
        raise WhistError.of(Reason.INVALID_ENUM, "only open and playing rooms are listed")
    return Page.parse(_LISTED_STATES[request.state], request.page_size, request.page_token)
