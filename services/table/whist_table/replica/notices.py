"""Notices say which games have grown. A replica sends its own, and follows the others'."""

import asyncio
from typing import Final

from whist.v1.news_pb2 import LogNotice
from whist_eventlog.store import EventStore, StoredEvent
from whist_protocol.topics import LOG_NOTICES
from whist_service.calls.router import as_whist_error
from whist_table.replica.cache import GameCache
from whist_table.replica.environment import Messaging

POLL_EVERY_S: Final = 1
REST_S: Final = 0.02
"""A notice costs more than a move does, so commits that come closer than this share one."""


async def announce(bus: Messaging, grown: dict[str, StoredEvent]) -> None:
    """`grown` has each game's latest event, and is left empty."""
    notice = LogNotice()
    for game_id, last in grown.items():
        notice.games.add(game_id=game_id, sequence=last.event.sequence, ended=bool(last.seal))
    grown.clear()
    if notice.games:
        await bus.publish(LOG_NOTICES, notice.SerializeToString())


class Follower:
    def __init__(self, games: GameCache, store: EventStore, position: int) -> None:
        self._games = games
        self._store = store
        self._position = position
        self._behind: dict[str, int] = {}

    def hear(self, notice: bytes) -> bool:
        """Take note of a commit elsewhere. True if there is now something to catch up with."""
        for game in LogNotice.FromString(notice).games:
            self._note(game.game_id, game.sequence)
        return bool(self._behind)

    async def poll(self) -> None:
        """Find whatever lost notices did not tell of."""
        progress, self._position = await self._store.progress(self._position)
        for game_id, sequence in progress.items():
            self._note(game_id, sequence)
        await self.catch_up()

    async def catch_up(self) -> None:
        behind, self._behind = self._behind, {}
        await asyncio.gather(*map(self._catch_up, behind, behind.values()))

    def _note(self, game_id: str, sequence: int) -> None:
        if not self._games.is_in_use(game_id):  # An idle one catches up when used, or ages out.
            return
        if (state := self._games.runners[game_id].state) is None or state.sequence < sequence:
            self._behind[game_id] = max(sequence, self._behind.get(game_id, 0))

    async def _catch_up(self, game_id: str, sequence: int) -> None:
        try:
            with self._games.use(game_id) as runner:
                await runner.catch_up_to(sequence)
        except Exception as error:
            if as_whist_error(error, game_id=game_id) is error:  # An outage, which will pass.
                self._note(game_id, sequence)
