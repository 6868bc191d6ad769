"""Each of the chaos run's checks on a game can fail, and its plan and figures are right."""

from collections import Counter
from pathlib import Path
from random import Random

import pytest

from tests.chaos.checks import LOST, REFUSED_YET_STORED, check_game
from tests.chaos.faults import Kind
from tests.chaos.plan import plan
from tests.chaos.report import Firing, figures_of
from tests.chaos.stories import Attempt, Sight, Story
from whist.v1.events_pb2 import ACTOR_CLOCK, Event
from whist_audit import read_proof
from whist_protocol.events import MOVES, move_in
from whist_protocol.replays import replay_of
from whist_protocol.secrecy import seen_by

HONEST = Path(__file__).parents[2] / "docs" / "vectors" / "honest.json"


@pytest.fixture
def log():
    events = [Event.FromString(body) for body in read_proof(HONEST).game.bodies]
    for event in events:
        event.request_id = str(event.sequence)
    return events


@pytest.fixture
def story(log):
    view = replay_of(log, False, 0, 1).view.SerializeToString()
    shown = [seen_by(event, 0).SerializeToString() for event in log[1:]]
    attempts = [
        Attempt(event.request_id, *move_in(event), "accepted", event.sequence, 0)
        for event in log
        if event.WhichOneof("kind") in MOVES
    ]
    return Story(attempts, [Sight(0, [(1, view)], shown, stayed=True)])


def test_an_honest_game_passes(story, log):
    assert list(check_game(story, log)) == []


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"outcome": "refused"}, REFUSED_YET_STORED),
        ({"sequence": 1}, LOST),
        ({"request_id": "another", "outcome": "unknown"}, "a move that nobody sent is in the log"),
    ],
)
def test_an_answer_that_the_log_belies(story, log, change, complaint):
    story.attempts[0] = story.attempts[0]._replace(**change)
    assert list(check_game(story, log)) == [complaint]


def test_a_doubled_move_a_lost_turn_and_an_unfinished_game(story, log):
    first, second, third = (log[attempt.sequence - 1] for attempt in story.attempts[:3])
    second.request_id, third.actor = first.request_id, ACTOR_CLOCK
    assert set(check_game(story, log[:-1])) >= {
        "a move is in the log twice",
        "a player who was there lost a turn to the clock",
        "the game did not end",
    }


def test_a_leak_a_short_stream_and_a_gap(story, log):
    shown = story.sights[0].events
    deal = next(event for event in log if event.HasField("hand_dealt"))
    shown[deal.sequence - 2] = deal.SerializeToString()
    assert "a stream showed what is hidden" in check_game(story, log)
    del shown[-1]
    assert "a stream stopped short" in check_game(story, log)
    del shown[3]
    assert "a stream had a gap or a repeat" in check_game(story, log)


def test_a_page_is_held_to_every_event_from_the_first(story, log):
    shown = [seen_by(event, 0).SerializeToString() for event in log]
    story.sights[0] = Sight(0, [], shown, stayed=True)
    assert list(check_game(story, log)) == []
    shown[0] = log[0].SerializeToString()
    assert "a stream showed what is hidden" in check_game(story, log)
    del shown[0]
    assert "a stream had a gap or a repeat" in check_game(story, log)


def test_faults_come_equally_often_and_no_pair_needs_the_same_part():
    kinds = dict.fromkeys("ab", Kind(None, frozenset(["postgres"]))) | {"c": Kind(None)}
    steps = Counter(plan(kinds, singles=9, pairs=4, random=Random(1)))
    assert steps == {("a",): 3, ("b",): 3, ("c",): 3, ("a", "c"): 2, ("b", "c"): 2}


def test_a_pause_counts_whole_and_from_the_promotion_and_only_for_its_own_fault():
    def story_of(*times, **more):
        return Story([Attempt("", 0, None, "accepted", 0, at) for at in times], **more)

    stories = [
        story_of(1, 9, 16, 17, 40, 90),
        story_of(18, 19, asked_for_at=12),
        story_of(5, 50, is_brisk=False),
    ]
    promotion = Firing(("promote",), started_at=10, repaired_at=16.5, promoted_at=14)
    assert figures_of([promotion], stories) == (7, 2, 6)
