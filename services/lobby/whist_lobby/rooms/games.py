"""A room's game: opening it at the table exactly once, and learning of its end."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Final

import nats.errors
import structlog
from asyncpg import Record
from structlog.contextvars import bound_contextvars

from whist.v1.news_pb2 import GameNews
from whist.v1.table_control_pb2 import FindEndedGamesRequest, OpenGameRequest
from whist_lobby.links import Links
from whist_lobby.rooms.room import Room
from whist_lobby.rooms.store import ASK_IF_ENDED, RETRY_OPENING, SQL, RoomStore
from whist_service.bus import GAME_ENDED, Bus
from whist_service.request_ids import adopt_request_id

log = structlog.get_logger()
_BATCH: Final = 200


class RoomGames:
    def __init__(self, store: RoomStore, links: Links) -> None:
        self._store = store
        self._links = links

    async def open(self, room: Room) -> Room:
        """Safe to repeat. A failure never reopens the room, since the table may have the game."""
        if room.state != "starting" or not room.game_id:
            return room
        request = OpenGameRequest(game_id=room.game_id, setup=room.setup)
        if_down = "the table is not answering; the room will start as soon as it does"
        await self._links.call(self._links.table.OpenGame, request, if_down)
        if await self._store.mark_playing(room.id):
            log.info("room started", room_id=room.id, game_id=room.game_id)
        return await self._store.get(room.id)

    async def open_all(self, room_ids: Iterable[str]) -> None:
        """One that fails does not hold up the others."""

        async def open_one(room_id: str) -> None:
            adopt_request_id([])
            await self.open(await self._store.get(room_id))

        for failure in await asyncio.gather(*map(open_one, room_ids), return_exceptions=True):
            if failure:
                raise failure

    async def up_to_date(self, room: Room) -> Room:
        """For a player who may have heard of the game's end before the lobby has."""
        if room.state != "playing" or not room.game_id:
            return room
        await self._finish_if_ended([room.game_id])
        return await self._store.get(room.id)

    async def retry_openings(self) -> None:
        await self.open_all(id_ for id_, _ in await self._claim_due("starting", RETRY_OPENING))

    async def ask_about_quiet_games(self) -> None:
        while rooms := await self._claim_due("playing", ASK_IF_ENDED):
            await self._finish_if_ended([game_id for _, game_id in rooms])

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
                    news = GameNews.FromString(message.data)
                    with bound_contextvars(request_id=news.request_id):
                        await self._finish([news.game_id])
                    await message.ack()
            finally:
                with suppress(nats.errors.Error):
                    await results.unsubscribe()

    async def _finish_if_ended(self, game_ids: list[str]) -> None:
        request = FindEndedGamesRequest(game_ids=game_ids)
        ended = await self._links.call(self._links.table.FindEndedGames, request)
        await self._finish(list(ended.game_ids))

    async def _finish(self, game_ids: list[str]) -> None:
        for room_id, game_id in await self._store.mark_finished(game_ids):
            log.info("room finished", room_id=room_id, game_id=game_id)

    async def _claim_due(self, state: str, again_in: timedelta) -> list[Record]:
        now = self._store.now()
        return await self._store.database.fetch(
            SQL["claim_due"], state, now, now + again_in, _BATCH
        )
