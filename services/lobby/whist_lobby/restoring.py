"""After a restore, readies the lobby for players who remember more than it does."""

from contextlib import closing
from typing import Final

from whist.v1.admin_pb2 import Act
from whist_lobby import SCHEMA
from whist_lobby.admin.acts import record_act
from whist_service.clock import Clock
from whist_service.database import Database, load_queries
from whist_service.schemas import check_schemas
from whist_service.settings import Settings, SetupError

SQL: Final = load_queries("whist_lobby", "sql/restoring.sql")
_TIMEOUT_S: Final = 3600
"""Every player's row is rewritten."""


async def mend_after_restore(settings: Settings, act: Act, clock: Clock) -> None:
    """Refuses while a lobby or a table is running, so that a slip cannot void real games."""
    with closing(await Database.connect(settings, "lobby", timeout_s=_TIMEOUT_S)) as database:
        await check_schemas(database, [SCHEMA])
        async with database.transaction() as connection:
            if running := await connection.fetchval(SQL["other_users"]):
                raise SetupError(f"stop the services first; the database is in use by {running}")
            await record_act(connection, act, clock())
            for step in ("close_starting_rooms", "trust_later_tokens", "pass_lost_generations"):
                await connection.execute(SQL[step])
