"""The games in play: when each is next due, whose they are, and when service was last down."""

from collections.abc import Collection
from typing import NamedTuple

from whist_eventlog.reader import SQL, Milestone, read_event
from whist_service.clock import to_datetime, to_ms
from whist_service.database import Database
from whist_service.paging import Page


class Outage(NamedTuple):
    start_ms: int
    end_ms: int


class Schedule:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def due(self, now_ms: int, skipping: Collection[str], limit: int) -> dict[str, int]:
        """Games and when they fell due, the longest overdue first."""
        now = to_datetime(now_ms)
        rows = await self._database.fetch(SQL["due_games"], now, list(skipping), limit)
        return {game_id: to_ms(due_at) for game_id, due_at in rows}

    async def games_of(self, player_id: str, page: Page) -> tuple[list[str], str]:
        found = await self._database.fetch(
            SQL["live_games_of"], player_id, page.below, page.rows_to_fetch
        )
        rows, next_token = page.split(found, "position")
        return [row["game_id"] for row in rows], next_token

    async def openings(self, page: Page) -> tuple[list[Milestone], str]:
        found = await self._database.fetch(SQL["live_openings"], page.below, page.rows_to_fetch)
        rows, next_token = page.split(found, "position")
        firsts = [(position, read_event(body)) for position, body in rows]
        return [Milestone(at, event.game_opened, event) for at, event in firsts], next_token

    async def beat(self, now_ms: int, longest_gap_ms: int) -> Outage | None:
        """Note that a replica is in service. Returns the latest time that none was."""
        ((start, end),) = await self._database.fetch(
            SQL["beat"], to_datetime(now_ms), to_datetime(now_ms - longest_gap_ms)
        )
        return Outage(to_ms(start), to_ms(end)) if end else None
