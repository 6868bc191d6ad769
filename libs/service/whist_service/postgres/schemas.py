"""Numbered SQL migrations. An administrator applies them, so that no service owns its tables."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib import resources
from typing import Final

import asyncpg
import structlog

from whist_service.postgres.database import OUTAGES, Connection, cannot_connect, role_of
from whist_service.postgres.queries import Fetches, queries_beside
from whist_service.postgres.scram import scram_verifier
from whist_service.settings import Settings
from whist_service.setup_errors import SetupError

log = structlog.get_logger()
SQL: Final = queries_beside(__file__)
SERVICES_WITH_A_ROLE: Final = ("lobby", "table", "ledger")
FIRST_ANSWER_S: Final = 30
"""A service that gives up is started again, but nothing repeats a migration."""
_OLDEST_SERVED: Final = re.compile(r"-- oldest served: (\d+)\n")
"""The first line of a migration that older releases cannot run beside."""


@dataclass(frozen=True)
class Schema:
    name: str
    package: str
    """Its `migrations` folder holds files such as `0001_rooms.sql`, which are applied once. It may
    also hold `after_migrating.sql`, which is applied every time."""

    @cached_property
    def migrations(self) -> list[tuple[int, str]]:
        numbered = ((name[:4], text) for name, text in self._files.items())
        return sorted((int(number), text) for number, text in numbered if number.isdigit())

    @property
    def after_migrating(self) -> str | None:
        return self._files.get("after_migrating.sql")

    @cached_property
    def _files(self) -> dict[str, str]:
        files = resources.files(self.package).joinpath("migrations").iterdir()
        return {f.name: f.read_text(encoding="utf-8") for f in files if f.name.endswith(".sql")}


async def migrate(settings: Settings, schemas: Iterable[Schema]) -> None:
    """With no schemas it makes only the roles, and leaves the database empty for a restore."""
    async with _as_administrator(settings) as connection:
        await SQL.lock(connection)
        await _set_up_roles(connection, settings)
        for schema in schemas:
            await _upgrade(connection, schema)


@asynccontextmanager
async def _as_administrator(settings: Settings) -> AsyncIterator[Connection]:
    user = settings.admin_database_user
    try:
        connection = await asyncpg.connect(
            settings.required("database_url"),
            user=user,
            password=settings.required("admin_database_password"),
            timeout=FIRST_ANSWER_S,
        )
    except (*OUTAGES, asyncpg.PostgresError) as error:
        raise cannot_connect(user, error) from None
    try:
        yield connection
    except (*OUTAGES, asyncpg.PostgresError) as error:
        raise SetupError(f"cannot migrate the database as {user}: {error}") from None
    finally:
        await connection.close()


async def _set_up_roles(connection: Connection, settings: Settings) -> None:
    for service in SERVICES_WITH_A_ROLE:
        role, secret = role_of(service), getattr(settings, f"{service}_database_password")
        password = secret.get_secret_value() if secret else None
        if password and await SQL.is_in_use(connection, role=role):
            await _check_is_current(settings, role, password)
        verifier = scram_verifier(password) if password else None
        await connection.execute(await SQL.role_statement(connection, role=role, verifier=verifier))


async def _check_is_current(settings: Settings, role: str, password: str) -> None:
    """A machine with secrets of its own would otherwise lock out the replicas that are running."""
    url = settings.required("database_url")
    try:
        trial = await asyncpg.connect(url, user=role, password=password, timeout=FIRST_ANSWER_S)
        await trial.close()
    except asyncpg.InvalidPasswordError:
        raise SetupError(
            f"{role} is connected to this Postgres with another password; "
            "use that deployment's secrets, or stop its services to change the password"
        ) from None


async def _upgrade(connection: Connection, schema: Schema) -> None:
    await SQL.prepare(connection)
    for version, statements in schema.migrations:
        oldest = int(declared[1]) if (declared := _OLDEST_SERVED.match(statements)) else 1
        while await SQL.version(connection, schema=schema.name) < version:
            try:
                async with connection.transaction():
                    await SQL.wait_briefly(connection)
                    await connection.execute(statements)
                    await SQL.record(connection, schema=schema.name, version=version, oldest=oldest)
                log.info("migrated", schema=schema.name, version=version)
            except asyncpg.LockNotAvailableError:
                log.info("a migration is waiting for a backup or a query", schema=schema.name)
                await asyncio.sleep(2)
    if schema.after_migrating:
        await connection.execute(schema.after_migrating)


async def check_was_mended(database: Fetches) -> None:
    """A restore from the backups' destination leaves a mark, since secrets may since be out."""
    if await SQL.has_restore_mark(database):
        raise SetupError("the database has been restored: run `whist admin restored` first")


async def remove_restore_mark(settings: Settings) -> None:
    async with _as_administrator(settings) as connection:
        await SQL.remove_restore_mark(connection)


async def check_schemas(database: Fetches, schemas: Iterable[Schema]) -> None:
    """A newer schema will do, unless it says otherwise, so two releases can run side by side."""
    try:
        stored = {name: versions for name, *versions in await SQL.versions(database)}
    except asyncpg.UndefinedTableError:
        stored = {}
    for schema in schemas:
        (current, oldest_served), (own, _) = stored.get(schema.name, (0, 0)), schema.migrations[-1]
        if current < own:
            raise SetupError(
                f"the {schema.name} schema is at version {current} and this release needs {own}: "
                "run `whist migrate`"
            )
        if own < oldest_served:
            raise SetupError(
                f"this release is too old for the database: it knows version {own} of the "
                f"{schema.name} schema, which now needs {oldest_served}"
            )
