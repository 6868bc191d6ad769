"""Whether one caller can spoil the game for others. Exits with 1 if any does.

Forty tables play over gRPC and forty as browsers, beside each caller of greed.py in turn. The
server has the default limits, and all share 127.0.0.1. Growth counts from before the first caller,
so memory that one leaves behind hides nothing of the next. Name a caller to see it alone.
"""

import argparse
import asyncio
import multiprocessing
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from multiprocessing.synchronize import Event

import uvloop
from greed import CALLERS, Greed, start_against_bots
from harness import Bench, bench, free_address

from whist.v1.table_pb2 import PHASE_OVER
from whist_bench.crowd import Addresses, Crowd
from whist_bench.seat import Guest, Seat
from whist_bench.table import SEATS, Table, Terms
from whist_bench.timings import Timings, percentile_ms
from whist_protocol.channels import open_channel
from whist_service.process.garbage import short_pauses
from whist_service.process.ports import allow_many_connections

TABLES = 40
PACE_S = 1
MOST_P99_MS = 100
MOST_GROWTH_MB = 100
TERMS = Terms(private=False, rated=False)
GIVE_UP_S = 30
WARM_UP_S = 3
ROW = "{:<22} {:>11} {:>14}  {:<15} {:<13} {}"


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
    url = f"http://{gateway}"
    crowds = [
        Crowd(addresses, stack.stack, TERMS)
        for addresses in (Addresses(stack.lobby, stack.table), Addresses(url, url))
    ]
    for crowd in crowds:
        await crowd.sit_down(TABLES)
        for seat in (seat for table in crowd.tables for seat in table.seats):
            seat.mends = False
    return {crowd.timings: crowd.tables for crowd in crowds}


async def play_a_game(stack: Bench) -> str:
    lobby = await stack.stack.enter_async_context(open_channel(stack.lobby))
    table = await stack.stack.enter_async_context(open_channel(stack.table))
    seats = [Seat(Guest(lobby), table) for _ in range(SEATS)]
    await asyncio.gather(*(seat.guest.sign_in_as_guest() for seat in seats))
    played = Table(seats, Timings(), TERMS)
    await played.deal()
    while seats[0].update.phase != PHASE_OVER:
        await played.move()
    return played.games[0].id


@asynccontextmanager
async def calling(name: str, greed: Greed, seconds: int) -> AsyncIterator[None]:
    """In a process of its own, so that it does not delay the honest players' loop."""
    spawning = multiprocessing.get_context("spawn")
    arguments = name, greed, (has_begun := spawning.Event()), seconds + GIVE_UP_S
    greedy = spawning.Process(target=be_greedy, args=arguments, daemon=True)
    await asyncio.to_thread(greedy.start)
    try:
        await asyncio.to_thread(has_begun.wait, GIVE_UP_S)
        yield
        if greedy.exitcode or not has_begun.is_set():
            raise RuntimeError(f"the caller {name} broke down, so nothing was shown")
    finally:
        greedy.kill()
        await asyncio.to_thread(greedy.join)


class Measure:
    def __init__(self, stack: Bench, honest: dict[Timings, Sequence[Table]]) -> None:
        self._processes, self._honest = stack.processes, honest
        self._first_mb = self._memory_mb()

    async def holds(self, name: str, seconds: int) -> bool:
        """Prints a row of the table."""
        until, cpu_before = time.monotonic() + seconds, self._cpu_s()
        for timings in self._honest:
            timings.opens_at, timings.closes_at = until - seconds, until
            del timings.latencies_s[:]
        growth_mb, grower = 0, ""
        while any(it.next_due_at < until for each in self._honest.values() for it in each):
            if time.monotonic() > until + GIVE_UP_S:
                print(f"{name}: MISSED, with a move over {GIVE_UP_S} s late", flush=True)
                return False
            await asyncio.sleep(0.1)
            grown = ((mb - self._first_mb[it], it) for it, mb in self._memory_mb().items())
            growth_mb, grower = max((growth_mb, grower), *grown)
        cpu_s, busiest = max((used - cpu_before[it], it) for it, used in self._cpu_s().items())
        p99s_ms = [percentile_ms(timings.latencies_s, 99) for timings in self._honest]
        holds = max(p99s_ms) < MOST_P99_MS and growth_mb <= MOST_GROWTH_MB
        usage = f"{grower} +{growth_mb} MB", f"{busiest} {cpu_s / seconds:.0%}"
        print(ROW.format(name, *p99s_ms, *usage, "ok" if holds else "MISSED"), flush=True)
        return holds

    def _memory_mb(self) -> dict[str, int]:
        return {name: it.memory_info().rss // 10**6 for name, it in self._processes.items()}

    def _cpu_s(self) -> dict[str, float]:
        return {name: sum(it.cpu_times()[:2]) for name, it in self._processes.items()}


async def main(names: Sequence[str], seconds: int) -> bool:
    """If an honest player is refused or cut off, that is raised."""
    allow_many_connections()
    async with short_pauses(), bench(limits={}) as (stack, _), asyncio.TaskGroup() as group:
        await stack.serve("ledger", stack.ledger)
        await stack.serve("web", gateway := free_address())
        addresses = stack.lobby, stack.table, stack.ledger, gateway
        finished_game, honest = await play_a_game(stack), await seat_tables(stack, gateway)
        tables = [table for pair in zip(*honest.values(), strict=True) for table in pair]
        for number, table in enumerate(tables):
            group.create_task(table.play(time.monotonic() + PACE_S * number / len(tables), PACE_S))
        await asyncio.sleep(WARM_UP_S)

        measure, held = Measure(stack, honest), []
        print(ROW.format("caller", "gRPC p99 ms", "browser p99 ms", "grew most", "busiest", ""))
        for name in names:
            client = await stack.guest()
            greed = Greed(
                *addresses, client.session, await start_against_bots(client), finished_game
            )
            async with calling(name, greed, seconds):
                held.append(await measure.holds(name, seconds))
        for table in tables:
            table.should_stop = True
    return all(held)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"all by default: {', '.join(CALLERS)}")
    parser.add_argument("--seconds", type=int, default=13, help="for each caller; 13 by default")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in CALLERS]:
        parser.error(f"no caller is called {unknown[0]!r}")
    if not 2 <= options.seconds <= 600:
        parser.error("--seconds must be from 2 to 600")
    sys.exit(0 if uvloop.run(main(options.names or list(CALLERS), options.seconds)) else 1)
