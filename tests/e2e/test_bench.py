import asyncio
import json
from contextlib import AsyncExitStack
from functools import partial
from types import SimpleNamespace
from unittest.mock import AsyncMock

from tests.simulation.loop import now, run_in_virtual_time
from tests.support.processes import whist
from whist.v1.table_pb2 import PHASE_OVER, PHASE_PLAYING, Update
from whist_bench import run
from whist_bench.crowd import Addresses, Crowd
from whist_bench.table import Table, Terms
from whist_bench.timings import Timings


async def test_it_loads_its_own_stack_as_the_pages_would_through_a_killed_table():
    options = ("--tables", 3, "--seconds", 1, "--pace", 0.02, "--spectators", 2, "--kill-table")
    outcome = await whist("bench", *options, "--web", "--json", WHIST_SERVER="ignored:1")
    assert outcome.code == 0, outcome.err
    figures = json.loads(outcome.out)
    assert set(figures["processes"]) == {
        "postgres",
        "nats",
        "lobby",
        "table",
        "ledger",
        "web",
        "load",
    }
    assert figures["processes"]["web"]["cpu_us_per_move"] > 0
    assert figures["moves_checked"] > figures["moves_per_s"] > figures["moves_missing"] == 0
    assert figures["recovery_s"] > 0
    assert figures["spectator_updates"] > 0


async def test_on_a_running_server_it_leaves_no_rating_and_no_seat_waiting(node):
    outcome = await whist("bench", "--server", node.address, "--tables", 2, "--seconds", 1)
    assert "moves_per_s" in outcome.out, outcome.err
    operator = await node.key_holder()
    assert not any([game.setup.rated async for game in operator.find_games()])
    async for live in operator.admin.live_games():
        events = (await operator.replay(live.game_id)).events
        assert any(event.HasField("player_resigned") for event in events)


async def test_a_move_that_is_not_in_the_log_is_noticed(node):
    async with AsyncExitStack() as stack:
        crowd = Crowd(
            Addresses(node.address, node.address), stack, Terms(private=False, rated=True)
        )
        await crowd.sit_down(1)
        (game,) = (table := crowd.tables[0]).games
        for _ in range(3):
            await table.move()
        assert await crowd.check_the_log() == (0, 0)
        await node.deployment.as_dishonest_dba(
            "delete from eventlog.events where sequence >= $1", game.sequences[-1]
        )
        assert await crowd.check_the_log() == (1, 0)
        del game.sequences[0], game.moves[0]
        assert await crowd.check_the_log() == (1, 1)


async def test_a_stall_that_outlasts_the_measuring_is_counted(node, monkeypatch):
    """The bounds are the stall's own length, and say nothing of the machine's speed."""
    monkeypatch.setattr(run, "WARM_UP_S", 0)
    move, started = Table.move, []

    async def move_or_stall(table):
        started.append(None)
        await asyncio.sleep(2 if len(started) == 3 else 0)
        await move(table)

    monkeypatch.setattr(Table, "move", move_or_stall)
    plan = run.Plan(tables=1, seconds=2, pace_s=0.1)
    figures = await run.run_bench(plan, Addresses(node.address, node.address), print)
    assert figures["p99_ms"] >= 2_000
    assert figures["in_play_p99_ms"] >= 2_000


def test_the_wait_for_a_new_game_counts_in_the_p99_and_is_also_told_apart(monkeypatch):
    """In virtual time: a game takes 5 s to begin and a move 0.5 s, at a pace of 2 s."""
    monkeypatch.setattr("whist_bench.table.time", clock := SimpleNamespace(monotonic=now))
    monkeypatch.setattr("whist_bench.timings.time", clock)
    seat, timings = AsyncMock(update=Update(phase=PHASE_OVER)), Timings()
    seat.guest.start_game.side_effect = partial(wait_for, 5)
    table, timings.opens_at = Table([seat], timings, Terms(private=False, rated=False)), 0

    async def take_seat(*_):
        seat.update.phase = PHASE_PLAYING

    async def move():
        table.should_stop = timings.landed == 1
        await asyncio.sleep(0.5)

    table.move, table._take_seat = move, take_seat
    run_in_virtual_time(table.play(first_at=0, pace_s=2))
    assert list(timings.new_games_s) == [5]
    assert list(timings.latencies_s) == [5, 3, 1, 0.5, 0.5]
    assert list(timings.in_play_s) == [0.5, 0.5]
    assert table.last_move_at == 8.5


async def wait_for(seconds, *_):
    await asyncio.sleep(seconds)
