"""What those in a room do, and its host for them."""

import uuid
from collections.abc import Iterable
from random import SystemRandom

from whist_lobby.infrastructure.environment import Environment
from whist_lobby.rooms.games import open_game
from whist_lobby.rooms.room import Answer, Member, Room
from whist_lobby.rooms.store import SQL, editing, editing_in, read_room, read_rooms, unused_code
from whist_lobby.rooms.upkeep import hold_seats
from whist_protocol.errors import Reason, WhistError
from whist_service.access.tokens import Caller
from whist_service.postgres.database import Connection


async def visit_room(env: Environment, room_id: str, caller: Caller) -> Room:
    """Read a room. For a member, that is a sign of life."""
    room = await read_room(env.database, room_id)
    room.check_visible_to(caller)
    if room.state == "open" and room.has(caller.id):
        await hold_seats(env, [(room.id, caller.id)])
    return room


async def leave_room(env: Environment, room_id: str, caller: Caller) -> None:
    async with editing(env, room_id) as room:
        if room.state != "closed":  # As a rematch may be, just as they turn it down.
            room.unseat(caller.id)


async def leave_open_rooms(env: Environment, connection: Connection, player_ids: list[str]) -> None:
    """Their watchers learn of it by polling."""
    for room_id, player_id in await SQL.open_seats_of(connection, players=player_ids):
        async with editing_in(env, connection, room_id) as room:
            if room.state == "open":
                room.unseat(player_id)


async def note_new_name(connection: Connection, player_id: str) -> None:
    await SQL.note_change_of(connection, players=[player_id], past_too=False)


async def erase_from_rooms(env: Environment, connection: Connection, player_ids: list[str]) -> None:
    await SQL.note_change_of(connection, players=player_ids, past_too=True)
    await leave_open_rooms(env, connection, player_ids)
    await SQL.erase_names_by(connection, players=player_ids)


async def shut_down_room(env: Environment, connection: Connection, room_id: str) -> None:
    """Its rematches too, which have its name and a copy of its chat."""
    async with editing_in(env, connection, room_id) as room:
        room.chat_disabled = room.chat_closed = True
        room.state = "closed" if room.state == "open" else room.state
    await SQL.erase_words_in(connection, id=room_id)
    if room.rematch_id and await read_rooms(connection, [room.rematch_id]):
        await shut_down_room(env, connection, room.rematch_id)


async def set_ready(env: Environment, room_id: str, caller: Caller, answer: Answer) -> Room:
    async with editing(env, room_id) as room:
        room.check_member(caller)
        room.set_ready(caller.id, answer.ready, answer.saw_it_unrated)
        room.pledge(caller.id, answer.pledge)
    return room


async def kick_player(
    env: Environment, room_id: str, host: Caller, player_id: str, change_code: bool
) -> Room:
    code = await unused_code(env.database) if change_code else None
    async with editing(env, room_id, host) as room:
        if code and room.code and player_id not in room.kicked:
            room.code = code
        room.kick(player_id)
    return room


async def change_room_code(env: Environment, room_id: str, host: Caller, old_code: str) -> Room:
    code = await unused_code(env.database)
    async with editing(env, room_id, host) as room:
        if not room.code:
            raise WhistError.of(Reason.INVALID_VALUE, "a public room has no code")
        if old_code in ("", room.code):
            room.code = code
    return room


async def add_bot(env: Environment, room_id: str, host: Caller, bot: str, request_id: str) -> Room:
    async with editing(env, room_id, host) as room:
        # Derived, so that a host cannot choose an id that is some player's.
        room.seat(Member(str(uuid.uuid5(uuid.UUID(request_id), "bot")), bot=bot))
    return room


async def remove_bot(env: Environment, room_id: str, host: Caller, member_id: str) -> Room:
    async with editing(env, room_id, host) as room:
        room.remove_bot(member_id)
    return room


async def start_game(
    env: Environment,
    room_id: str,
    caller: Caller,
    bots: Iterable[str],
    without_unready: bool,
    draw_for_seats: bool,
    pledge: bytes,
) -> Room:
    if room_id in env.openings:  # A repeat. A long line brings many, so they take no lock.
        (room := await read_room(env.database, room_id)).check_may_start(caller)
        return await open_game(env, room)
    async with editing(env, room_id) as room:
        room.check_may_start(caller)
        room.pledge(caller.id, pledge)
        room.start(bots, without_unready, SystemRandom() if draw_for_seats else None)
    return await open_game(env, room)
