"""Rooms in Postgres. Every change is made under the room's row lock, so replicas act as one."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from typing import Any, Final

from asyncpg import Record

from whist.v1.events_pb2 import VISIBILITY_PRIVATE, GameSetup
from whist_lobby.changes import Changes
from whist_lobby.rooms.codes import new_code
from whist_lobby.rooms.room import Member, Room, room_not_found
from whist_service.clock import Clock, to_datetime
from whist_service.database import Connection, Database, load_queries
from whist_service.inputs import check_id
from whist_service.paging import FIRST, Page
from whist_service.settings import Settings
from whist_service.tokens import Caller

SQL: Final = load_queries("whist_lobby", "sql/rooms.sql")
RETRY_OPENING: Final = timedelta(seconds=2)
ASK_IF_ENDED: Final = timedelta(minutes=1)
KEEP_WHEN_OVER: Final = timedelta(days=1)
LONGEST_PUBLIC_ABSENCE: Final = timedelta(days=1)
MAX_HISTORY: Final = 500


class RoomStore:
    def __init__(
        self, database: Database, changes: Changes, settings: Settings, clock: Clock
    ) -> None:
        self.database = database
        self.changes = changes
        self._settings = settings
        self._clock = clock

    def now(self) -> datetime:
        return to_datetime(self._clock())

    async def get(self, room_id: str) -> Room:
        return await read_room(self.database, room_id)

    async def listed(self, state: str, page: Page) -> tuple[list[Room], str]:
        return await self._page(page, SQL["listed"], state)

    async def current_of(self, player_id: str, page: Page) -> tuple[list[Room], str]:
        return await self._page(page, SQL["of_player"], player_id, False)

    async def history_of(self, player_id: str) -> list[Room]:
        page = Page("history", MAX_HISTORY, FIRST)
        return (await self._page(page, SQL["of_player"], player_id, True))[0]

    async def add(self, connection: Connection, room: Room, request_id: str | None = None) -> None:
        while True:
            room.code = new_code() if room.setup.visibility == VISIBILITY_PRIVATE else None
            fixed = (room.id, room.name, room.seats, room.code, self._seat_hold(room))
            origin = (room.created_by, request_id, room.created_at, room.unrated)
            if await connection.fetchval(SQL["add"], *fixed, *origin):
                return await self._save(connection, room)

    @asynccontextmanager
    async def editing(self, room_id: str) -> AsyncIterator[Room]:
        """A transaction of its own, and then word to the room's watchers."""
        async with (
            self.database.transaction() as connection,
            self.editing_in(connection, room_id) as room,
        ):
            version = room.version
            yield room
        if room.version != version:
            await self.changes.announce(room_id)

    @asynccontextmanager
    async def editing_as_host(self, room_id: str, caller: Caller) -> AsyncIterator[Room]:
        async with self.editing(check_id(room_id, "room_id")) as room:
            room.check_visible_to(caller)
            room.check_host(caller.id)
            yield room

    @asynccontextmanager
    async def editing_in(self, connection: Connection, room_id: str) -> AsyncIterator[Room]:
        """Locks the room, and saves it afterwards if it has changed."""
        room = _only_room(await connection.fetch(SQL["locked_room"], room_id))
        before = _changeable_parts(room)
        yield room
        if _changeable_parts(room) != before:
            await self._save(connection, room)

    async def mark_playing(self, room_id: str) -> bool:
        """False if the room is past starting."""
        due_at = self.now() + ASK_IF_ENDED
        if changed := await self.database.fetch(SQL["mark_playing"], room_id, due_at):
            await self.changes.announce(room_id)
        return bool(changed)

    async def mark_finished(self, game_ids: list[str]) -> list[Record]:
        """The id and the game of each room that was not finished already."""
        due_at = self.now() + KEEP_WHEN_OVER
        finished = await self.database.fetch(SQL["mark_finished"], game_ids, due_at)
        for room_id, _ in finished:
            await self.changes.announce(room_id)
        return finished

    async def hold_seats(self, present: Collection[tuple[str, str]]) -> None:
        """Each is a room's id and a player's. Those who have no seat there are ignored."""
        if present:
            await self.database.fetch(SQL["hold_seats"], *zip(*present, strict=True), self.now())

    async def note_change_of(self, connection: Connection, player_id: str) -> None:
        await connection.execute(SQL["note_change_of"], player_id, False)

    async def unseat_everywhere(self, connection: Connection, player_id: str) -> None:
        """From open rooms. Their watchers learn of it by polling."""
        for (room_id,) in await connection.fetch(SQL["open_rooms_of"], player_id):
            async with self.editing_in(connection, room_id) as room:
                if room.state == "open":
                    room.unseat(player_id)

    async def erase(self, connection: Connection, player_id: str) -> None:
        """Ready a player's rooms for the deletion of their account."""
        await connection.execute(SQL["note_change_of"], player_id, True)
        await self.unseat_everywhere(connection, player_id)
        await connection.execute(SQL["erase_names_by"], player_id)

    async def shut_down(self, connection: Connection, room_id: str) -> None:
        async with self.editing_in(connection, room_id) as room:
            room.chat_disabled = True
            if room.state == "open":
                room.state = "closed"
        await connection.execute(SQL["erase_words_in"], room_id)

    async def _page(self, page: Page, query: str, *arguments: object) -> tuple[list[Room], str]:
        found = await self.database.fetch(query, *arguments, page.below, page.rows_to_fetch)
        rows, next_token = page.split(found, "number")
        return list(map(_room_from, rows)), next_token

    async def _save(self, connection: Connection, room: Room) -> None:
        room.version += 1
        held_until = self.now() + self._seat_hold(room)
        holds = [member.held_until or held_until for member in room.members]
        parts = _changeable_parts(room)
        await connection.execute(
            SQL["save"], room.id, *parts, holds, room.version, self.next_due(room)
        )

    def next_due(self, room: Room) -> datetime:
        """When the room will need attention, if nothing happens in it after this moment."""
        match room.state:
            case "open":
                wait = _at_least_a_turn(room, self._settings.room_idle_timeout_s)
            case "starting":
                wait = RETRY_OPENING
            case "playing":
                wait = ASK_IF_ENDED
            case "finished" | "closed":
                wait = KEEP_WHEN_OVER
        return self.now() + wait

    def _seat_hold(self, room: Room) -> timedelta:
        return _at_least_a_turn(room, self._settings.seat_timeout_s)


def _at_least_a_turn(room: Room, seconds: int) -> timedelta:
    """People who play by post need not stay connected while their room fills."""
    turn = room.setup.turn_timeout.ToTimedelta()
    if room.setup.visibility != VISIBILITY_PRIVATE:
        turn = min(turn, LONGEST_PUBLIC_ABSENCE)
    return max(timedelta(seconds=seconds), turn)


async def read_room(connection: Connection | Database, room_id: str) -> Room:
    return _only_room(await connection.fetch(SQL["room"], room_id))


def _changeable_parts(room: Room) -> tuple[object, ...]:
    """Compared to tell whether a room has changed, and then saved: `save`'s $2 to $11."""
    return (
        room.state,
        room.host_id,
        room.setup.SerializeToString(),
        room.chat_disabled,
        list(room.kicked),
        room.game_id,
        room.rematch_id,
        [member.id for member in room.members],
        [member.bot for member in room.members],
        [member.ready for member in room.members],
    )


def _only_room(rows: list[Record]) -> Room:
    if not rows:
        raise room_not_found()
    return _room_from(rows[0])


def _room_from(row: Record) -> Room:
    fields: dict[str, Any] = dict(row)
    del fields["number"], fields["key"]
    fields["setup"] = GameSetup.FromString(row["setup"])
    fields["members"] = [Member(*member) for member in row["members"]]
    return Room(**fields)
