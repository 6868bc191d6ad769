"""One run: set up, warm up, measure, and check the log."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any, Final

from whist_bench.crowd import Addresses, Crowd
from whist_bench.stack import Stack, Usage
from whist_bench.table import SEATS
from whist_protocol.errors import Reason, WhistError
from whist_service.garbage import short_pauses

WARM_UP_S: Final = 3
MEMORY_SAMPLES: Final = 15
LONGEST_STALL_S: Final = 180
Figures = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Plan:
    tables: int
    seconds: int
    pace_s: float = 0
    spectators: int = 0
    kill_table: bool = False


async def run_bench(plan: Plan, target: Stack | Addresses, say: Callable[[str], object]) -> Figures:
    """On someone's own server the games are private and unrated, and none is left hanging."""
    stack = target if isinstance(target, Stack) else None
    addresses = target.addresses if isinstance(target, Stack) else target
    idle = stack and stack.usage()["table"]
    # A pause here would show as the server's latency.
    async with short_pauses(), AsyncExitStack() as channels:
        crowd = Crowd(addresses, channels, is_private=stack is None)
        say(f"Seating {plan.tables * SEATS:,} players.")
        await crowd.sit_down(plan.tables)
        async with asyncio.TaskGroup() as group:
            first_at, spacing_s = time.monotonic(), plan.pace_s / plan.tables
            playing = [
                group.create_task(table.play(first_at + number * spacing_s, plan.pace_s))
                for number, table in enumerate(crowd.tables)
            ]
            watching = [group.create_task(crowd.spectate()) for _ in range(plan.spectators)]
            say(f"Playing for {WARM_UP_S} s, and then measuring for {plan.seconds:,} s.")
            await asyncio.sleep(WARM_UP_S)
            figures = await _measure(plan, crowd, stack)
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
        say("Checking the log.")
        games = [game for table in crowd.tables for game in table.games]
        figures["moves_checked"] = sum(len(game.moves) for game in games)
        figures["moves_missing"] = await crowd.count_missing_moves()
        if stack is None:
            await crowd.resign()
    return figures


async def _measure(plan: Plan, crowd: Crowd, stack: Stack | None) -> Figures:
    del crowd.latencies_s[:]
    games_before = sum(len(table.games) for table in crowd.tables)
    before = stack.usage() if stack else {}
    started, lag_s, memory_mb = time.monotonic(), 0.0, []
    for second in range(1, plan.seconds + 1):
        await asyncio.sleep(started + second - time.monotonic())
        if stack:
            stack.check_alive()
            lag_s = max(lag_s, await stack.ledger_lag_s())
            if plan.seconds >= 60 and second % (plan.seconds // MEMORY_SAMPLES) == 0:
                memory_mb.append({name: _mb(usage) for name, usage in stack.usage().items()})
    after, seconds = stack.usage() if stack else {}, time.monotonic() - started
    if not (latencies_s := sorted(crowd.latencies_s)):
        raise _stalled()
    moves = len(latencies_s)
    figures: Figures = {
        "tables": plan.tables,
        "games": sum(len(table.games) for table in crowd.tables) - games_before,
        "moves_per_s": round(moves / seconds),
        "p50_ms": round(latencies_s[moves // 2] * 1000, 1),
        "p99_ms": round(latencies_s[moves * 99 // 100] * 1000, 1),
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
    while min(table.last_move_at for table in crowd.tables) < back_at:
        if time.monotonic() > killed_at + LONGEST_STALL_S:
            raise _stalled()
        await asyncio.sleep(0.1)
    return round(time.monotonic() - killed_at, 1)


def _mb(usage: Usage) -> int:
    return round(usage.memory_bytes / 1e6)


def _stalled() -> WhistError:
    return WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, "play has stalled")
