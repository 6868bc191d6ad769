"""Given the parts' pulses, second by second, then these outages."""

from whist_eventlog.store import Heartbeat, Outage
from whist_table.replica.outages import RETIRED_AFTER_MS, after_beat

START_S = 1000


def outages(**pulses):
    """Each part has a mark for each second: `x` if it is heard, and `.` if it says goodbye."""
    heartbeat, found = Heartbeat(), []
    for second, marks in enumerate(zip(*pulses.values(), strict=True)):
        now_ms = 1000 * (START_S + second)
        parts = {name.replace("_", "/"): mark for name, mark in zip(pulses, marks, strict=True)}
        heard = {name: now_ms for name, mark in parts.items() if mark != "-"}
        if any(name.startswith("table") for name in heard):
            left = [name for name, mark in parts.items() if mark == "."]
            heartbeat = after_beat(heartbeat, now_ms, heard, left, 1500)
            if heartbeat.outage and heartbeat.outage not in found:
                found.append(heartbeat.outage)
    return [tuple(at_ms // 1000 - START_S for at_ms in each) for each in found]


def test_parts_that_are_always_heard_have_no_outage():
    assert outages(table_a="xxxx", edge_a="xxxx", gateway_a="--xx") == []


def test_a_time_with_no_table_is_an_outage_whichever_one_ends_it():
    assert outages(table_a="xx------xx") == [(1, 8)]
    assert outages(table_a="xx--------", table_b="--------xx") == [(1, 8)]


def test_the_last_gateways_silence_is_an_outage_until_any_is_heard():
    tables = "x" * 14
    assert outages(table_a=tables, gateway_a="xx----------xx") == [(1, 12)]
    assert outages(table_a=tables, gateway_a="xx" + "-" * 12, gateway_b="-" * 12 + "xx") == [
        (1, 12)
    ]


def test_one_of_several_is_waited_for_only_until_its_players_have_moved():
    assert outages(table_a="x" * 12, table_b="xx----------") == [(1, 6)]


def test_a_table_that_starts_while_the_edge_is_down_knows_that_it_is():
    assert outages(
        table_a="xxxx--------", edge_a="xx----------", table_b="----xxxxxxxx", edge_b="----------xx"
    ) == [(1, 10)]


def test_after_a_long_stop_the_edge_is_still_waited_for():
    stop = "-" * (2 * RETIRED_AFTER_MS // 1000)
    ((_, end_s),) = outages(table_a=f"x{stop}xxxxxxxxx", edge_a=f"x{stop}--------x")
    assert end_s == len(stop) + 9


def test_a_part_that_says_goodbye_is_missed_only_if_it_was_the_last():
    assert outages(table_a="xxxxxxxx", table_b="x.------") == []
    assert outages(table_a="xxxxxxxx", gateway_a="x.------", gateway_b="------xx") == [(1, 6)]


def test_a_gateway_that_is_gone_for_good_is_given_up():
    seconds = RETIRED_AFTER_MS // 1000
    assert outages(table_a="x" * (seconds + 9), gateway_a="x" + "-" * (seconds + 8)) == [
        (0, seconds)
    ]


def test_an_outage_that_a_released_replica_dated_tomorrow_ends_now():
    poisoned = Heartbeat(1, 9000, outage=Outage(8000, 86_400_000))
    assert after_beat(poisoned, 9500, {}, (), 1500).outage == Outage(8000, 9500)
