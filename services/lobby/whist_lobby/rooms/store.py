"""Rooms in Postgres. Every change is made under the room's row lock, so replicas act as one."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import fields
from datetime import datetime, timedelta
from typing import Final

from asyncpg import Record

from whist.v1.events_pb2 import VISIBILITY_PRIVATE, GameSetup
from whist_lobby.infrastructure.environment import Environment
from whist_lobby.rooms.codes import new_code
from whist_lobby.rooms.room import Member, Room, room_not_found
from whist_service.access.tokens import Caller
from whist_service.calls.paging import Page
from whist_service.postgres.database import Connection
from whist_service.postgres.queries import Fetches, queries_beside

SQL: Final = queries_beside(__file__)
CHECK_AFTER: Final = {
    "starting": timedelta(seconds=2),  # To call the table again.
    "playing": timedelta(minutes=1),  # To ask the table whether the game is over.
    "finished": timedelta(days=1),  # To forget the room.
    "closed": timedelta(days=1),
}
LONGEST_PUBLIC_ABSENCE: Final = timedelta(days=1)


async def read_room(database: Fetches, room_id: str) -> Room:
    return _room_from(await SQL.room(database, id=room_id))


async def read_rooms(database: Fetches, ids: list[str]) -> dict[str, Room]:
    if len(unique := set(ids)) == 1:  # Postgres plans the query for several afresh each time.
        rows = [await SQL.room(database, id=ids[0])]
    else:
        rows = await SQL.rooms(database, ids=list(unique)) if unique else []
    return {row["id"]: _room_from(row) for row in rows if row}


async def game_of_room(database: Fetches, room_id: str) -> str:
    if not (game_id := await SQL.game_of(database, id=room_id)):
        raise room_not_found()
    return str(game_id)


async def room_of_game(database: Fetches, game_id: str) -> str | None:
    """None once the room is forgotten."""
    room_id: str | None = await SQL.id_for_game(database, game=game_id)
    return room_id


async def all_rooms(
    database: Fetches, page: Page, state: str | None, player_id: str
) -> tuple[list[Room], str]:
    query = SQL.all_of_player if player_id else SQL.all
    found = await query(database, page=page, state=state, player=player_id)
    rows, token = page.split(found, "number")
    return list(map(_room_from, rows)), token


async def public_rooms(database: Fetches, page: Page) -> tuple[list[Room], str]:
    """The page's `listing` is the state of the rooms that it lists."""
    rows, token = page.split(await SQL.listed(database, page=page), "number")
    return list(map(_room_from, rows)), token


async def rooms_of(
    database: Fetches, player_id: str, page: Page, past_too: bool = False
) -> tuple[list[Room], str]:
    found = await SQL.of_player(database, player=player_id, past_too=past_too, page=page)
    rows, token = page.split(found, "number")
    return list(map(_room_from, rows)), token


async def unused_code(database: Fetches) -> str:
    while await SQL.id_for_code(database, code=(code := new_code())):
        pass
    return code


async def add_room(
    env: Environment, connection: Connection, room: Room, request_id: str | None = None
) -> None:
    hold = _at_least_a_turn(room, env.settings.seat_timeout_s)
    while True:
        room.code = new_code() if room.setup.visibility == VISIBILITY_PRIVATE else None
        if await SQL.add(connection, room=room, seat_hold=hold, request_id=request_id):
            return await _save(env, connection, room)


async def add_started_rooms(
    env: Environment, connection: Connection, rooms: Sequence[Room], opener: str
) -> None:
    """In two statements, however many there are."""
    for room in rooms:
        room.version, room.due_at = 1, next_due(env, room)
        if room.setup.visibility == VISIBILITY_PRIVATE:
            room.code = await unused_code(connection)
    await SQL.add_started(connection, rooms=[_started_row(env, it) for it in rooms], opener=opener)
    members = [
        (room.id, member.id, place, member.bot, member.ready, member.pledge or None)
        for room in rooms
        for place, member in enumerate(room.members, 1)
    ]
    await SQL.add_members(connection, members=members)


@asynccontextmanager
async def editing(
    env: Environment, room_id: str, host: Caller | None = None
) -> AsyncIterator[Room]:
    """A transaction of its own, and then word to the room's watchers. Some edits need the host."""
    async with env.database.transaction() as db, editing_in(env, db, room_id) as room:
        if host:
            room.check_host(host)
        version = room.version
        yield room
    if room.version != version:
        await env.room_changes.announce(room_id)


@asynccontextmanager
async def editing_in(env: Environment, connection: Connection, room_id: str) -> AsyncIterator[Room]:
    """Locks the room, and saves it afterwards if it has changed."""
    room = _room_from(await SQL.locked_room(connection, id=room_id))
    before = _changeable_parts(room)
    yield room
    if _changeable_parts(room) != before:
        await _save(env, connection, room)
    else:
        await _save_pledges(connection, room)


async def pledges_in(database: Fetches, room_id: str) -> dict[str, bytes]:
    return dict(await SQL.pledges(database, room=room_id))


def next_due(env: Environment, room: Room) -> datetime:
    """When the room will need attention, if nothing happens in it after this moment."""
    idle_for = _at_least_a_turn(room, env.settings.room_idle_timeout_s)
    return env.now() + CHECK_AFTER.get(room.state, idle_for)


async def _save(env: Environment, connection: Connection, room: Room) -> None:
    room.version, room.due_at = room.version + 1, next_due(env, room)
    held_until = env.now() + _at_least_a_turn(room, env.settings.seat_timeout_s)
    holds = [member.held_until or held_until for member in room.members]
    pledges = [member.pledge for member in room.members]
    await SQL.save(connection, room=room, holds=holds, pledges=pledges, **_changeable_parts(room))


async def _save_pledges(connection: Connection, room: Room) -> None:
    """Apart from the room, whose watchers need not hear of them."""
    if new := {member.id: member.pledge for member in room.members if member.pledge}:
        await SQL.pledge(connection, room=room.id, ids=list(new), pledges=list(new.values()))


def _at_least_a_turn(room: Room, seconds: int) -> timedelta:
    """People who play by post need not stay connected while their room fills."""
    turn = room.setup.turn_timeout.ToTimedelta()
    if room.setup.visibility != VISIBILITY_PRIVATE:
        turn = min(turn, LONGEST_PUBLIC_ABSENCE)
    return max(timedelta(seconds=seconds), turn)


def _started_row(env: Environment, room: Room) -> dict[str, object]:
    names = "id name seats code host_id created_by created_at unrated tournament game_id due_at"
    return {name: getattr(room, name) for name in names.split()} | {
        "seat_hold": _at_least_a_turn(room, env.settings.seat_timeout_s),
        "setup": room.setup.SerializeToString(),
    }


def _changeable_parts(room: Room) -> dict[str, object]:
    return {
        "state": room.state,
        "host": room.host_id,
        "setup": room.setup.SerializeToString(),
        "code": room.code,
        "no_chat": room.chat_disabled,
        "chat_closed": room.chat_closed,
        "if_unrated": list(room.ready_if_unrated),
        "kicked": list(room.kicked),
        "out": list(room.sitting_out),
        "game": room.game_id,
        "rematch": room.rematch_id,
        "ids": [member.id for member in room.members],
        "bots": [member.bot for member in room.members],
        "ready": [member.ready for member in room.members],
    }


def _room_from(row: Record | None) -> Room:
    if row is None:
        raise room_not_found()
    room = Room(*(row[each.name] for each in fields(Room)))
    room.setup = GameSetup.FromString(row["setup"])
    room.members = [Member(*member) for member in row["members"]]
    return room
