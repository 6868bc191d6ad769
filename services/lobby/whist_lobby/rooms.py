"""Making, finding, joining and leaving rooms."""

import uuid

from whist.v1.events_pb2 import GameSetup
from whist_lobby.changes import Changes
from whist_lobby.room import SQL, Room, lock_room, read_room, read_rooms
from whist_protocol.errors import Reason, WhistError
from whist_service.clock import Clock, to_datetime
from whist_service.database import Connection, Database
from whist_service.paging import Page


class Rooms:
    def __init__(self, database: Database, changes: Changes, clock: Clock, max_hosted: int) -> None:
        self._database = database
        self._changes = changes
        self._clock = clock
        self._max_hosted = max_hosted

    async def get(self, room_id: str) -> Room:
        async with self._database.connection() as connection:
            return await read_room(connection, room_id)

    async def list_in(self, state: str, page: Page) -> tuple[list[Room], str]:
        async with self._database.connection() as connection:
            found = await connection.fetch(
                SQL["rooms_in_state"], state, page.below, page.rows_to_fetch
            )
            rows, next_token = page.split(found, "number")
            rooms = await read_rooms(connection, [row["id"] for row in rows])
        return [room for room in rooms if room.state == state], next_token

    async def create(
        self, host_id: str, request_id: str | None, name: str, seats: int, setup: GameSetup
    ) -> Room:
        async with self._database.transaction() as connection:
            await _lock_player(connection, host_id)
            if made := await connection.fetchval(SQL["room_for_request"], host_id, request_id):
                room = await read_room(connection, made)
                asked = (name, seats, setup.rules, setup.turn_timeout)
                if (room.name, room.seats, room.setup.rules, room.setup.turn_timeout) != asked:
                    message = "that request id was already used for a different room"
                    raise WhistError.of(Reason.REQUEST_ID_REUSED, message)
                return room
            if await connection.fetchval(SQL["count_hosted"], host_id) >= self._max_hosted:
                message = f"you host {self._max_hosted} open rooms; start or leave one first"
                raise WhistError.of(Reason.TOO_MANY_ROOMS, message)
            room_id, now = str(uuid.uuid4()), to_datetime(self._clock())
            row = (room_id, name, host_id, seats, setup.SerializeToString(), request_id, now)
            await connection.execute(SQL["add_room"], *row)
            await connection.execute(SQL["add_member"], room_id, host_id)
            return await read_room(connection, room_id)

    async def join(self, room_id: str, player_id: str) -> Room:
        async with self._database.transaction() as connection:
            await _lock_player(connection, player_id)
            room = await lock_room(connection, room_id)
            if player_id in room.player_ids:
                return room
            room.check_open()
            if len(room.members) >= room.seats:
                raise WhistError.of(Reason.ROOM_FULL, f"all {room.seats} seats are taken")
            await connection.execute(SQL["add_member"], room_id, player_id)
            room = await read_room(connection, room_id)
        await self._changes.announce(room_id)
        return room

    async def leave(self, room_id: str, player_id: str) -> Room:
        async with self._database.transaction() as connection:
            room = await lock_room(connection, room_id)
            if player_id not in room.player_ids:
                return room
            room.check_open()
            others = [other for other in room.player_ids if other != player_id]
            host_id = others[0] if others and room.host_id == player_id else room.host_id
            state = "open" if others else "closed"
            await connection.execute(SQL["remove_member"], room_id, player_id, host_id, state)
            room = await read_room(connection, room_id)
        await self._changes.announce(room_id)
        return room


async def _lock_player(connection: Connection, player_id: str) -> None:
    if not await connection.fetchval(SQL["lock_player"], player_id):
        raise WhistError.of(Reason.TOKEN_INVALID, "that player is unknown; sign in again")
