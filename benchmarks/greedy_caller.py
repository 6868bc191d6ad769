"""Whether one caller can spoil the game for others. Exits with 1 if any does.

Forty tables play over gRPC and forty as browsers, beside each caller of greed.py in turn. Every
caller meets a fresh server with the default limits, and shares 127.0.0.1 with the honest players.
"""

import argparse
import asyncio
import multiprocessing
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from multiprocessing.synchronize import Event

import psutil
import uvloop
from browser import BrowserSeat
from greed import CALLERS, Greed, start_against_bots
from harness import Bench, bench, free_address

from whist.v1.table_pb2 import PHASE_OVER
from whist_bench.crowd import Addresses, Crowd
from whist_bench.seat import Guest, Seat
from whist_bench.table import SEATS, Table, Terms
from whist_bench.timings import Timings
from whist_protocol.channels import open_channel
from whist_service.process.garbage import short_pauses
from whist_service.process.ports import allow_many_connections

TABLES = 40
PACE_S = 1
MOST_P99_MS = 100
MOST_GROWTH_MB = 100
TERMS = Terms(private=False, rated=False)
GIVE_UP_S = 30


def be_greedy(name: str, greed: Greed, has_begun: Event, longest_s: float) -> None:
    async def for_a_while() -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(longest_s):
                await CALLERS[name](greed)

    allow_many_connections()
    has_begun.set()
    uvloop.run(for_a_while())


async def seat_tables(stack: Bench, gateway: str) -> dict[Timings, Sequence[Table]]:
    """Those over gRPC, and then those in browsers."""
    crowd = Crowd(Addresses(stack.lobby, stack.table), stack.stack, TERMS)
    await crowd.sit_down(TABLES)
    lobby, table = [
        await stack.stack.enter_async_context(open_channel(at)) for at in (stack.lobby, stack.table)
    ]
    timings, browsers = Timings(), []
    for _ in range(TABLES):
        seats = [BrowserSeat(Guest(lobby), table, gateway, stack.stack) for _ in range(SEATS)]
        await asyncio.gather(*(seat.guest.sign_in_as_guest() for seat in seats))
        browsers.append(Table(seats, timings, TERMS))
        await browsers[-1].deal()
    return {crowd.timings: crowd.tables, timings: browsers}


async def prepare_greed(stack: Bench, gateway: str) -> Greed:
    lobby = await stack.stack.enter_async_context(open_channel(stack.lobby))
    table = await stack.stack.enter_async_context(open_channel(stack.table))
    seats = [Seat(Guest(lobby), table) for _ in range(SEATS)]
    await asyncio.gather(*(seat.guest.sign_in_as_guest() for seat in seats))
    played = Table(seats, Timings(), TERMS)
    await played.deal()
    while seats[0].update.phase != PHASE_OVER:
        await played.move()
    client = await stack.guest()
    games = await start_against_bots(client), played.games[0].id
    return Greed(stack.lobby, stack.table, stack.ledger, gateway, client.session, *games)


async def watch_growth(processes: Mapping[str, psutil.Process], seconds: int) -> dict[str, int]:
    """The most that each grew, in MB."""
    before = {name: process.memory_info().rss for name, process in processes.items()}
    growth, until = dict.fromkeys(processes, 0), time.monotonic() + seconds
    while time.monotonic() < until:
        await asyncio.sleep(0.1)
        for name, process in processes.items():
            growth[name] = max(growth[name], (process.memory_info().rss - before[name]) // 10**6)
    return growth


def cpu_s(processes: Mapping[str, psutil.Process]) -> dict[str, float]:
    return {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}


async def holds_against(name: str, seconds: int) -> bool:
    spawning = multiprocessing.get_context("spawn")
    async with bench(limits={}) as (stack, _):
        await stack.serve("ledger", stack.ledger)
        await stack.serve("web", gateway := free_address())
        honest, has_begun = await seat_tables(stack, gateway), spawning.Event()
        arguments = name, await prepare_greed(stack, gateway), has_begun, seconds + GIVE_UP_S
        greedy = spawning.Process(target=be_greedy, args=arguments, daemon=True)
        greedy.start()
        stack.stack.callback(greedy.join)
        stack.stack.callback(greedy.kill)
        await asyncio.to_thread(has_begun.wait, GIVE_UP_S)

        began_at, cpu_before = time.monotonic(), cpu_s(stack.processes)
        tables = [table for pair in zip(*honest.values(), strict=True) for table in pair]
        for timings in honest:
            timings.opens_at, timings.closes_at = began_at, began_at + seconds
        async with asyncio.timeout(seconds + GIVE_UP_S), asyncio.TaskGroup() as group:
            for number, table in enumerate(tables):
                group.create_task(table.play(began_at + PACE_S * number / len(tables), PACE_S))
            growth = await watch_growth(stack.processes, seconds)
            cpu_after = cpu_s(stack.processes)
            for table in tables:
                table.should_stop = True
        if greedy.exitcode:
            raise RuntimeError("the greedy caller broke down, so nothing was shown")

    grpc_ms, browser_ms = (timings.percentile_ms(99) for timings in honest)
    holds = max(grpc_ms, browser_ms) < MOST_P99_MS and max(growth.values()) <= MOST_GROWTH_MB
    usage = ", ".join(
        f"{part} +{growth[part]} MB {(cpu_after[part] - cpu_before[part]) / seconds:.0%} CPU"
        for part in growth
    )
    verdict = "ok" if holds else "MISSED"
    print(
        f"{name}: {verdict}; p99 gRPC {grpc_ms} ms, browsers {browser_ms} ms; {usage}", flush=True
    )
    return holds


async def main(names: Sequence[str], seconds: int) -> bool:
    allow_many_connections()
    held = []
    async with short_pauses():
        for name in names:
            try:
                held.append(await holds_against(name, seconds))
            except (TimeoutError, ExceptionGroup) as error:
                print(f"{name}: MISSED; honest play failed: {error!r}", flush=True)
                held.append(False)
    return all(held)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"all by default: {', '.join(CALLERS)}")
    parser.add_argument("--seconds", type=int, default=20, help="for each caller; 20 by default")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in CALLERS]:
        parser.error(f"no caller is called {unknown[0]!r}")
    if not 2 <= options.seconds <= 600:
        parser.error("--seconds must be from 2 to 600")
    sys.exit(0 if uvloop.run(main(options.names or list(CALLERS), options.seconds)) else 1)
