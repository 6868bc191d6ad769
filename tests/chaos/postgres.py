"""A primary and its synchronous standby, run as docs/operators/faults.md says."""

import shutil
from contextlib import asynccontextmanager
from functools import partial

import asyncpg

from tests.chaos.part import Part
from tests.support.deployment import eventually
from tests.support.processes import run
from whist_stack.child import lasting_port
from whist_stack.postgres import run_postgres
from whist_stack.programs import postgres_folders


class Server(Part):
    def __init__(self, folder, password):
        folder.mkdir()
        self._home, self._port, self._password = folder / "postgres", lasting_port(), password
        self.url = f"postgresql://127.0.0.1:{self._port}/whist"
        super().__init__(partial(run_postgres, folder, self._port, password))

    @asynccontextmanager
    async def admin(self):
        connection = await asyncpg.connect(self.url, user="postgres", password=self._password)
        try:
            yield connection
        finally:
            await connection.close()

    async def configure(self, **settings):
        async with self.admin() as admin:
            for name, value in settings.items():
                await admin.execute(f"alter system set {name} = '{value}'")
            await admin.execute("select pg_reload_conf()")

    async def copy(self, primary):
        """Throws its own data away."""
        shutil.rmtree(self._home, ignore_errors=True)
        outcome = await run(
            *(postgres_folders()[0] / "pg_basebackup", f"--dbname={primary.url}"),
            *("--username=postgres", f"--pgdata={self._home / 'data'}", "--write-recovery-conf"),
            *("--checkpoint=fast", "--no-sync"),
            PGPASSWORD=self._password,
        )
        assert outcome.code == 0, outcome.err


class PostgresPair:
    def __init__(self, folder, password):
        self.servers = [Server(folder / f"postgres{number}", password) for number in (1, 2)]
        self.primary, self.standby = self.servers

    async def start(self):
        await self.primary.start()
        await self.primary.configure(wal_keep_size="256MB", wal_retrieve_retry_interval="200ms")
        await self.replace_standby()

    async def stop(self):
        await self.primary.stop()
        await self.standby.stop()

    async def promote(self):
        """The old primary is left as it is. Commits wait for no standby until it is replaced."""
        self.primary, self.standby = self.standby, self.primary
        await self.primary.configure(synchronous_standby_names="")
        async with self.primary.admin() as admin:
            assert await admin.fetchval("select pg_promote()")

    async def replace_standby(self):
        """Returns once it has every commit that was acknowledged."""
        await self.standby.stop()
        await self.standby.copy(self.primary)
        await self.standby.start()
        async with self.primary.admin() as admin:

            async def until_standby(condition):
                query = f"select true from pg_stat_replication where {condition}"
                await eventually(lambda: admin.fetchval(query))

            await until_standby("state = 'streaming'")
            await self.primary.configure(synchronous_standby_names="*")
            await until_standby("sync_state = 'sync'")
            written = await admin.fetchval("select pg_current_wal_flush_lsn()::text")
            await until_standby(f"flush_lsn >= '{written}'")
