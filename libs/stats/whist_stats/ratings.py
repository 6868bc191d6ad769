"""Ratings for games of several players, with shared places."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from openskill.models import BradleyTerryFull

from whist.v1 import stats_pb2


class Rating(NamedTuple):
    value: float = 1500.0
    deviation: float = 200.0
    games: int = 0

    @property
    def score(self) -> float:
        return self.value - 2 * self.deviation

    def to_proto(self) -> stats_pb2.Rating:
        return stats_pb2.Rating(
            value=self.value, deviation=self.deviation, score=self.score, games=self.games
        )


UNRATED: Final = Rating()

# Every parameter is given, and the library's version is pinned: a change would alter all ratings.
# Its default model, Plackett-Luce, can reward a lone fifth place above a shared third.
_MODEL: Final = BradleyTerryFull(
    mu=UNRATED.value,
    sigma=UNRATED.deviation,
    beta=200.0,
    tau=4.0,
    kappa=0.0001,
    margin=0.0,
    limit_sigma=False,
    balance=False,
)


def rate(before: Sequence[Rating], standings: Sequence[int]) -> list[Rating]:
    teams = [[_MODEL.rating(rating.value, rating.deviation)] for rating in before]
    rated = _MODEL.rate(teams, ranks=[float(standing) for standing in standings])
    return [
        Rating(after.mu, after.sigma, rating.games + 1)
        for rating, (after,) in zip(before, rated, strict=True)
    ]
