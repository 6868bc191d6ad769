"""Ratings, their history, and the leaderboard."""

from datetime import UTC
from typing import Final

from asyncpg import Record

from whist.v1.players_pb2 import Player
from whist.v1.stats_pb2 import Leader, RatingChange
from whist_ledger.batch import Game
from whist_ledger.tables import Tables
from whist_service.calls.paging import Page
from whist_service.postgres.queries import parse_queries
from whist_stats.ratings import UNRATED, Rating, rate

VERSION: Final = 1
# The order of the leaderboard, as one number: the score in hundredths, lifted above zero, and then
# the end of the id, to break ties.
_SORT_KEY: Final = """
    (round((value - 2 * deviation + 10000) * 100)::bigint << 40)
    + ('x' || right(player_id::text, 10))::bit(40)::bigint
"""
TABLES: Final = """
    create table {g}_ratings (
        player_id uuid primary key,
        value double precision not null,
        deviation double precision not null,
        games integer not null,
        sort_key bigint generated always as ({sort_key}) stored
    );
    create index on {g}_ratings (sort_key);

    create table {g}_rating_changes (
        player_id uuid,
        position bigint,
        game_id uuid not null,
        time timestamptz not null,
        change double precision not null,
        value double precision not null,
        deviation double precision not null,
        games integer not null,
        primary key (player_id, position)
    );
""".replace("{sort_key}", _SORT_KEY)
_SAVE: Final = """
    insert into {g}_ratings (player_id, value, deviation, games)
    select * from unnest($1::uuid[], $2::float8[], $3::float8[], $4::integer[])
    on conflict (player_id) do update
    set (value, deviation, games) = (excluded.value, excluded.deviation, excluded.games)
"""
_ADD_CHANGES: Final = """
    insert into {g}_rating_changes select * from unnest(
        $1::uuid[], $2::bigint[], $3::uuid[], $4::timestamptz[], $5::float8[], $6::float8[],
        $7::float8[], $8::integer[]
    )
"""
_QUERIES: Final = """
    -- name: read(ids)
    select * from {g}_ratings where player_id = any (:ids::uuid[])

    -- name: changes(id, page)
    select * from {g}_rating_changes where player_id = :id and position < :page.below
    order by position desc limit :page.rows_to_fetch

    -- name: leaders(page, as_of)
    -- Whoever has played since that position is put back where they were.
    with moved as (
        select distinct unnest(player_ids) as player_id from {g}_games where position > :as_of
    ), put_back as (
        select player_id, value, deviation, games, {sort_key} as sort_key from moved, lateral (
            select value, deviation, games from {g}_rating_changes
            where player_id = moved.player_id and position <= :as_of order by position desc limit 1
        ) as rating
    ), stayed as not materialized (
        select * from {g}_ratings where player_id not in (select player_id from moved)
    )
    select *,
        (select count(*) from {g}_ratings where sort_key >= :page.below)
        - (
            select count(*) from moved join {g}_ratings using (player_id)
            where sort_key >= :page.below
        )
        + (select count(*) from put_back where sort_key >= :page.below) as above
    from (
        (
            select * from stayed where sort_key < :page.below
            order by sort_key desc limit :page.rows_to_fetch
        )
        union all select * from put_back where sort_key < :page.below
    ) as board
    order by sort_key desc limit :page.rows_to_fetch

    -- name: rank(id)$
    select count(*) from {g}_ratings
    where sort_key >= (select sort_key from {g}_ratings where player_id = :id)
"""
SQL: Final = parse_queries(_QUERIES.replace("{sort_key}", _SORT_KEY))


async def project(tables: Tables, games: list[Game]) -> None:
    rated = [game for game in games if game.outcomes and game.summary.setup.rated]
    ratings = await read(tables, list({o.player_id for game in rated for o in game.outcomes}))
    changes = []
    for game in rated:
        players = [outcome.player_id for outcome in game.outcomes]
        before = [ratings.get(player_id, UNRATED) for player_id in players]
        after = rate(before, [outcome.standing for outcome in game.outcomes])
        when = game.position, game.summary.game_id, game.summary.end_time.ToDatetime(UTC)
        for player_id, old, new in zip(players, before, after, strict=True):
            changes.append((player_id, *when, new.value - old.value, *new))
            ratings[player_id] = new
    await tables.write(_ADD_CHANGES, changes)
    await tables.write(_SAVE, [(id_, *new) for id_, new in ratings.items()])


async def read(tables: Tables, player_ids: list[str]) -> dict[str, Rating]:
    return {str(row["player_id"]): _rating(row) for row in await SQL.read(tables, ids=player_ids)}


async def rank_of(tables: Tables, player_id: str) -> int:
    return int(await SQL.rank(tables, id=player_id))


async def changes_of(tables: Tables, player_id: str, page: Page) -> tuple[list[RatingChange], str]:
    rows, next_token = page.split(await SQL.changes(tables, id=player_id, page=page), "position")
    return [
        RatingChange(
            game_id=str(row["game_id"]),
            time=row["time"],
            rating=_rating(row).to_proto(),
            change=row["change"],
        )
        for row in rows
    ], next_token


async def leaders(tables: Tables, page: Page, as_of: int) -> tuple[list[Leader], str]:
    rows, next_token = page.split(await SQL.leaders(tables, page=page, as_of=as_of), "sort_key")
    return [
        Leader(
            rank=row["above"] + place,
            player=Player(id=str(row["player_id"])),
            rating=_rating(row).to_proto(),
        )
        for place, row in enumerate(rows, 1)
    ], next_token


def _rating(row: Record) -> Rating:
    return Rating(row["value"], row["deviation"], row["games"])
