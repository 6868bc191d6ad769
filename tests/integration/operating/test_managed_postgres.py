"""A Postgres that logs every statement, and whose administrator is no superuser."""

from contextlib import AsyncExitStack, closing
from dataclasses import dataclass

import asyncpg
import pytest

from tests.support.deployment import Deployment
from tests.support.processes import run, whist
from tests.support.wire import play_games
from whist_cli.stack import SCHEMAS, SERVICES
from whist_ledger.generations import Generations
from whist_service.postgres.database import Database
from whist_service.postgres.schemas import SERVICES_WITH_A_ROLE, migrate
from whist_stack.local import LocalServers, local_servers
from whist_stack.programs import postgres_folders

PASSWORD = "the administrator's"


@dataclass(frozen=True)
class Managed(LocalServers):
    def settings(self, **overrides):
        administrator = {"admin_database_user": "the dba", "admin_database_password": PASSWORD}
        return super().settings(**administrator | overrides)

    def log(self):
        return self.children[0].log.read_text()


@pytest.fixture(scope="module")
async def managed(tmp_path_factory):
    async with local_servers(tmp_path_factory.mktemp("managed")) as own:
        superuser = await own.connect_as_admin()
        for statement in (
            "alter system set fsync = off",
            "select pg_reload_conf()",
            f'create role "the dba" login createrole password $${PASSWORD}$$',
            """alter role "the dba" set log_statement = 'all'""",
            'alter database whist owner to "the dba"',
            'create database restored owner "the dba"',
        ):
            await superuser.execute(statement)
        await superuser.close()
        yield Managed(own.secrets, own.database_url, own.nats_url, own.children)


@pytest.mark.parametrize(
    "password",
    [
        "it's $5 \\ plain",
        "md5" + "0" * 32,  # Postgres would take this for a hash.
        "Zoe\u0308\u00a0\u2168\u00ad",  # Clients normalise this one, but none of the rest.
        "\u00a0\u2168\U0001f0a1",
        "\u2168\u05d0",
        "\u00ad",
    ],
    ids=ascii,
)
async def test_a_password_works_and_is_never_sent(managed, password):
    settings = managed.settings(table_database_password=password)
    await migrate(settings, ())
    await (
        await asyncpg.connect(managed.database_url, user="whist_table", password=password)
    ).close()
    assert "role whist_table login password 'SCRAM-SHA-256$" in managed.log()
    for service in SERVICES_WITH_A_ROLE:
        assert settings.required(f"{service}_database_password") not in managed.log()


async def test_the_documented_dump_and_restore_work_and_the_ledger_rebuilds(managed, tmp_path):
    async def tool(name, url, *arguments):
        command = (postgres_folders()[0] / name, "--username", "the dba", "--dbname", url)
        outcome = await run(*command, *arguments, PGPASSWORD=PASSWORD)
        assert (outcome.code, outcome.err) == (0, "")

    await migrate(managed.settings(), SCHEMAS)
    async with AsyncExitStack() as stack:
        players = await (await Deployment(managed, "whist", stack).start(*SERVICES)).clients(2)
        await play_games(players, 1)
        stats = await players[0].stats()
        await tool("pg_dump", managed.database_url, "--format=custom", f"--file={tmp_path}/dump")

    async with AsyncExitStack() as stack:
        after = Deployment(managed, "restored", stack)
        await migrate(after.settings(), ())
        await tool(
            "pg_restore",
            after.database_url,
            "--no-owner",
            "--single-transaction",
            tmp_path / "dump",
        )
        restored = await whist(
            *("admin", "restored"),
            WHIST_SECRETS_DIR=managed.secrets,
            WHIST_DATABASE_URL=after.database_url,
            WHIST_ADMIN_DATABASE_USER="the dba",
            WHIST_ADMIN_DATABASE_PASSWORD=PASSWORD,
            PGSSLMODE="require",  # Meant for some other Postgres.
        )
        assert "now void: 0." in restored.out, restored.err
        node = await after.start(*SERVICES)
        player, operator = await node.client(session=players[0].session), await node.key_holder()
        assert await player.stats() == stats

        await operator.admin.rebuild("to see that it can")
        await operator.auditor.wait_for_rebuild()
        assert await player.stats() == stats
        ledger = await after.connect("ledger")
        assert await ledger.fetchval("select count(*) from ledger.g1_games") == 1
        await ledger.execute(
            "update ledger.generations set retired_at = '2000-01-01' where state = 'retired'"
        )
        with closing(await Database.connect(after.settings(), "ledger")) as database:
            await Generations(database).drop_retired()
        assert await ledger.fetchval("select to_regclass('ledger.g1_games') is null")
        await tool("pg_dump", after.database_url, f"--file={tmp_path}/again")
