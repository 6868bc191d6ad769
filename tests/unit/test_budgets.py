"""Time is virtual here: a wait moves the clock, and takes no time."""

import asyncio
from types import SimpleNamespace

import pytest

from whist_protocol.errors import WhistError
from whist_service.access import budgets as module
from whist_service.access.budgets import Budgets
from whist_service.settings import Settings


@pytest.fixture
async def budgets(monkeypatch):
    budgets = Budgets(Settings(max_streams_per_player=10_000))
    budgets.time = 0
    budgets.now = lambda: budgets.time

    async def sleep(seconds):
        await asyncio.sleep(0)
        budgets.time += seconds

    monkeypatch.setattr(module, "asyncio", SimpleNamespace(sleep=sleep, Lock=asyncio.Lock))
    return budgets


async def outcome(budgets, caller, units, places=1):
    try:
        await budgets.of(caller).open_call(units, places)
    except WhistError as error:
        return error.reason, round(budgets.time, 2)
    return "OK", round(budgets.time, 2)


async def test_an_overspender_is_served_in_order_at_their_share_and_others_at_once(budgets):
    calls = [outcome(budgets, caller, 200) for caller in ("greedy", "greedy", "greedy", "honest")]
    assert await asyncio.gather(*calls) == [("OK", 0), ("OK", 0.1), ("OK", 0.3), ("OK", 0)]


async def test_a_call_that_has_waited_too_long_is_refused(budgets):
    outcomes = await asyncio.gather(*(outcome(budgets, "greedy", 1_000) for _ in range(7)))
    assert outcomes[-2:] == [("OK", 4.9), ("RATE_LIMITED", 5.9)]


@pytest.mark.parametrize("places", [1, 5])
async def test_a_swamped_process_refuses_at_once_but_only_those_with_long_lines(budgets, places):
    held = module.MAX_WAITING // places
    calls = [outcome(budgets, "greedy", 1, places) for _ in range(held + 300)]
    calls += [outcome(budgets, "honest", 200) for _ in range(2)]
    *greedy, _, honest = await asyncio.gather(*calls)
    assert 190 < greedy.count(("RATE_LIMITED", 0)) <= 200
    assert honest[0] == "OK"
    assert budgets.waiting == 0


async def test_a_flood_leaves_no_lasting_debt_and_idle_callers_are_forgotten(budgets):
    flooded, busy = budgets.of("flooded"), budgets.of("busy")
    flooded.charge(10**6)
    await busy.open_call(1)
    await flooded.pay(1)
    assert round(budgets.time, 2) == 1.9
    budgets.time += 60
    budgets.of("someone new")
    assert budgets.of("busy") is busy
    assert budgets.of("flooded") is not flooded


@pytest.mark.parametrize(("calls_per_s", "units_per_s"), [(20, 1_000), (5_000, 5_000)])
async def test_a_budget_covers_as_many_moves_as_the_setting_allows(calls_per_s, units_per_s):
    assert Budgets(Settings(max_calls_per_player_per_s=calls_per_s)).units_per_s == units_per_s
