import asyncio
import threading

import pytest

from tests.unit.table.scenario import Given
from whist_bots import STRATEGIES
from whist_rules import view_of
from whist_table import bots

VIEW = view_of(Given().dealt().state.game, 0)
FALLBACK, CHOSEN = VIEW.legal_moves[0], VIEW.legal_moves[-1]


@pytest.fixture
def released():
    yield (event := threading.Event())
    event.set()


async def test_a_bot_is_not_charged_for_its_time_in_the_queue(monkeypatch, released):
    """Together they take twice as long as one may."""
    monkeypatch.setattr(bots, "TIME_TO_THINK_S", 0.5)
    monkeypatch.setitem(STRATEGIES, "easy", lambda *_: released.wait(0.02) or CHOSEN)
    ask = bots.Bots().ask
    assert set(await asyncio.gather(*(ask("easy", VIEW) for _ in range(100)))) == {CHOSEN}
    assert CHOSEN != FALLBACK


async def test_bots_that_think_at_once_are_each_charged_a_share(monkeypatch, released):
    monkeypatch.setattr(bots, "TIME_TO_THINK_S", 0.4)
    for name in (names := [f"bot{number}" for number in range(20)]):
        monkeypatch.setitem(STRATEGIES, name, lambda *_: released.wait(0.6) or CHOSEN)
    ask = bots.Bots().ask
    assert set(await asyncio.gather(*(ask(name, VIEW) for name in names))) == {CHOSEN}


async def test_a_stuck_strategy_takes_few_threads_and_holds_up_no_other(monkeypatch, released):
    calls = []
    monkeypatch.setattr(bots, "TIME_TO_THINK_S", 0.05)
    monkeypatch.setitem(STRATEGIES, "easy", lambda *_: calls.append(0) or released.wait(60))
    monkeypatch.setitem(STRATEGIES, "normal", lambda *_: CHOSEN)
    ask = bots.Bots().ask
    assert set(await asyncio.gather(*(ask("easy", VIEW) for _ in range(100)))) == {FALLBACK}
    assert len(calls) <= bots.THREADS_PER_STRATEGY
    monkeypatch.setattr(bots, "TIME_TO_THINK_S", 20)
    assert await ask("normal", VIEW) == CHOSEN
