"""Who is connected to each game, across replicas. It is news only, and never in the log."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Final, NamedTuple

from whist.v1.news_pb2 import GamePresence, PresenceNotice
from whist_service.clock import Clock

SHARE_EVERY_S: Final = 0.25
REPEAT_EVERY_MS: Final = 3_000
FORGET_AFTER_MS: Final = 10_000
_GAMES_PER_NOTICE: Final = 100

Connected = frozenset[int | None]
"""Seats with a stream open. None stands for any number of spectators."""


class Heard(NamedTuple):
    connected: Connected
    at_ms: int


class Presence:
    def __init__(
        self, replica: str, publish: Callable[[bytes], Awaitable[None]], clock: Clock
    ) -> None:
        self._publish = publish
        self._clock = clock
        self._replica = replica
        self._here: dict[str, Connected] = {}
        self._elsewhere: dict[str, dict[str, Heard]] = {}
        self._unshared: set[str] = set()
        self._repeated_ms = 0

    def of(self, game_id: str) -> Connected:
        others = (heard.connected for heard in self._elsewhere.get(game_id, {}).values())
        return self._here.get(game_id, frozenset()).union(*others)

    def set_here(self, game_id: str, connected: Connected) -> None:
        if connected != self._here.pop(game_id, frozenset()):
            self._unshared.add(game_id)
        if connected:
            self._here[game_id] = connected

    def hear(self, data: bytes) -> list[str]:
        """Returns the games that the notice tells of."""
        notice = PresenceNotice.FromString(data)
        for game in notice.games:
            connected = frozenset([*game.seats, *([None] if game.spectators else [])])
            by_replica = self._elsewhere.setdefault(game.game_id, {})
            by_replica[notice.replica] = Heard(connected, self._clock())
        return [game.game_id for game in notice.games]

    async def share(self) -> list[str]:
        """Tell the other replicas. Returns the games that changed, here or by a silence."""
        game_ids, self._unshared = self._unshared, set()
        changed = sorted(game_ids)
        if abs(self._clock() - self._repeated_ms) >= REPEAT_EVERY_MS:
            self._repeated_ms = self._clock()
            game_ids.update(self._here)
            changed += self._forget_silent_replicas()
        in_order = sorted(game_ids)
        for start in range(0, len(in_order), _GAMES_PER_NOTICE):
            if start:
                await asyncio.sleep(0)  # Moves go on while thousands of games are described.
            games = map(self._describe, in_order[start : start + _GAMES_PER_NOTICE])
            notice = PresenceNotice(replica=self._replica, games=games)
            await self._publish(notice.SerializeToString())
        return changed

    def _describe(self, game_id: str) -> GamePresence:
        here = self._here.get(game_id, frozenset())
        return GamePresence(game_id=game_id, seats=seats_of(here), spectators=None in here)

    def _forget_silent_replicas(self) -> list[str]:
        since_ms, changed = self._clock() - FORGET_AFTER_MS, []
        for game_id, by_replica in list(self._elsewhere.items()):
            for replica in [name for name, heard in by_replica.items() if heard.at_ms < since_ms]:
                del by_replica[replica]
                changed.append(game_id)
            if not by_replica:
                del self._elsewhere[game_id]
        return changed


def seats_of(connected: Connected) -> list[int]:
    return sorted(seat for seat in connected if seat is not None)
