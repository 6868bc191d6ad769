"""Head-to-head records."""

from typing import Final

from whist.v1.players_pb2 import Player
from whist.v1.stats_pb2 import Rivalry
from whist_ledger.batch import Game
from whist_ledger.tables import Tables
from whist_service.paging import Page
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
_LIST: Final = """
    select opponent_id::text, games, ahead, behind, sort_key
    from {g}_rivalries,
        -- Pages go by one number, so the start of the id breaks ties.
        lateral (
            select (games::bigint << 32) + ('x' || left(opponent_id::text, 8))::bit(32)::bigint
        ) as ordering (sort_key)
    where player_id = $1 and ($2::uuid is null or opponent_id = $2) and sort_key < $3
    order by sort_key desc limit $4
"""


async def project(tables: Tables, games: list[Game]) -> None:
    await tables.write(_ADD, [meeting for game in games for meeting in meetings_in(game.outcomes)])


async def of_player(
    tables: Tables, player_id: str, opponent_id: str | None, page: Page
) -> tuple[list[Rivalry], str]:
    found = await tables.fetch(_LIST, player_id, opponent_id, page.below, page.rows_to_fetch)
    rows, next_token = page.split(found, "sort_key")
    return [
        Rivalry(opponent=Player(id=opponent), games=games, ahead=ahead, behind=behind)
        for opponent, games, ahead, behind, _ in rows
    ], next_token
