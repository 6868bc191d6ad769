"""Bots. Each module in `strategies` is one, named after its file, with a `choose` function."""

import importlib
import pkgutil
from collections.abc import Callable
from random import Random
from typing import Final

from whist_bots import strategies
from whist_rules import Move, View

Strategy = Callable[[View, Random], Move]
"""Picks a legal move, given just what a person in that seat sees, and randomness of its own."""

STRATEGIES: Final[dict[str, Strategy]] = {
    module.name: importlib.import_module(f"{strategies.__name__}.{module.name}").choose
    for module in pkgutil.iter_modules(strategies.__path__)
    if not module.name.startswith("_")
}
