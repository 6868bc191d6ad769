"""Which faults come, in what order, and which of them together."""

from itertools import combinations, islice

ALWAYS_ALONE = "rolling-restart"
"""It takes every replica in turn, and waits for all the others to be well."""


def possible_pairs(kinds):
    return [
        (first, second)
        for first, second in combinations(sorted(kinds.keys() - {ALWAYS_ALONE}), 2)
        if not kinds[first].needs & kinds[second].needs
    ]


def plan(kinds, singles, pairs, random):
    """Each step is the names of one fault, or of two."""
    steps = [
        *islice(_deal([(name,) for name in kinds], random), singles),
        *islice(_deal(possible_pairs(kinds), random), pairs),
    ]
    return random.sample(steps, len(steps))


def _deal(pack, random):
    """Like cards, so that each comes up before any comes twice."""
    while pack:
        yield from random.sample(pack, len(pack))
