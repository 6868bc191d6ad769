import asyncio
import os
import shutil
import sys
import tempfile
import time
import warnings
from pathlib import Path
from random import Random

os.environ.setdefault("GRPC_VERBOSITY", "NONE")
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

import click

from tests.chaos.cluster import Cluster
from tests.chaos.edge import check_short_streams
from tests.chaos.faults import Faults
from tests.chaos.inquest import hold_inquest
from tests.chaos.players import Players
from tests.chaos.report import print_report
from tests.chaos.sabotage import SABOTAGES
from whist_cli.running import run
from whist_client import RandomnessLeftOutWarning
from whist_service.process.logs import configure_logs

TIME_TO_FINISH_S = 120


@click.command(context_settings={"show_default": True})
@click.option("--seed", default=1, help="Decides the faults and the players' choices.")
@click.option("--faults", type=click.IntRange(0, 10_000), default=200)
@click.option("--games", type=click.IntRange(1, 100_000), default=2000, help="At least.")
@click.option("--tables", type=click.IntRange(1, 150), default=50, help="Games at a time.")
@click.option("--think", type=click.FloatRange(0, 1), default=0.1, help="Most seconds a move.")
@click.option("--calm", type=click.FloatRange(0, 60), default=2.0, help="Seconds between faults.")
@click.option("--only", multiple=True, metavar="FAULT", help="Such as kill-table.")
@click.option(
    "--sabotage",
    type=click.Choice(list(SABOTAGES)),
    help="Break the table on purpose. The run then passes only if the checks notice.",
)
def chaos(sabotage, **options):
    """Play games through faults, and then check that nothing was lost, doubled or leaked."""
    configure_logs("error")
    warnings.simplefilter("ignore", RandomnessLeftOutWarning)  # An outage can outlast the wait.
    folder, passed = Path(tempfile.mkdtemp(prefix="whist-chaos-")), False
    try:
        problems = run(_run(Cluster(folder, sabotage), **options))
        passed = not problems
        if sabotage:
            passed = any(problem.startswith(SABOTAGES[sabotage][1]) for problem in problems)
            print(f"The sabotage was {'caught' if passed else 'MISSED'}.")
    finally:
        if passed:
            shutil.rmtree(folder)
        else:
            print(f"The logs and the database are in {folder}.", file=sys.stderr)
    sys.exit(not passed)


async def _run(cluster, seed, faults, games, tables, think, calm, only):
    players, spans = Players(cluster.address, seed, think), []
    choice = Faults(cluster, players, Random(seed))
    if not set(only) <= choice.by_name.keys():
        raise click.UsageError(f"the faults are {', '.join(choice.by_name)}")
    async with cluster.running():
        async with asyncio.TaskGroup() as group:
            playing = [group.create_task(players.keep_a_table_going(n)) for n in range(tables)]
            await _until(lambda: len(players.stories) >= tables)
            await _until_play_has_resumed(players, time.monotonic())
            await asyncio.sleep(1)
            for name in choice.plan(faults, list(only or choice.by_name)):
                print(f"{len(spans) + 1}. {name}, after {players.games_played} games", flush=True)
                started = time.monotonic()
                await choice.by_name[name]()
                await cluster.whole()
                spans.append((name, started, time.monotonic()))
                if not cluster.sabotage:  # With which, it may never.
                    await _until_play_has_resumed(players, time.monotonic())
                await asyncio.sleep(calm)
            while len(players.stories) < games:
                await _until_play_has_resumed(players, time.monotonic())
            players.should_stop = True
            patience_s = 3 if cluster.sabotage else TIME_TO_FINISH_S
            for stuck in (await asyncio.wait(playing, timeout=patience_s))[1]:
                players.complaints.append("a table was stuck")
                stuck.cancel()
        findings = await hold_inquest(cluster, players)
        if not cluster.sabotage:
            findings.problems += await check_short_streams(cluster.address)
    if not findings.split_games and any(name == "split-games" for name, _, _ in spans):
        findings.problems.append("no game was split across replicas")
    print_report(spans, players.stories, findings)
    return findings.problems


async def _until_play_has_resumed(players, since):
    await _until(lambda: players.have_all_moved_since(since))


async def _until(condition):
    async with asyncio.timeout(TIME_TO_FINISH_S):
        while not condition():
            await asyncio.sleep(0.05)


chaos()
