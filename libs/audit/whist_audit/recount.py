"""Every player's figures, counted afresh from verified games, to set beside the ledger's."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from whist.v1.audit_pb2 import Figures
from whist.v1.events_pb2 import Event
from whist_stats.outcomes import add_to_stats, meetings_in, no_stats, outcomes_of
from whist_stats.ratings import UNRATED, Rating, rate


class Recount:
    def __init__(self) -> None:
        self._figures: defaultdict[str, Figures] = defaultdict(lambda: Figures(stats=no_stats()))
        self._ratings: dict[str, Rating] = {}

    def add(self, events: Sequence[Event]) -> None:
        outcomes = outcomes_of(events)
        for outcome in outcomes:
            add_to_stats(self._figures[outcome.player_id].stats, outcome)
        for player_id, opponent_id, ahead, behind in meetings_in(outcomes):
            tag = int(opponent_id[:4], 16) + 1
            self._figures[player_id].rivalries_sum += tag * (1 + 3 * ahead + 7 * behind)
        if events[0].game_opened.setup.rated:
            before = [self._ratings.get(outcome.player_id, UNRATED) for outcome in outcomes]
            after = rate(before, [outcome.standing for outcome in outcomes])
            for outcome, rating in zip(outcomes, after, strict=True):
                self._ratings[outcome.player_id] = rating
                self._figures[outcome.player_id].ratings_sum += rating.value

    def compare(self, served: Sequence[Figures], after_id: str) -> Iterator[str]:
        """`served` is the page of players after that id. An empty one says that there are none."""
        by_id = {each.player_id: each for each in served}
        last_id = served[-1].player_id if served else "~"
        counted = {player_id for player_id in self._figures if after_id < player_id <= last_id}
        for player_id in sorted(counted | by_id.keys()):
            if wrong := list(self._differences(player_id, by_id.get(player_id, Figures()))):
                yield f"player {player_id}: the ledger has {'; '.join(wrong[:3])}"

    def _differences(self, player_id: str, served: Figures) -> Iterator[str]:
        own = self._figures.get(player_id) or Figures(stats=no_stats())
        for field in own.stats.DESCRIPTOR.fields:
            theirs, ours = getattr(served.stats, field.name), getattr(own.stats, field.name)
            if field.name != "rating" and theirs != ours:
                told = f"{theirs} where the events give {ours}" if type(ours) is int else "wrong"
                yield f"{field.name} {told}"
        rating = self._ratings[player_id].to_proto() if player_id in self._ratings else None
        for name in ("value", "deviation", "score", "games"):
            theirs, ours = getattr(served.stats.rating, name), getattr(rating, name, 0)
            if not _is_near(theirs, ours):
                yield f"rating {name} {theirs:.6g} where the events give {ours:.6g}"
        if served.rivalries_sum != own.rivalries_sum:
            yield "a wrong head-to-head record"
        if not _is_near(served.ratings_sum, own.ratings_sum):
            yield "a wrong rating history"


def _is_near(theirs: float, ours: float) -> bool:
    """Two machines' exponentials may differ in the last digit."""
    return math.isclose(theirs, ours, rel_tol=1e-10)
