"""Head-to-head records."""

from typing import Final

from whist.v1.ledger_pb2 import GAME_STATE_FINISHED
from whist.v1.players_pb2 import Player
from whist.v1.stats_pb2 import Rivalry
from whist_ledger.batch import Game
from whist_ledger.tables import Tables
from whist_service.calls.paging import Page
from whist_service.postgres.queries import parse_queries
from whist_stats.outcomes import meetings_in

VERSION: Final = 1
TABLES: Final = """
    create table {g}_rivalries (
        player_id uuid,
        opponent_id uuid,
        games integer not null,
        ahead integer not null,
        behind integer not null,
        primary key (player_id, opponent_id)
    ) with (fillfactor = 80);
"""
_ADD: Final = """
    insert into {g}_rivalries as old
    select player_id, opponent_id, count(*), sum(ahead::integer), sum(behind::integer)
    from unnest($1::uuid[], $2::uuid[], $3::boolean[], $4::boolean[])
        as meeting (player_id, opponent_id, ahead, behind)
    group by player_id, opponent_id
    on conflict (player_id, opponent_id) do update
    set games = old.games + excluded.games,
        ahead = old.ahead + excluded.ahead,
        behind = old.behind + excluded.behind
"""
SQL: Final = parse_queries("""
    -- name: of_player(id, opponent, page, as_of, finished)
    with since as (
        select unnest(player_ids) as opponent_id, count(*) as newer
        from {g}_seats join {g}_games using (position)
        where player_id = :id and position > :as_of and state = :finished
        group by 1
    )
    select opponent_id::text, games, ahead, behind, sort_key
    from {g}_rivalries left join since using (opponent_id),
        lateral (select games - coalesce(newer, 0)) as earlier (met),
        -- Pages go by one number, so the start of the id breaks ties.
        lateral (
            select (met << 32) + ('x' || left(opponent_id::text, 8))::bit(32)::bigint
        ) as ordering (sort_key)
    where player_id = :id and (:opponent::uuid is null or opponent_id = :opponent) and met > 0
        and sort_key < :page.below
    order by sort_key desc limit :page.rows_to_fetch
""")


async def project(tables: Tables, games: list[Game]) -> None:
    await tables.write(_ADD, [meeting for game in games for meeting in meetings_in(game.outcomes)])


async def of_player(
    tables: Tables, player_id: str, opponent_id: str | None, page: Page, as_of: int
) -> tuple[list[Rivalry], str]:
    found = await SQL.of_player(
        tables,
        id=player_id,
        opponent=opponent_id,
        page=page,
        as_of=as_of,
        finished=GAME_STATE_FINISHED,
    )
    rows, next_token = page.split(found, "sort_key")
    return [
        Rivalry(opponent=Player(id=opponent), games=games, ahead=ahead, behind=behind)
        for opponent, games, ahead, behind, _ in rows
    ], next_token
