"""Each module here is one projection of the log. docs/contributors/extending.md adds one."""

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
