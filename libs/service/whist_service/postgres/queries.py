"""Named queries, from `.sql` files in aiosql's form.

`-- name: room(id)^` makes `await SQL.room(database, id=...)`. The mark at the end says what that
gives: `^` a row or None, `$` a value or None, `!` nothing, and no mark a list of rows.
"""

from collections.abc import Awaitable
from pathlib import Path
from typing import Any, Protocol, cast

import aiosql
from aiosql.adapters.asyncpg import AsyncPGAdapter


class Fetches(Protocol):
    """A `Database`, or one of its connections."""

    async def fetch(self, query: str, /, *arguments: Any) -> list[Any]: ...


class Query(Protocol):
    def __call__(self, database: Fetches, /, **arguments: object) -> Awaitable[Any]: ...


class Queries(Protocol):
    def __getattr__(self, name: str) -> Query: ...


class _Adapter(AsyncPGAdapter):
    """aiosql's own would take connections behind `Database`'s back, and yield rows one by one."""

    is_aio_driver = False  # So that what these methods return is handed back as it is.

    def select(self, database: Fetches, name: str, sql: str, arguments: Any, *_: object) -> Any:
        return database.fetch(sql, *[arguments[each] for each in self.var_sorted[name]])

    async def select_one(self, *query: Any) -> Any:
        return next(iter(await self.select(*query)), None)

    async def select_value(self, *query: Any) -> Any:
        return next((row[0] for row in await self.select(*query)), None)

    insert_update_delete = select


def parse_queries(text: str) -> Queries:
    return cast(Queries, aiosql.from_str(text, cast(Any, _Adapter)))


def queries_beside(module_file: str) -> Queries:
    return parse_queries(Path(module_file).with_suffix(".sql").read_text())
