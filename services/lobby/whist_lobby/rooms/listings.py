"""Live pages of the room list. Each is read once for all who watch it, a few times a second."""

import asyncio
from dataclasses import dataclass, field
from typing import Final

from whist.v1.lobby_pb2 import WatchRoomsResponse
from whist_lobby.changes import send_changes
from whist_lobby.rooms.store import RoomStore
from whist_service.paging import Page
from whist_service.streams import Stream

POLL_EVERY_S: Final = 1
REST_S: Final = 0.25


@dataclass(slots=True)
class _Feed:
    latest: WatchRoomsResponse
    watchers: set[asyncio.Event] = field(default_factory=set)


class Listings:
    def __init__(self, store: RoomStore) -> None:
        self._store = store
        self._feeds: dict[Page, _Feed] = {}

    async def send(self, stream: Stream, page: Page) -> None:
        """The page's `listing` is the state of the rooms that it lists."""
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

    async def refresh(self) -> None:
        for page, feed in list(self._feeds.items()):
            if (latest := await self._read(page)) != feed.latest:
                feed.latest = latest
                for changed in feed.watchers:
                    changed.set()
        await asyncio.sleep(REST_S)

    async def _read(self, page: Page) -> WatchRoomsResponse:
        rooms, token = await self._store.listed(page.listing, page)
        return WatchRoomsResponse(rooms=[room.to_proto() for room in rooms], next_page_token=token)
