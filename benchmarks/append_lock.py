"""How many moves a second can pass through the append lock, by the size of a batch.

Three connections call `eventlog.append` as fast as it answers, so the lock is never idle.
"""

import asyncio
import os
import tempfile
import time
import uuid
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from whist_eventlog import SCHEMA
from whist_eventlog.postgres import SQL
from whist_fairness.proofs import CHAIN_START
from whist_service.postgres.database import Database
from whist_service.postgres.schemas import migrate
from whist_service.process.logs import configure_logs
from whist_stack.local import local_servers

WRITERS = 3
SECONDS = 8
MOVES_IN_A_GAME = 80
BODIES = [os.urandom(64), os.urandom(40)]
"""About the sizes of a card played and of the turn that follows."""


async def count_commits(database: Database, batch_size: int) -> int:
    commits, now, stop_at = 0, datetime.now(UTC), time.monotonic() + SECONDS
    while time.monotonic() < stop_at:
        if commits % MOVES_IN_A_GAME == 0:
            game_ids, last_hash = [uuid.uuid4() for _ in range(batch_size)], CHAIN_START
        hashes = [os.urandom(32) for _ in BODIES]
        rows = [(id_, last_hash, BODIES, hashes, None, now, False, [id_]) for id_ in game_ids]
        assert len(await SQL.append(database, batch=rows, by=None)) == batch_size
        commits, last_hash = commits + 1, hashes[-1]
    return commits


async def main() -> None:
    configure_logs("error")
    with tempfile.TemporaryDirectory(prefix="whist-bench-") as folder:
        async with local_servers(Path(folder)) as servers:
            await migrate(servers.settings(), [SCHEMA])
            with closing(await Database.connect(servers.settings(), "table")) as database:
                for size in (1, 16, 64, 256):
                    writers = (count_commits(database, size) for _ in range(WRITERS))
                    per_s = sum(await asyncio.gather(*writers)) / SECONDS
                    print(
                        f"{size} a batch: {1000 / per_s:.2f} ms each, {per_s * size:,.0f} moves/s"
                    )


asyncio.run(main())
