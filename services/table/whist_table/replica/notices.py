"""Tells the ledger and the other replicas which games have grown."""

from typing import Final

from whist.v1.news_pb2 import LogNotice
from whist_eventlog.store import StoredEvent
from whist_protocol.topics import LOG_NOTICES
from whist_table.replica.environment import Bus

REST_S: Final = 0.02
"""A notice costs more than a move does, so commits that come closer than this share one."""


class Notices:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._latest: dict[str, StoredEvent] = {}

    def note(self, game_id: str, last: StoredEvent) -> None:
        self._latest[game_id] = last

    async def publish(self) -> None:
        latest, self._latest = self._latest, {}
        notice = LogNotice()
        for game_id, last in latest.items():
            notice.games.add(game_id=game_id, sequence=last.event.sequence, ended=bool(last.seal))
        if latest:
            await self._bus.publish(LOG_NOTICES, notice.SerializeToString())
