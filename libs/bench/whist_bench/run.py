"""One run: set up, warm up, measure, and check the log."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from typing import Any, Final

from whist_bench.crowd import Addresses, Crowd
from whist_bench.stack import Stack, Usage
from whist_bench.table import SEATS, Table, Terms
from whist_bench.timings import percentile_ms
from whist_protocol.errors import Reason, WhistError
from whist_service.process.garbage import short_pauses

WARM_UP_S: Final = 3
MEMORY_SAMPLES: Final = 15
LONGEST_STALL_S: Final = 180
REPORT_EVERY_S: Final = 10
TIDY_UP_S: Final = 5
Figures = dict[str, Any]
Say = Callable[[str], object]


@dataclass(frozen=True, slots=True)
class Plan:
    tables: int
    seconds: int
    pace_s: float = 0
    spectators: int = 0
    kill_table: bool = False
    is_kept: bool = False
    """Whether the store outlives the run. Then no game is rated, and none is left hanging."""


async def run_bench(plan: Plan, target: Stack | Addresses, say: Say) -> Figures:
    stack = target if isinstance(target, Stack) else None
    addresses = target.addresses if isinstance(target, Stack) else target
    async with AsyncExitStack() as channels:
        crowd = Crowd(addresses, channels, Terms(private=stack is None, rated=not plan.is_kept))
        try:
            figures = await _load(plan, crowd, stack, say)
            for stream in crowd.listening:
                if not stream.cancel():
                    stream.result()  # It failed, and so the load was lighter than it should be.
            say("Checking the log.")
            games = [game for table in crowd.tables for game in table.games]
            figures["moves_checked"] = sum(len(game.moves) for game in games)
            figures["moves_missing"], figures["moves_extra"] = await crowd.check_the_log()
        finally:
            if plan.is_kept:  # If the server has gone, its clocks will end the games.
                with suppress(TimeoutError, ExceptionGroup):
                    await asyncio.wait_for(crowd.resign(), TIDY_UP_S + plan.tables / 20)
    return figures


async def _load(plan: Plan, crowd: Crowd, stack: Stack | None, say: Say) -> Figures:
    idle = stack and stack.usage()["table"]
    async with asyncio.TaskGroup() as group, AsyncExitStack() as seated:
        say(f"Seating {plan.tables * SEATS:,} players.")
        seating = group.create_task(crowd.sit_down(plan.tables))
        while (await asyncio.wait([seating], timeout=REPORT_EVERY_S))[1]:
            dealt = sum(bool(table.games) for table in crowd.tables)
            say(f"{dealt:,} of {plan.tables:,} tables have a game so far.")
        # A pause here would show as the server's latency. By now the seats too are never garbage.
        await seated.enter_async_context(short_pauses())
        first_at, spacing_s = time.monotonic(), plan.pace_s / plan.tables
        playing = [
            group.create_task(table.play(first_at + number * spacing_s, plan.pace_s))
            for number, table in enumerate(crowd.tables)
        ]
        watching = [group.create_task(crowd.spectate()) for _ in range(plan.spectators)]
        say(f"Playing for {WARM_UP_S} s, and then measuring for {plan.seconds:,} s.")
        await asyncio.sleep(WARM_UP_S)
        figures = await _measure(plan, crowd, stack)
        if plan.spectators:
            figures["spectator_updates"] = crowd.spectator_updates
        if stack and idle:
            grown = stack.usage()["table"].memory_bytes - idle.memory_bytes
            figures["table_kb_per_seat"] = round(grown / 1000 / plan.tables / SEATS, 1)
        if stack and plan.kill_table:
            say("Killing the table.")
            figures["recovery_s"] = await _time_a_recovery(crowd, stack)
        for table in crowd.tables:
            table.should_stop = True
        for spectator in watching:
            spectator.cancel()
        if (await asyncio.wait(playing, timeout=LONGEST_STALL_S + plan.pace_s))[1]:
            raise _stalled()
    return figures


async def _measure(plan: Plan, crowd: Crowd, stack: Stack | None) -> Figures:
    timings, games_before = crowd.timings, sum(len(table.games) for table in crowd.tables)
    before = stack.usage() if stack else {}
    timings.landed, timings.opens_at, lag_s, memory_mb = 0, time.monotonic(), 0.0, []
    for second in range(1, plan.seconds + 1):
        await asyncio.sleep(timings.opens_at + second - time.monotonic())
        if stack:
            stack.check_alive()
            lag_s = max(lag_s, await stack.ledger_lag_s())
            if plan.seconds >= 60 and second % (plan.seconds // MEMORY_SAMPLES) == 0:
                memory_mb.append({name: _mb(usage) for name, usage in stack.usage().items()})
    after, moves, timings.closes_at = (
        stack.usage() if stack else {},
        timings.landed,
        time.monotonic(),
    )
    games = sum(len(table.games) for table in crowd.tables) - games_before
    await _until_every_table(crowd, lambda table: table.next_due_at >= timings.closes_at)
    if not (moves and timings.in_play_s):
        raise _stalled()
    moves_per_s = moves / (timings.closes_at - timings.opens_at)
    figures: Figures = {
        "tables": plan.tables,
        "games": games,
        "moves_per_s": round(moves_per_s, 2) if moves_per_s < 10 else round(moves_per_s),
        "p50_ms": percentile_ms(timings.latencies_s, 50),
        "p99_ms": percentile_ms(timings.latencies_s, 99),
        "in_play_p99_ms": percentile_ms(timings.in_play_s, 99),
        "new_game_p99_ms": percentile_ms(timings.new_games_s, 99) if timings.new_games_s else None,
        "moves_skipped": len(timings.latencies_s) - len(timings.in_play_s),
        "late_seats": timings.late_seats,
        "server_cpu_us_per_move": None,
    }
    if stack:
        processes = figures["processes"] = {
            name: {
                "cpu_us_per_move": round((usage.cpu_s - before[name].cpu_s) * 1e6 / moves),
                "memory_mb": _mb(usage),
                **({"memory_mb_over_time": [at[name] for at in memory_mb]} if memory_mb else {}),
            }
            for name, usage in after.items()
        }
        figures["server_cpu_us_per_move"] = processes["table"]["cpu_us_per_move"]
        figures["ledger_lag_s"] = lag_s
    return figures


async def _time_a_recovery(crowd: Crowd, stack: Stack) -> float:
    """From a SIGKILL until every table has seen a move from the next process."""
    killed_at = time.monotonic()
    await stack.kill("table")
    await stack.start("table")
    back_at = time.monotonic()
    await _until_every_table(crowd, lambda table: table.last_move_at >= back_at)
    return round(time.monotonic() - killed_at, 1)


async def _until_every_table(crowd: Crowd, is_done: Callable[[Table], bool]) -> None:
    give_up_at = time.monotonic() + LONGEST_STALL_S
    while not all(map(is_done, crowd.tables)):
        if time.monotonic() > give_up_at:
            raise _stalled()
        await asyncio.sleep(0.1)


def _mb(usage: Usage) -> int:
    return round(usage.memory_bytes / 1e6)


def _stalled() -> WhistError:
    return WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, "play has stalled")
