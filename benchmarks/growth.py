"""`whist bench` on an empty store and on one that holds the games from corpus.py, turn about.

Usage: growth.py FOLDER
"""

import asyncio
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpus import GAMES, load_corpus

from whist_bench.stack import running_stack
from whist_cli.stack import SCHEMAS
from whist_service.postgres.schemas import migrate
from whist_service.process.logs import configure_logs
from whist_stack.local import local_servers

RUNS = 3
SIZES = """select schemaname, sum(pg_total_relation_size(relid))
from pg_stat_user_tables where schemaname in ('eventlog', 'ledger') group by 1"""


async def fill(data: Path, corpus: Path, games: int) -> None:
    async with local_servers(data) as servers:
        await migrate(servers.settings(), SCHEMAS)
        admin = await servers.connect_as_admin()
        if games:
            await load_corpus(admin, corpus, games)
        await admin.close()
    async with running_stack(data, SCHEMAS) as stack:
        await asyncio.sleep(3)
        while await stack.ledger_lag_s():  # noqa: ASYNC110
            await asyncio.sleep(1)
    async with local_servers(data) as servers:
        admin = await servers.connect_as_admin()
        await admin.execute("vacuum analyze")
        for schema, size in await admin.fetch(SIZES) if games else ():
            print(f"{schema}: {size / games:,.0f} bytes a game, with indexes", flush=True)
        await admin.close()


async def time_start_up(data: Path) -> float:
    started = time.perf_counter()
    async with running_stack(data, SCHEMAS):
        return time.perf_counter() - started


def main(corpus: Path, scratch: Path) -> None:
    configure_logs("error")
    runs: dict[int, list[tuple[float, float]]] = {0: [], GAMES: []}
    for games in runs:
        asyncio.run(fill(scratch / str(games), corpus, games))
    for games in [*runs] * RUNS:
        data = scratch / str(games)
        start_up_s = asyncio.run(time_start_up(data))
        command = [sys.executable, "-m", "whist_cli", "bench", "--json", "--data", str(data)]
        figures = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
        runs[games].append((figures["moves_per_s"], round(start_up_s, 1)))
    for games, each in runs.items():
        moves_per_s, start_up_s = map(statistics.median, zip(*each, strict=True))
        print(f"{games:,} games: {moves_per_s:,.0f} moves/s, start-up {start_up_s:.1f} s; {each}")


with tempfile.TemporaryDirectory(prefix="whist-bench-") as scratch:
    main(Path(sys.argv[1]), Path(scratch))
