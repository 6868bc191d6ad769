"""Each of the chaos run's checks on a game can fail."""

from pathlib import Path

import pytest

from tests.chaos.checks import LOST, REFUSED_YET_STORED, check_game
from tests.chaos.players import Attempt, Sight, Story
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
