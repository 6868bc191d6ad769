import json
from contextlib import AsyncExitStack

from tests.support.processes import whist
from whist_bench.crowd import Addresses, Crowd


async def test_it_loads_its_own_stack_through_a_killed_table():
    options = ("--tables", 3, "--seconds", 1, "--pace", 0.02, "--spectators", 2, "--kill-table")
    outcome = await whist("bench", *options, "--json", WHIST_SERVER="ignored:1")
    assert outcome.code == 0, outcome.err
    figures = json.loads(outcome.out)
    assert set(figures["processes"]) == {"postgres", "nats", "lobby", "table", "ledger", "load"}
    assert figures["moves_checked"] > figures["moves_per_s"] > figures["moves_missing"] == 0
    assert figures["recovery_s"] > 0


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
        crowd = Crowd(Addresses(node.address, node.address), stack, is_private=False)
        await crowd.sit_down(1)
        (game,) = (table := crowd.tables[0]).games
        for _ in range(3):
            await table.move()
        assert await crowd.count_missing_moves() == 0
        await node.deployment.as_dishonest_dba(
            "delete from eventlog.events where sequence >= $1", game.sequences[-1]
        )
        assert await crowd.count_missing_moves() == 1
