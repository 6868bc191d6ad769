"""Each player's totals and streaks."""

from collections import defaultdict
from typing import Final

from whist.v1.stats_pb2 import PlayerStats
from whist_ledger.batch import Game
from whist_ledger.tables import Tables
from whist_stats.outcomes import add_to_stats, no_stats

VERSION: Final = 1
TABLES: Final = """
    -- A whist.v1.PlayerStats, without its rating.
    create table {g}_totals (player_id uuid primary key, stats bytea not null)
    with (fillfactor = 70);
"""
_READ: Final = "select player_id::text, stats from {g}_totals where player_id = any ($1::uuid[])"
_SAVE: Final = """
    insert into {g}_totals select * from unnest($1::uuid[], $2::bytea[])
    on conflict (player_id) do update set stats = excluded.stats
"""


async def project(tables: Tables, games: list[Game]) -> None:
    outcomes = [outcome for game in games for outcome in game.outcomes]
    totals = await read(tables, list({outcome.player_id for outcome in outcomes}))
    for outcome in outcomes:
        add_to_stats(totals[outcome.player_id], outcome)
    await tables.write(_SAVE, [(id_, stats.SerializeToString()) for id_, stats in totals.items()])


async def read(tables: Tables, player_ids: list[str]) -> defaultdict[str, PlayerStats]:
    rows = await tables.fetch(_READ, player_ids)
    return defaultdict(no_stats, {id_: PlayerStats.FromString(stats) for id_, stats in rows})
