"""A room's game: opening it at the table exactly once, and learning of its end."""

import uuid
from contextlib import suppress
from typing import Final

import nats.errors
from asyncpg import Record

from whist.v1.events_pb2 import GameSetup, Seat
from whist.v1.news_pb2 import GameNews
from whist_lobby.changes import Changes
from whist_lobby.room import SQL, Room, lock_room, read_room
from whist_lobby.table_link import TableLink
from whist_protocol.errors import Reason, WhistError
from whist_rules import MIN_SEATS
from whist_service.bus import GAME_ENDED, Bus
from whist_service.clock import Clock, to_datetime
from whist_service.database import Database

RETRY_OPEN_MS: Final = 2_000
ASK_IF_ENDED_MS: Final = 60_000
_BATCH: Final = 200


class RoomGames:
    def __init__(
        self, database: Database, changes: Changes, table: TableLink, clock: Clock
    ) -> None:
        self._database = database
        self._changes = changes
        self._table = table
        self._clock = clock

    async def start(self, room_id: str, player_id: str, bots: list[str]) -> Room:
        """The game's id and seats are committed first, so anyone can safely repeat the opening."""
        async with self._database.transaction() as connection:
            room = await lock_room(connection, room_id)
            if player_id != room.host_id:
                raise WhistError.of(Reason.NOT_HOST, "only the host may start the game")
            if room.game_id is None:
                room.check_open()
                await connection.execute(
                    SQL["mark_starting"],
                    room_id,
                    uuid.uuid4(),
                    _setup_for(room, bots).SerializeToString(),
                    to_datetime(self._clock() + RETRY_OPEN_MS),
                )
        return await self._open(room_id)

    async def retry_openings(self) -> None:
        for room_id, _ in await self._claim_overdue("starting", RETRY_OPEN_MS):
            await self._open(room_id)

    async def ask_about_quiet_games(self) -> None:
        while rooms := await self._claim_overdue("playing", ASK_IF_ENDED_MS):
            await self._finish(await self._table.ended_games([game_id for _, game_id in rooms]))

    async def consume_results(self, bus: Bus) -> None:
        """Runs until NATS fails. The consumer is durable, and shared by the lobby's replicas."""
        await bus.connected()
        async with bus.jetstream() as jetstream:
            results = await jetstream.pull_subscribe(
                bus.subject(GAME_ENDED), durable="lobby", stream=bus.news_stream
            )
            try:
                while True:
                    try:
                        (message,) = await results.fetch(1, timeout=5)
                    except TimeoutError:
                        await results.consumer_info()  # Quiet, or has NATS lost the consumer?
                        continue
                    await self._finish([GameNews.FromString(message.data).game_id])
                    await message.ack()
            finally:
                with suppress(nats.errors.Error):
                    await results.unsubscribe()

    async def _open(self, room_id: str) -> Room:
        async with self._database.connection() as connection:
            room = await read_room(connection, room_id)
        if room.game_id is None or room.state != "starting":
            return room
        await self._table.open_game(room.game_id, room.setup)
        async with self._database.connection() as connection:
            check_at = to_datetime(self._clock() + ASK_IF_ENDED_MS)
            await connection.execute(SQL["mark_playing"], room_id, check_at)
            room = await read_room(connection, room_id)
        await self._changes.announce(room_id)
        return room

    async def _finish(self, game_ids: list[str]) -> None:
        for (room_id,) in await self._database.fetch(SQL["mark_finished"], game_ids):
            await self._changes.announce(room_id)

    async def _claim_overdue(self, state: str, again_in_ms: int) -> list[Record]:
        now, again = to_datetime(self._clock()), to_datetime(self._clock() + again_in_ms)
        return await self._database.fetch(SQL["claim_overdue"], state, now, again, _BATCH)


def _setup_for(room: Room, bots: list[str]) -> GameSetup:
    people = [Seat(player_id=player) for player in room.player_ids]
    seats = [*people, *(Seat(bot=bot) for bot in bots)][: room.seats]
    if len(seats) < MIN_SEATS:
        message = f"a game needs at least {MIN_SEATS} players; wait for another, or ask for a bot"
        raise WhistError.of(Reason.TOO_FEW_PLAYERS, message)
    setup = GameSetup(seats=seats, rated=seats == people)
    setup.MergeFrom(room.setup)
    return setup
