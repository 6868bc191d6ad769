"""Postgres, as services use it: a bounded pool, and outages as one typed error."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, Final, Self

import asyncpg
from asyncpg import Pool, Record

from whist_protocol.errors import Reason, WhistError, overloaded
from whist_service.postgres.primary import Primary, primary_of
from whist_service.settings import Settings
from whist_service.setup_errors import SetupError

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
    asyncpg.InvalidPasswordError,  # It was changed under a running service.
    asyncpg.DeadlockDetectedError,
    asyncpg.PostgresSystemError,  # The disk is failing.
    asyncpg.ReadOnlySQLTransactionError,  # A standby, or a hosted server whose disk is full.
    asyncpg.IdleInTransactionSessionTimeoutError,
)
_SESSION: Final = {
    "jit": "off",
    "default_transaction_isolation": "read committed",
    # A frozen service must not keep its locks.
    "idle_in_transaction_session_timeout": "4s",
    # Nor may one that was cut off keep its connections, of which Postgres has few.
    "tcp_keepalives_idle": "10",
    "tcp_keepalives_interval": "5",
    "tcp_keepalives_count": "3",
}


def role_of(service: str) -> str:
    return f"whist_{service}"


def cannot_connect(user: str, error: Exception) -> SetupError:
    return SetupError(f"cannot connect to Postgres as {user}: {str(error) or 'no answer'}")


def _not_answering() -> WhistError:
    return WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, "the database is not answering; try again")


class Database:
    def __init__(
        self,
        pool: "Pool[Record]",
        primary: Primary,
        is_down: Callable[[], bool],
        timeout_s: float,
        max_waiting: int,
    ) -> None:
        self._pool = pool
        self._primary = primary
        self._is_down = is_down
        self._timeout_s = timeout_s
        self._max_users = MAX_CONNECTIONS + max_waiting
        self._users = 0
        self._front_of_the_queue = asyncio.Semaphore(MAX_CONNECTIONS)

    @classmethod
    async def connect(
        cls,
        settings: Settings,
        service: str,
        is_down: Callable[[], bool] = lambda: False,
        timeout_s: float = TIMEOUT_S,
    ) -> Self:
        """While `is_down` says so, queries fail at once instead of waiting to time out."""
        primary = primary_of(settings.required("database_url"))
        try:
            pool = await asyncpg.create_pool(
                connect=primary.connect,
                user=role_of(service),
                password=settings.required(f"{service}_database_password"),
                min_size=1,
                max_size=MAX_CONNECTIONS,
                timeout=TIMEOUT_S,
                command_timeout=timeout_s,
                server_settings={
                    **_SESSION,
                    "application_name": role_of(service),
                    # A query that was given up on must not run for ever.
                    "statement_timeout": f"{timeout_s + 1}s",
                },
                reset=_keep_session,
            )
        except (*OUTAGES, asyncpg.PostgresError) as error:
            raise cannot_connect(role_of(service), error) from None
        return cls(pool, primary, is_down, timeout_s, settings.max_waiting_for_database)

    def close(self) -> None:
        self._pool.terminate()

    async def fetch(self, query: str, *arguments: Any) -> list[Record]:
        async with self.connection() as connection:
            return await connection.fetch(query, *arguments)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Connection]:
        async with self.connection() as connection, connection.transaction():
            with self._dropping_a_failed_server():  # Before the rollback, which would wait as well.
                yield connection

    @asynccontextmanager
    async def connection(self, goes_first: bool = False) -> AsyncIterator[Connection]:
        if self._is_down():
            raise _not_answering()
        if self._users >= self._max_users and not goes_first:
            raise overloaded()
        self._users += 1
        try:
            # The pool's own timeout would cost a task, and two turns of the loop, on every query.
            async with (
                asyncio.timeout(self._timeout_s),
                nullcontext() if goes_first else self._front_of_the_queue,
            ):
                connection = await self._pool.acquire()
            try:
                with self._dropping_a_failed_server():
                    yield connection
            finally:
                await self._pool.release(connection, timeout=self._timeout_s)
        except OUTAGES as error:
            raise _not_answering() from error
        except asyncpg.InternalServerError as error:
            # A spent quota or a limit on file size has no code of its own, but comes from here.
            if (error.sqlstate, getattr(error, "server_source_filename", "")) == ("XX000", "md.c"):
                raise _not_answering() from error
            raise
        finally:
            self._users -= 1

    @contextmanager
    def _dropping_a_failed_server(self) -> Iterator[None]:
        """A query that times out is dropped with its connection, and never cancelled.

        A frozen server would not confirm the cancellation. One that waits for its standby would,
        and would then show a commit that the standby lacks.
        """
        times_dropped = self._primary.times_dropped
        try:
            yield
        except (TimeoutError, asyncpg.ReadOnlySQLTransactionError):
            self._primary.drop_connections()
            raise
        except AttributeError as error:
            if self._primary.times_dropped == times_dropped:
                raise
            # What asyncpg raises if a connection is dropped between two steps of a query.
            raise ConnectionAbortedError from error


class Urgently:
    """For a few tasks that finish what is begun. Their queries pass the queue for a connection."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def fetch(self, query: str, *arguments: Any) -> list[Record]:
        async with self._database.connection(goes_first=True) as connection:
            return await connection.fetch(query, *arguments)


async def _keep_session(_connection: object) -> None:
    """Nothing here changes a session, so the pool's reset would only add a round trip."""
