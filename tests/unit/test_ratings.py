from itertools import pairwise
from random import Random

import pytest

from whist_stats.ratings import UNRATED, Rating, rate


def test_the_model_is_pinned():
    after = rate([UNRATED, Rating(1800, 60, 40), Rating(1200, 200, 1)], [1, 2, 2])
    assert [rating.value for rating in after] == pytest.approx([1611.9, 1789.2, 1207.3], abs=0.05)
    assert [rating.games for rating in after] == [1, 41, 2]
    assert rate([UNRATED] * 2, [1, 2])[0][:2] == pytest.approx((1550.0, 196.9), abs=0.05)


def test_among_equals_a_better_place_earns_more_and_a_shared_one_the_same():
    first, second, third, also_third, fifth = rate([UNRATED] * 5, [1, 2, 3, 3, 5])
    assert first.value > second.value > third.value > fifth.value
    assert third == pytest.approx(also_third)


def test_ratings_find_the_stronger_player_through_much_luck():
    rng, skills, ratings = Random(1), [0, 0.5, 1, 1.5], [UNRATED] * 4
    for _ in range(300):
        form = [rng.gauss(skill, 1) for skill in skills]
        ratings = rate(ratings, [1 + sum(other > own for other in form) for own in form])
    assert all(weaker.value + 50 < stronger.value for weaker, stronger in pairwise(ratings))
