"""Live pages of the room list. Each is read once for all who watch it, a few times a second."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from typing import Final

from whist.v1.lobby_pb2 import WatchRoomsResponse
from whist_lobby.infrastructure.changes import send_changes
from whist_lobby.rooms.store import public_rooms
from whist_protocol.errors import Reason, WhistError
from whist_service.calls.paging import FIRST, Page
from whist_service.calls.streams import Stream
from whist_service.counting import count_down
from whist_service.postgres.database import Database

REST_S: Final = 0.25
MAX_PER_PLAYER: Final = 10


@dataclass(slots=True)
class _Feed:
    latest: WatchRoomsResponse
    watchers: set[asyncio.Event] = field(default_factory=set)


class Listings:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._feeds: dict[Page, _Feed] = {}
        self._per_player: Counter[str] = Counter()

    async def send(self, stream: Stream[WatchRoomsResponse], page: Page) -> None:
        if self._per_player[stream.caller.id] >= MAX_PER_PLAYER:
            message = f"a player may watch {MAX_PER_PLAYER} pages of rooms at most"
            raise WhistError.of(Reason.TOO_MANY_STREAMS, message, retry_after_s=30)
        self._per_player[stream.caller.id] += 1
        try:
            await self._send(stream, page)
        finally:
            count_down(self._per_player, stream.caller.id)

    async def _send(self, stream: Stream[WatchRoomsResponse], page: Page) -> None:
        feed = self._feeds.get(page) or self._feeds.setdefault(page, _Feed(await self._read(page)))
        feed.watchers.add(changed := asyncio.Event())

        async def latest() -> WatchRoomsResponse:
            return feed.latest

        try:
            await send_changes(stream, changed, latest)
        finally:
            feed.watchers.remove(changed)
            if not feed.watchers:
                del self._feeds[page]

    async def refresh(self, first: bool) -> None:
        """First pages, which most people watch, never wait for later ones, which may be many."""
        for page in [page for page in self._feeds if (page.below == FIRST) == first]:
            feed = self._feeds.get(page)
            if feed and (latest := await self._read(page)) != feed.latest:
                feed.latest = latest
                for changed in feed.watchers:
                    changed.set()

    async def _read(self, page: Page) -> WatchRoomsResponse:
        rooms, token = await public_rooms(self._database, page)
        return WatchRoomsResponse(rooms=[room.to_proto() for room in rooms], next_page_token=token)
