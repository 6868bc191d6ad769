"""A run of the simulation can be repeated exactly. `.ci/run` tries longer ones."""

import asyncio
import re
import sys

from tests.support.processes import run

SIMULATION = (sys.executable, "-m", "tests.simulation")


async def test_a_seed_gives_the_same_run_however_python_orders_its_sets():
    def trace(seed, hash_seed):
        options = f"--faults 12 --seed {seed} --round 1 --trace"
        return run(*SIMULATION, *options.split(), PYTHONHASHSEED=hash_seed)

    first, again, other = await asyncio.gather(trace(1, 1), trace(1, 2), trace(2, 1))
    assert first.code == 0, first.out
    assert first.out.count("is over") >= 12
    assert first.out == again.out
    assert first.out.split("Digest")[1] != other.out.split("Digest")[1]


async def test_a_failure_prints_the_command_that_replays_it():
    failed = await run(*SIMULATION, "--faults", 12, "--seed", 1, "--sabotage", "no-deduplication")
    failure = failed.out[failed.out.index("Round 1 failed:") :]
    (options,) = re.findall(r'make simulation ARGS="(.*)"', failure)
    replayed = await run(*SIMULATION, *options.split())
    assert "FAULT" in replayed.out
    assert failure in replayed.out
