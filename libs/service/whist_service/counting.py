"""Counts of things in use, which must not grow with everything ever counted."""

from collections import Counter
from typing import TypeVar

K = TypeVar("K")


def count_down(counts: Counter[K], key: K) -> int:
    counts[key] -= 1
    if not counts[key]:
        del counts[key]
    return counts[key]
