"""Postgres, as services use it: named queries from `.sql` files, and outages as one typed error."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import resources
from typing import TYPE_CHECKING, Any, Final, Self

import asyncpg
from asyncpg import Record

from whist_protocol.errors import Reason, WhistError
from whist_service.settings import Settings, SetupError

if TYPE_CHECKING:
    Connection = asyncpg.Connection[Record] | asyncpg.pool.PoolConnectionProxy[Record]
else:
    Connection = asyncpg.Connection

TIMEOUT_S: Final = 5
MAX_CONNECTIONS: Final = 8
OUTAGES: Final = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.DeadlockDetectedError,
)
_SESSION: Final = {
    "jit": "off",
    "default_transaction_isolation": "read committed",
    # A frozen service must not keep its locks.
    "idle_in_transaction_session_timeout": "10s",
}


def load_queries(package: str, file: str = "queries.sql") -> dict[str, str]:
    """The statements of a file, by the `-- name:` line above each."""
    text = resources.files(package).joinpath(file).read_text()
    _preamble, *parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def role_of(service: str) -> str:
    return f"whist_{service}"


def cannot_connect(user: str, error: Exception) -> SetupError:
    return SetupError(f"cannot connect to Postgres as {user}: {error or 'no answer'}")


class Database:
    def __init__(self, pool: "asyncpg.Pool[Record]") -> None:
        self._pool = pool

    @classmethod
    async def connect(cls, settings: Settings, service: str) -> Self:
        try:
            pool = await asyncpg.create_pool(
                settings.required("database_url"),
                user=role_of(service),
                password=settings.required(f"{service}_database_password"),
                min_size=1,
                max_size=MAX_CONNECTIONS,
                timeout=TIMEOUT_S,
                command_timeout=TIMEOUT_S,
                server_settings={**_SESSION, "application_name": role_of(service)},
                reset=_keep_session,
            )
        except (*OUTAGES, asyncpg.PostgresError) as error:
            raise cannot_connect(role_of(service), error) from None
        return cls(pool)

    def close(self) -> None:
        self._pool.terminate()

    async def fetch(self, query: str, *arguments: Any) -> list[Record]:
        async with self.connection() as connection:
            return await connection.fetch(query, *arguments)

    async def fetch_one(self, query: str, *arguments: Any) -> Record | None:
        async with self.connection() as connection:
            return await connection.fetchrow(query, *arguments)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        async with self.connection() as connection, connection.transaction():
            yield connection

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        try:
            async with self._pool.acquire(timeout=TIMEOUT_S) as connection:
                yield connection
        except OUTAGES as error:
            message = "the database is not answering; try again"
            raise WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, message) from error


async def _keep_session(_connection: object) -> None:
    """Nothing here changes a session, so the pool's reset would only add a round trip."""
