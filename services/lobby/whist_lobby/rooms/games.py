"""A room's game: opening it at the table exactly once, and learning of its end."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple

import structlog
from google.protobuf.message import DecodeError

from whist.v1.news_pb2 import GameNews
from whist_lobby.infrastructure.environment import Environment
from whist_lobby.rooms.room import Room
from whist_lobby.rooms.store import CHECK_AFTER, SQL, add_started_rooms, pledges_in, read_room
from whist_protocol.errors import Reason, WhistError
from whist_service.calls.inputs import is_id
from whist_service.calls.request_ids import adopt_request_id
from whist_service.postgres.database import Connection, Urgently

log = structlog.get_logger()
_BATCH: Final = 200
AT_ONCE: Final = 6
LONGEST_WAIT_S: Final = 9
"""Just short of the SDK's deadline, so that it repeats a call as seldom as it can."""
OPENERS_WAIT_S: Final = 4
"""An opener has other work, as the matcher has in holding tickets."""


class Ending(NamedTuple):
    news: GameNews
    moved_seats: Sequence[int]


Listener = Callable[[Connection, str, Ending | None], Awaitable[None]]
"""Given a room's id and how its game ended, or None if it had none or its end cannot be read."""


async def start_room(env: Environment, db: Connection, room: Room, opener: str = "") -> None:
    await start_rooms(env, db, [room], opener)


async def start_rooms(env: Environment, db: Connection, rooms: Sequence[Room], opener: str) -> None:
    """Add rooms that the server has filled. Their games open at `open_games`, or else in 2 s.

    An `opener` hears how each game ended, through `report_results`.
    """
    for room in rooms:
        room.start()
    await add_started_rooms(env, db, rooms, opener)


async def report_results(env: Environment, opener: str, listener: Listener) -> None:
    """For an opener's background task. What the listener writes commits once for each room."""
    rows = await SQL.ended_for(env.database, opener=opener, limit=_BATCH)
    rooms = {room_id: game_id for room_id, game_id, _ in rows}
    endings = {}
    if game_ids := list(filter(None, rooms.values())):
        found = await env.clients.ended_games(game_ids, with_moved_seats=True)
        endings = {
            news.game_id: Ending(news, found.moved_seats[news.game_id].seats)
            for news in found.endings
            if news.game_id in found.moved_seats
        }

    async def report(room_id: str) -> None:
        async with env.database.transaction() as connection:
            if await SQL.stop_awaiting(connection, id=room_id):
                await listener(connection, room_id, endings.get(rooms[room_id]))

    # A damaged game waits to be mended, unless an operator gives it up by annulling it.
    ready = (id_ for id_, game, is_annulled in rows if not game or game in endings or is_annulled)
    await for_each(report, ready)


async def open_game(env: Environment, room: Room) -> Room:
    """Safe to repeat. A failure never reopens the room, since the table may have the game."""
    if room.state != "starting":
        return room
    with suppress(TimeoutError):
        async with asyncio.timeout(LONGEST_WAIT_S):
            fresh = room if len(env.openings) < AT_ONCE else None
            return await env.openings.wait_for(room.id, partial(_open, env, room.id, fresh))
    message = "the room is in line for the table, and will start when its turn comes"
    raise WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, message)


async def open_games(env: Environment, room_ids: Iterable[str]) -> None:
    """Returns once they are open, or after a few seconds with the rest in line."""

    async def open_one(room_id: str) -> None:
        adopt_request_id([])
        await env.openings.wait_for(room_id, partial(_open, env, room_id))

    with suppress(TimeoutError):
        async with asyncio.timeout(OPENERS_WAIT_S):
            await _all_of(map(open_one, room_ids))


async def _open(env: Environment, room_id: str, fresh: Room | None = None) -> Room:
    """A room that has waited in line is read again, since another replica may have opened it."""
    database = Urgently(env.database)  # Or the wave's new rooms would starve its full ones.
    room = fresh or await read_room(database, room_id)
    if room.state != "starting" or not (game_id := room.game_id):
        return room
    pledges = await pledges_in(database, room.id)
    await env.clients.open_game(game_id, room.setup, pledges, room.tournament_game)
    due = env.now() + CHECK_AFTER["playing"]
    if version := await SQL.mark_playing(database, id=room.id, due=due):
        await env.room_changes.announce(room.id)
        log.info("room started", room_id=room.id, game_id=game_id)
    if version == room.version + 1:  # Nothing else has changed it meanwhile.
        return replace(room, state="playing", version=version, due_at=due)
    return await read_room(database, room.id)


async def retry_openings(env: Environment) -> None:
    """By id, so as not to fall into step with an opener that is still working through a round."""
    await open_games(env, sorted(await _claim_due(env, "starting")))


async def hear_of_endings(env: Environment, messages: list[bytes]) -> None:
    endings = filter(None, map(_read_news, messages))
    request_ids = {news.game_id: news.request_id for news in endings}
    await finish_rooms(env, request_ids.keys(), request_ids)


def _read_news(message: bytes) -> GameNews | None:
    """One that cannot be read would fail its whole batch, each time that it was sent again."""
    with suppress(DecodeError):
        if is_id((news := GameNews.FromString(message)).game_id):
            return news
    log.warning("dropped unreadable news of a game's end")
    return None


async def catch_up_with_game(env: Environment, room: Room) -> None:
    """For a player who may have heard of the game's end before the lobby has."""
    if room.state == "playing" and room.game_id:
        await finish_rooms(env, (await env.clients.ended_games([room.game_id])).game_ids)


async def ask_about_quiet_games(env: Environment) -> None:
    while rooms := await _claim_due(env, "playing"):
        await finish_rooms(env, (await env.clients.ended_games(rooms.values())).game_ids)


async def finish_rooms(
    env: Environment, game_ids: Iterable[str], request_ids: Mapping[str, str] = {}
) -> None:
    """`request_ids` has that of each game's last move, where it is known."""
    due = env.now() + CHECK_AFTER["finished"]
    for room_id, game_id in await SQL.mark_finished(env.database, games=list(game_ids), due=due):
        await env.room_changes.announce(room_id)
        cause = {"request_id": request_ids[game_id]} if game_id in request_ids else {}
        log.info("room finished", room_id=room_id, game_id=game_id, **cause)


async def for_each(step: Callable[[str], Awaitable[None]], ids: Iterable[str]) -> None:
    """One that fails does not hold up the others. Few go at once, to leave connections free."""
    places = asyncio.Semaphore(AT_ONCE)

    async def in_turn(id_: str) -> None:
        async with places:
            await step(id_)

    await _all_of(map(in_turn, ids))


async def _all_of(steps: Iterable[Awaitable[None]]) -> None:
    for failure in filter(None, await asyncio.gather(*steps, return_exceptions=True)):
        raise failure


async def _claim_due(env: Environment, state: str) -> dict[str, str]:
    """Each room's id, and its game's."""
    now, again = env.now(), env.now() + CHECK_AFTER[state]
    return dict(await SQL.claim_due(env.database, state=state, now=now, again=again, limit=_BATCH))
