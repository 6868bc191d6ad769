"""What 10,000 games that are waiting on week-long clocks cost while nothing happens."""

import asyncio

import psutil
from harness import bench, start_game

GAMES = 10_000
SETTLE_S = 50  # Longer than a game stays in memory.
MEASURE_S = 60


def cpu_s(process: psutil.Process) -> float:
    """With its children, living or dead."""
    return sum(process.cpu_times()[:4]) + sum(sum(c.cpu_times()[:2]) for c in process.children())


async def report(label: str, processes: dict[str, psutil.Process]) -> None:
    before = {name: cpu_s(process) for name, process in processes.items()}
    await asyncio.sleep(MEASURE_S)
    used = (f"{name} {(cpu_s(p) - before[name]) / MEASURE_S:.1%}" for name, p in processes.items())
    memory_mb = processes["table"].memory_info().rss / 1e6
    print(
        f"{label}: CPU of one core: {', '.join(used)}; table memory {memory_mb:.0f} MB", flush=True
    )


async def main() -> None:
    async with bench() as (stack, table):
        postgres = stack.servers.children[0].process
        assert postgres
        (lobby,) = (p for p in psutil.Process().children() if "lobby" in p.cmdline())
        processes = {"table": table, "lobby": lobby, "postgres": psutil.Process(postgres.pid)}
        await report("no games", processes)

        async def open_games(count: int) -> None:
            players = [await stack.guest(), await stack.guest()]
            for _ in range(count):
                await start_game(players, turn_timeout_s=7 * 86_400)

        await asyncio.gather(*(open_games(GAMES // 10) for _ in range(10)))
        await asyncio.sleep(SETTLE_S)
        await report(f"{GAMES} idle games", processes)


asyncio.run(main())
