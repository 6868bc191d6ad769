"""Turns waiting tickets into rooms. A ticket and its room are committed together."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from random import SystemRandom
from typing import Final

from whist.v1.events_pb2 import VISIBILITY_PUBLIC, GameSetup
from whist_lobby.changes import Changes
from whist_lobby.matching.grouping import Waiting, form_tables
from whist_lobby.matching.queue import SQL
from whist_lobby.rooms.games import RoomGames
from whist_lobby.rooms.room import DEFAULT_TURN_TIMEOUT, Member, Room
from whist_lobby.rooms.store import RoomStore
from whist_lobby.uptime import Uptime
from whist_protocol.cards import encode_rules
from whist_rules import HouseRules
from whist_service.database import Connection

EVERY_S: Final = 0.5
UNWATCHED_LIFETIME: Final = timedelta(seconds=30)
FILLING_BOT: Final = "normal"
MAX_TICKETS_PER_ROUND: Final = 1_000
MAX_TABLES_PER_ROUND: Final = 50


@dataclass
class Matcher:
    rooms: RoomStore
    games: RoomGames
    changes: Changes
    bots_after_s: int

    def __post_init__(self) -> None:
        self._uptime = Uptime(self.rooms.now)

    async def run_once(self) -> None:
        database, now = self.rooms.database, self.rooms.now()
        with self._uptime.during_a_chore() as may_judge:
            if watching := [player_id for player_id, _ in self.changes.watched()]:
                await database.fetch(SQL["hold"], watching, now)
            if (sizes := await database.fetch(SQL["sizes_wanted"])) and may_judge:
                await database.fetch(SQL["cancel_unwatched"], now, now - UNWATCHED_LIFETIME)
        made = [room for (seats,) in sizes for room in await self._match(seats, now)]
        await self.games.open_all(room.id for room in made)
        for room in made:
            for person in room.people:
                await self.changes.announce(person.id)

    async def _match(self, seats: int, now: datetime) -> list[Room]:
        async with self.rooms.database.transaction() as connection:
            if not await connection.fetchval(SQL["take_turn"]):
                return []
            rows = await connection.fetch(
                SQL["waiting"], seats, now - UNWATCHED_LIFETIME, MAX_TICKETS_PER_ROUND
            )
            queue = [
                Waiting(rating, player_id, max((now - since).total_seconds(), 0), allows_bots)
                for player_id, rating, allows_bots, since in rows
            ]
            tables = islice(form_tables(queue, seats, self.bots_after_s), MAX_TABLES_PER_ROUND)
            return [await self._seat(connection, table, seats, now) for table in tables]

    async def _seat(
        self, connection: Connection, table: list[Waiting], seats: int, now: datetime
    ) -> Room:
        player_ids = [each.player_id for each in table]
        SystemRandom().shuffle(player_ids)
        setup = GameSetup(
            rules=encode_rules(HouseRules()),
            visibility=VISIBILITY_PUBLIC,
            turn_timeout=DEFAULT_TURN_TIMEOUT,
        )
        members = [Member(player_id, ready=True) for player_id in player_ids]
        room = Room(seats, setup, player_ids[0], player_ids[0], now, members, name="Quick match")
        room.start([FILLING_BOT] * seats)
        await self.rooms.add(connection, room)
        await connection.execute(SQL["match"], player_ids, room.id, now)
        return room
