"""The lobby's parts that need no server."""

from ipaddress import ip_network
from itertools import combinations
from random import Random

import pytest

from whist_lobby.matching.grouping import Waiting, form_tables
from whist_lobby.rooms.codes import new_code, read_code
from whist_protocol.errors import WhistError
from whist_service.access.addresses import client_address


def tables(queue, seats):
    return [sorted(each.player_id for each in table) for table in form_tables(queue, seats, 15)]


def waiting(name, rating, waited_s=0, allows_bots=False):
    return Waiting(rating, name, waited_s, allows_bots)


def test_near_ratings_sit_together():
    queue = [waiting("a", 1200), waiting("b", 1800), waiting("c", 1250), waiting("d", 1790)]
    assert sorted(tables(queue, 2)) == [["a", "c"], ["b", "d"]]


@pytest.mark.parametrize(("gap", "seated_after_s"), [(100, 0), (400, 20), (5000, 60)])
def test_the_range_widens_with_the_wait_of_both(gap, seated_after_s):
    def seated(first_s, second_s):
        return bool(tables([waiting("a", 0, first_s), waiting("b", gap, second_s)], 2))

    assert seated(seated_after_s, seated_after_s)
    assert seated(600, max(seated_after_s - 1, 0)) == (seated_after_s == 0)


def test_among_equals_those_who_waited_longest_go_first():
    queue = [waiting("a", 1500, 1), waiting("b", 1500, 9), waiting("c", 1500, 5)]
    assert tables(queue, 2) == [["b", "c"]]


def test_bots_come_only_after_a_wait_and_only_to_those_who_allow_them():
    queue = [waiting("a", 0, 14, True), waiting("b", 0, 99), waiting("c", 0, 1, True)]
    assert tables(queue, 4) == []
    assert tables([waiting("a", 0, 15, True), *queue[1:]], 4) == [["a", "c"]]


@pytest.mark.parametrize("seats", range(2, 8))
def test_in_any_queue_nobody_sits_twice_or_out_of_range(seats):
    rng = Random(seats)
    queue = [
        waiting(str(n), rng.gauss(1500, 300), rng.uniform(0, 70), rng.random() < 0.3)
        for n in range(500)
    ]
    formed = list(form_tables(queue, seats, 15))
    seated = [each for table in formed for each in table]
    assert len(set(seated)) == len(seated) > 450
    for table in formed:
        assert len(table) == seats or all(each.allows_bots for each in table)
        for a, b in combinations(table, 2):
            waited_s = min(a.waited_s, b.waited_s)
            assert waited_s >= 60 or abs(a.rating - b.rating) <= 100 + 15 * waited_s


def test_a_code_forgives_case_spaces_and_look_alikes():
    for typed in ("01ABV1", " oI-ab vl\n", "O\u20131\u00a0abul\u200b", "\uff10\uff11ABV1"):
        assert read_code(typed) == "01ABV1"
    assert all(read_code(code) == code for code in (new_code() for _ in range(200)))


@pytest.mark.parametrize("typed", ["", "ABCDE", "ABCDEFG", "ABCDE\0", "ABCDE%"])
def test_what_is_no_code(typed):
    with pytest.raises(WhistError, match="INVALID_CODE"):
        read_code(typed)


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("ipv4:192.0.2.1:5000", "198.51.100.1", "192.0.2.1"),
        ("ipv4:10.0.0.2:5000", "203.0.113.9, 198.51.100.1, 10.0.0.3", "198.51.100.1"),
        ("ipv4:10.0.0.2:5000", "203.0.113.9, nonsense", "10.0.0.2"),
        ("ipv6:%5B2001:db8::7%5D:5000", "", "2001:db8::/64"),
        ("ipv6:[::ffff:192.0.2.1]:5000", "", "192.0.2.1"),
    ],
)
def test_the_address_that_limits_count(peer, forwarded, address):
    assert client_address(peer, forwarded, [ip_network("10.0.0.0/8")]) == address
