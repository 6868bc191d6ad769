import pytest

from tests.unit.table.scenario import Given, adds_randomness, plays, resigns
from whist_eventlog.store import Outage
from whist_rules import view_of
from whist_table.game.commands import CloseRandomness, ExtendClock
from whist_table.game.deadlines import AskBot, InService, due_ms, what_is_due
from whist_table.game.decisions import decide

PAUSE_MS = 800


def due(given, at_s, outage=None, vouched_s=None):
    service = InService(1000 * (at_s if vouched_s is None else vouched_s), outage)
    return what_is_due(given.state, service, 1000 * at_s, PAUSE_MS)


def test_the_wait_for_randomness_ends_at_its_deadline():
    assert [due(Given(), at_s) for at_s in (9.999, 10)] == [None, CloseRandomness()]


def test_at_a_turns_deadline_the_stand_in_is_shown_that_seats_view():
    given = Given().dealt()
    assert due(given, 29.999) is None
    assert due(given, 30) == AskBot("normal", view_of(given.state.game, 0))


def test_a_deadline_is_not_judged_past_the_last_heartbeat():
    assert due(Given().dealt(), at_s=500, vouched_s=29) is None


def test_a_bot_moves_after_its_pause_whatever_the_outage():
    given = Given(bots=[1]).dealt().after(plays(0, "AS", turn=1), at_s=5)
    assert due(given, 5.799) is None
    assert due(given, 5.8, Outage(0, 5_500)).bot == "easy"


def test_a_turn_gets_a_fresh_clock_for_each_of_three_outages():
    given = Given().dealt()
    for end_s in (100, 200, 300):
        outage = Outage(1000 * (end_s - 90), 1000 * end_s)
        assert due(given, end_s, outage) == ExtendClock(outage)
        assert due(given.after(ExtendClock(outage), at_s=end_s), end_s, outage) is None
    assert isinstance(due(given, 400, Outage(310_000, 400_000)), AskBot)


@pytest.mark.parametrize(("turn_s", "is_extended"), [(30, False), (2, True)])
def test_a_turn_that_begins_after_an_outage_has_time_to_reconnect(turn_s, is_extended):
    given = Given(turn_s=turn_s).dealt().after(plays(0, "AS", turn=1), at_s=101)
    assert bool(due(given, 101, Outage(0, 100_000))) == is_extended


@pytest.mark.parametrize(
    ("given", "command", "next_look_ms"),
    [
        (Given(), adds_randomness(0), 10_000),
        (Given().dealt(), plays(0, "AS", turn=1), 35_000),
        (Given(bots=[1]).dealt(), plays(0, "AS", turn=1), 5_000 + PAUSE_MS),
        (Given().dealt(), resigns(0), 5_000),
    ],
)
def test_the_next_look_is_never_later_than_what_falls_due(given, command, next_look_ms):
    events = decide(given.state, command, 5_000)
    assert due_ms(given.state, events, 5_000, PAUSE_MS) == next_look_ms
    assert due(given.after(command, at_s=5), next_look_ms / 1000)


def test_clocks_wait_for_an_outage_to_end_but_not_for_ever():
    given = Given().dealt()

    def due_in_the_outage(at_s):
        return what_is_due(given.state, InService(1000 * at_s, None, 9000), 1000 * at_s, PAUSE_MS)

    for at_s in (60, 120, 180):
        assert due_in_the_outage(at_s - 1) is None
        assert due_in_the_outage(at_s) == ExtendClock(Outage(9000, 1000 * at_s))
        given.after(due_in_the_outage(at_s), at_s=at_s)
    assert isinstance(due_in_the_outage(240), AskBot)
