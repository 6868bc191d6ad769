"""A room as it is stored, and as clients see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final, Literal

from whist.v1 import lobby_pb2 as pb
from whist.v1.accounts_pb2 import Player
from whist.v1.events_pb2 import GameSetup
from whist_protocol.errors import Reason, WhistError
from whist_service.database import Connection, load_queries

SQL: Final = load_queries("whist_lobby", "sql/rooms.sql")


@dataclass(frozen=True, slots=True)
class Room:
    id: str
    name: str
    state: Literal["open", "starting", "playing", "finished", "closed"]
    host_id: str
    seats: int
    setup: GameSetup
    game_id: str | None
    version: int
    created_at: datetime
    members: list[pb.Member]

    @property
    def player_ids(self) -> list[str]:
        return [member.player.id for member in self.members]

    def check_open(self) -> None:
        if self.state != "open":
            raise WhistError.of(Reason.ROOM_NOT_OPEN, f"the room is {self.state}")

    def to_proto(self) -> pb.Room:
        room = pb.Room(
            id=self.id,
            name=self.name,
            state=pb.RoomState.Value(f"ROOM_STATE_{self.state.upper()}"),
            host_id=self.host_id,
            seats=self.seats,
            members=self.members + [pb.Member(bot=s.bot) for s in self.setup.seats if s.bot],
            turn_timeout=self.setup.turn_timeout,
            rules=self.setup.rules,
            version=self.version,
        )
        room.create_time.FromDatetime(self.created_at)
        # While the room is starting, the table may not know the id yet.
        if self.game_id and self.state != "starting":
            room.game_id = self.game_id
        return room


async def read_rooms(connection: Connection, room_ids: Sequence[object]) -> list[Room]:
    rooms = []
    for row in await connection.fetch(SQL["rooms"], room_ids):
        members = [pb.Member(player=Player(id=id_, name=name)) for id_, name in row["members"]]
        fields: dict[str, Any] = dict(
            row, setup=GameSetup.FromString(row["setup"]), members=members
        )
        rooms.append(Room(**fields))
    return rooms


async def read_room(connection: Connection, room_id: str) -> Room:
    rooms = await read_rooms(connection, [room_id])
    if not rooms:
        raise WhistError.of(Reason.ROOM_NOT_FOUND, "no room has that id")
    return rooms[0]


async def lock_room(connection: Connection, room_id: str) -> Room:
    # Two statements, so that the read sees what the lock's last holder did.
    await connection.execute(SQL["lock_room"], room_id)
    return await read_room(connection, room_id)
