"""One generation's tables. In a query, `{g}` stands for the start of their names."""

from dataclasses import dataclass
from typing import Any

from asyncpg import Record

from whist_service.postgres.queries import Fetches


@dataclass(frozen=True, slots=True)
class Tables:
    generation: int
    connection: Fetches

    def named(self, query: str) -> str:
        return query.replace("{g}", f"ledger.g{self.generation}")

    async def fetch(self, query: str, *arguments: Any) -> list[Record]:
        return await self.connection.fetch(self.named(query), *arguments)

    async def write(self, query: str, rows: list[tuple[Any, ...]]) -> None:
        """In one statement, which is given each column as an array."""
        if rows:
            await self.fetch(query, *zip(*rows, strict=True))
