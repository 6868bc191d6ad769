"""Whose turn it is in the games of those who are listening, as the table tells it."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Final

from whist.v1.news_pb2 import LogNotice
from whist.v1.table_control_pb2 import GameTurn
from whist_lobby.infrastructure.environment import Environment
from whist_lobby.rooms.games import finish_rooms

POLL_EVERY_S: Final = 2
REST_S: Final = 0.1
"""So that moves in many games share one call to the table."""
_GAMES_PER_CALL: Final = 50


@dataclass(slots=True)
class _Followed:
    latest: GameTurn
    followers: dict[asyncio.Event, int] = field(default_factory=dict)
    """With the seat of each."""

    def advance_to(self, game: GameTurn) -> None:
        """A plain move concerns only the seat that made it, and the next."""
        before, self.latest = self.latest, game
        is_plain = game.HasField("turn") and before.HasField("turn")
        is_plain &= before.controls == game.controls
        for changed, seat in self.followers.items():
            if not is_plain or seat in (before.turn.seat, game.turn.seat):
                changed.set()


class Turns:
    def __init__(self, env: Environment) -> None:
        self._env = env
        self._games: dict[str, _Followed] = {}
        self._grown: set[str] = set()

    def __getitem__(self, game_id: str) -> GameTurn:
        return self._games[game_id].latest

    def follow(self, game_id: str, changed: asyncio.Event, seat: int) -> None:
        followed = self._games.setdefault(game_id, _Followed(GameTurn(game_id=game_id)))
        followed.followers[changed] = seat

    def unfollow(self, game_id: str, changed: asyncio.Event) -> None:
        del self._games[game_id].followers[changed]
        if not self._games[game_id].followers:
            del self._games[game_id]

    def hear(self, notice: bytes) -> bool:
        """Take note of the table's commits. True if there is now something to catch up with."""
        if self._games:
            grown = (game.game_id for game in LogNotice.FromString(notice).games)
            self._grown.update(filter(self._games.__contains__, grown))
        return bool(self._grown)

    async def catch_up(self) -> None:
        grown, self._grown = self._grown, set()
        await self.refresh(grown)

    async def poll(self) -> None:
        """Find whatever lost notices did not tell of."""
        await self.refresh(self._games)

    async def refresh(self, game_ids: Iterable[str]) -> None:
        known = [self[game_id] for game_id in game_ids if game_id in self._games]
        for start in range(0, len(known), _GAMES_PER_CALL):
            found = await self._env.clients.turns(known[start : start + _GAMES_PER_CALL])
            for game in found:
                followed = self._games.get(game.game_id)
                if followed and game.sequence > followed.latest.sequence:
                    followed.advance_to(game)
            if ended := [game.game_id for game in found if game.ended]:
                await finish_rooms(self._env, ended)  # Sooner than the news of it, or without NATS.
