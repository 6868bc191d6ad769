"""How work is gathered, and made to take turns. Time here is virtual, or counted in loop turns."""

import asyncio
import subprocess
import sys
from itertools import pairwise

import pytest
from prometheus_client import CollectorRegistry

from tests.simulation.loop import run_in_virtual_time
from whist_eventlog.store import Addition
from whist_eventlog.writer import GATHER_S, Writer
from whist_lobby.infrastructure.line import Line
from whist_lobby.rooms.games import AT_ONCE
from whist_service.process.tasks import BackgroundTasks
from whist_table.replica import intake


async def commits_when_games_move(games):
    """Each moves ten times, as soon as it can. Returns when each commit began, and its size."""
    commits = []

    async def store(batch):
        commits.append((asyncio.get_running_loop().time(), len(batch)))
        await asyncio.sleep(0.001)
        return {addition.game_id for addition in batch}

    async def play(number):
        await asyncio.sleep(number * 0.0003)
        for _ in range(10):
            assert await writer.append(Addition(str(number), b"", [], 0))
            await asyncio.sleep(0.0001)

    writer = Writer(store, print, 100, CollectorRegistry())
    writing = asyncio.create_task(writer.run())
    await asyncio.gather(*map(play, range(games)))
    writing.cancel()
    return commits


def test_games_that_move_together_share_commits_and_a_lone_one_never_waits():
    alone, together = (run_in_virtual_time(commits_when_games_move(games)) for games in (1, 5))
    assert max(later - earlier for (earlier, _), (later, _) in pairwise(alone)) < GATHER_S / 2
    assert [size for _, size in together] == [1, *[5] * 9, 4]


def times_let_in(games, turn_s):
    """They all come at once, to a table whose loop takes `turn_s` to turn."""

    async def scene():
        clock, let_in, gate = [0.0], [], intake.Intake()

        async def moves():
            while True:
                clock[0] += turn_s
                await asyncio.sleep(0)

        async def new_game():
            await gate.wait_turn()
            let_in.append(clock[0])

        asyncio.get_running_loop().time = lambda: clock[0]
        playing = asyncio.create_task(moves())
        await asyncio.gather(*(new_game() for _ in range(games)))
        playing.cancel()
        return let_in

    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        return runner.run(scene())


@pytest.mark.parametrize("turn_s", [0, 0.002, 0.05])
def test_the_busier_the_table_is_the_slower_new_games_come_but_they_never_stop(turn_s):
    gaps = [later - earlier for earlier, later in pairwise(times_let_in(4, turn_s))]
    expected = min(intake.LOOP_TURNS_FOR_A_GAME * turn_s, intake.LONGEST_GAP_S)
    assert gaps == pytest.approx([expected] * 3, abs=2.1 * turn_s)


def test_the_calls_of_ten_lobbies_are_let_in_before_they_expire():
    assert max(times_let_in(10 * AT_ONCE, turn_s=0.01)) < intake.LONGEST_WAIT_S + 1


async def test_a_line_keeps_its_order_through_failures_and_callers_who_give_up():
    line, done, may_begin = Line(BackgroundTasks(), at_once=1), [], asyncio.Event()

    def waiting_for(name):
        async def work():
            await may_begin.wait()
            done.append(name)
            return 1 / len(name)

        return asyncio.create_task(line.wait_for(name, work))

    failing, gave_up, last = map(waiting_for, ["", "bb", "c"])
    await asyncio.sleep(0)
    gave_up.cancel()
    came_back = waiting_for("bb")
    await asyncio.sleep(0)
    may_begin.set()
    with pytest.raises(ZeroDivisionError):
        await failing
    assert (await came_back, await last, done, len(line)) == (0.5, 1, ["", "bb", "c"], 0)


def test_the_loop_still_knows_grpcs_reader():
    """It is found by a name inside gRPC. If that changes nothing breaks, but moves cost more."""
    script = """
import asyncio, grpc
from whist_service.process import loop

async def start_and_stop_a_server():
    (server := grpc.aio.server()).add_insecure_port("127.0.0.1:0")
    await server.start()
    await server.stop(None)

read = loop._once_for_all_signals
loop._once_for_all_signals = lambda *it: (print("read"), read(*it))
asyncio.Runner(loop_factory=loop.Loop).run(start_and_stop_a_server())
"""
    assert b"read" in subprocess.check_output([sys.executable, "-c", script])
