"""Commands that need no server of their own."""

import json

import pytest

from tests.support.deployment import unused_address
from tests.support.processes import whist
from tests.support.wire import new_id


async def test_demo_starts_a_stack_plays_and_leaves_nothing_behind(tmp_path):
    outcome = await whist("demo", TMPDIR=tmp_path)
    assert outcome.code == 0, outcome.err
    assert all(
        part in outcome.out for part in ("Hand 1: ", "Result: 1st ", "Stats from the ledger")
    )
    assert list(tmp_path.iterdir()) == []


async def test_the_same_seed_gives_the_same_games():
    options = ("simulate", "--games", 5, "--players", 7, "--rule", "dogs_life=each", "--json")
    first, again, other = [await whist(*options, "--seed", seed) for seed in (1, 1, 2)]
    assert first == again != other
    records = [json.loads(line) for line in first.out.splitlines()]
    assert [(r["seats"], r["rules"]["dogs_life"]) for r in records] == [(7, "each")] * 5


async def test_simulate_counts_the_wins_that_its_records_show():
    options = ("simulate", "--games", 40, "--seed", 3, "--bots", "easy,easy")
    records = (await whist(*options, "--json")).out.splitlines()
    winners = [json.loads(line)["winner"] for line in records]
    rows = [line.split() for line in (await whist(*options)).out.splitlines()[-2:]]
    assert [int(row[2]) for row in rows] == [winners.count(0), winners.count(1)]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("simulate --players 8", "--players"),
        ("simulate --rule starting_cards=13", "12 at most"),
        ("simulate --rule dogs_life", "NAME=VALUE"),
        ("simulate --bots easy,genius", "not a bot"),
        ("simulate --bots easy,easy --players 3", "--bots lists 2 seats"),
        ("demo --server nowhere", "HOST:PORT"),
        ("replay \x1b[2J", "UUID"),
        ("serve table", "WHIST_TOKEN_PUBLIC_KEY is not set"),
        ("serve kitchen", "kitchen"),
    ],
)
async def test_a_mistake_gets_one_plain_line(arguments, complaint):
    (await whist(*arguments.split())).check_failed_plainly(complaint)


async def test_an_absent_server_gets_one_plain_line(tmp_path):
    outcome = await whist(
        "replay", new_id(), "--server", unused_address(), XDG_CONFIG_HOME=tmp_path
    )
    outcome.check_failed_plainly("no whist server answers at")
