"""When the clock is set back, what was soon due would wait until it had caught up."""

from datetime import datetime, timedelta
from typing import Final

from whist_lobby.infrastructure.environment import Environment
from whist_lobby.rooms.store import CHECK_AFTER
from whist_service.postgres.queries import queries_beside

SQL: Final = queries_beside(__file__)
CLOCKS_DIFFER_BY: Final = timedelta(seconds=5)


class Rewinder:
    def __init__(self, env: Environment) -> None:
        self._env = env
        self._last: datetime | None = None
        """None at first, since it may have been set back while no lobby ran."""

    async def run_once(self) -> None:
        now, database = self._env.now(), self._env.database
        if self._last is None or now < self._last:
            latest = now + CLOCKS_DIFFER_BY
            await SQL.allowances(database, latest=latest)
            await SQL.tickets(database, latest=latest)
            await SQL.seats(database, latest=latest)
            for state in ("starting", "playing"):
                await SQL.rooms(database, state=state, due=latest + CHECK_AFTER[state])
        self._last = now
