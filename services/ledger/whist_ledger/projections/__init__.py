"""Each module here is one projection of the log. To add one, add a file that has:

- `VERSION`, to be raised whenever its tables or their meaning change;
- `TABLES`, the SQL that makes them;
- `project(tables, games)`, which runs in the transaction that moves the checkpoint.

The ledger sees that the set has changed, and builds new tables from the start of the log.
"""

import importlib
import pkgutil
from typing import Protocol, cast

from whist_ledger.batch import Game
from whist_ledger.tables import Tables


class Projection(Protocol):
    VERSION: int
    TABLES: str

    async def project(self, tables: Tables, games: list[Game]) -> None: ...


def all_projections() -> dict[str, Projection]:
    return {
        module.name: cast(Projection, importlib.import_module(f"{__name__}.{module.name}"))
        for module in pkgutil.iter_modules(__path__)
    }
