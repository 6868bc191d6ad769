"""One player's stream: their notices from where they left off, and the turns that await them."""

import asyncio
from contextlib import suppress
from typing import Final

from whist.v1.player_service_pb2 import WatchPlayerResponse
from whist.v1.players_pb2 import SCOPE_PLAY
from whist.v1.table_pb2 import CONTROL_PLAYER, CONTROL_TAKEN_OVER
from whist_lobby.infrastructure.environment import Environment
from whist_lobby.notices.cursor import Cursor
from whist_lobby.notices.store import live_games_of, read_notices
from whist_lobby.notices.turns import Turns
from whist_lobby.notices.watchers import Watcher, Watchers
from whist_lobby.rooms.upkeep import hold_seats
from whist_protocol.errors import WhistError
from whist_service.calls import costs
from whist_service.calls.streams import HEARTBEAT_S, Stream

REST_PER_READ: Final = 8
"""Times as long as it took. So the busier the lobby is, the more changes share a read."""
LONGEST_REST_S: Final = 1


async def send_notices(
    env: Environment,
    watchers: Watchers,
    turns: Turns,
    stream: Stream[WatchPlayerResponse],
    cursor: Cursor | None,
) -> None:
    if stream.caller.scope >= SCOPE_PLAY:
        await hold_seats(env, [(None, stream.caller.id)])
    with watchers.watch(stream.caller) as watcher:
        games = _LiveGames(env, turns, stream, watcher)
        try:
            await games.find(afresh=True)
            await _send(env, stream, watcher, games, cursor)
        finally:
            games.keep_only({})


async def _send(
    env: Environment,
    stream: Stream[WatchPlayerResponse],
    watcher: Watcher,
    games: "_LiveGames",
    cursor: Cursor | None,
) -> None:
    now, told, beat_at, read_at = asyncio.get_running_loop().time, None, 0.0, 0.0
    while True:
        watcher.changed.clear()
        message = WatchPlayerResponse()
        if (watcher.has_notices and now() >= read_at) or cursor is None:
            await stream.budget.pay(costs.REREADING)
            watcher.has_notices, began_at = False, now()
            notices, cursor, is_fresh_start, has_more = await read_notices(
                env, stream.caller, cursor
            )
            if not has_more:
                read_at = now() + min((now() - began_at) * REST_PER_READ, LONGEST_REST_S)
            stream.budget.charge(len(notices) * costs.NOTICE)
            watcher.number, watcher.has_notices = cursor.number, watcher.has_notices or has_more
            message = WatchPlayerResponse(notices=notices, fresh_start=is_fresh_start)
            if any(each.HasField("game_began") or each.HasField("game_ended") for each in notices):
                await games.find()
        standing = games.awaiting()
        if message.ByteSize() or standing != told or now() >= beat_at:
            cursor = cursor._replace(time_s=int(env.now().timestamp()))
            message.MergeFrom(told := standing)
            message.cursor, beat_at = str(cursor), now() + HEARTBEAT_S
            await stream.send(message)
        with suppress(TimeoutError):
            # The loop's clock counts whole milliseconds, and would wake it just too early.
            async with asyncio.timeout_at((read_at if watcher.has_notices else beat_at) + 0.001):
                await watcher.changed.wait()


class _LiveGames:
    def __init__(
        self, env: Environment, turns: Turns, stream: Stream[WatchPlayerResponse], watcher: Watcher
    ) -> None:
        self._env = env
        self._turns = turns
        self._stream = stream
        self._changed = watcher.changed
        self._seats: dict[str, int] = {}

    async def find(self, afresh: bool = False) -> None:
        """What other streams know of them may be a moment old, unless it is `afresh`."""
        self.keep_only(await live_games_of(self._env, self._stream.caller.id))
        unknown = [game_id for game_id in self._seats if not self._turns[game_id].sequence]
        await self._stream.budget.pay(len(unknown) * costs.LISTED_GAME)
        with suppress(WhistError):  # The notices need no table, and polling will ask it again.
            await self._turns.refresh(self._seats if afresh else unknown)

    def keep_only(self, seats: dict[str, int]) -> None:
        for game_id in self._seats.keys() - seats.keys():
            self._turns.unfollow(game_id, self._changed)
        for game_id in seats.keys() - self._seats.keys():
            self._turns.follow(game_id, self._changed, seats[game_id])
        self._seats = dict(sorted(seats.items()))

    def awaiting(self) -> WatchPlayerResponse:
        standing = WatchPlayerResponse()
        for game_id, seat in self._seats.items():
            if (game := self._turns[game_id]).HasField("turn"):
                if game.controls[seat] == CONTROL_TAKEN_OVER:
                    standing.taken_over_game_ids.append(game_id)
                elif game.controls[seat] == CONTROL_PLAYER and game.turn.seat == seat:
                    standing.turns.add(game_id=game_id, turn=game.turn)
        return standing
