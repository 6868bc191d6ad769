"""Whole replicas, in the simulation's world, with no faults."""

import asyncio

from tests.simulation.loop import now, run_in_virtual_time
from tests.simulation.world import World
from whist.v1.events_pb2 import ACTOR_BOT, GameSetup
from whist_rules import view_of
from whist_table.game.commands import AddRandomness, PlayerCommand, Resign, TakeTurn
from whist_table.game.state import GameState
from whist_table.replica.control import open_game
from whist_table.replica.intake import LOOP_TURNS_FOR_A_GAME
from whist_table.replica.playing import submit
from whist_table.replica.scheduler import UNSEEN_MOVES_PER_S


async def replicas(count):
    world = World(seed=1, machines=count)
    await asyncio.sleep(1)
    return world, *(machine.replica.table for machine in world.machines)


async def opened(world, table, *seats):
    setup = GameSetup(seats=seats, turn_timeout={"seconds": 600})
    await open_game(table, game_id := world.new_id(), setup)
    return game_id


def test_a_game_that_nobody_here_watches_ages_out_while_it_is_played_elsewhere():
    async def scene():
        world, here, elsewhere = await replicas(2)
        players = [world.new_id(), world.new_id()]
        game_id = await opened(world, here, *({"player_id": each} for each in players))
        for player in players:
            await submit(here, game_id, PlayerCommand(player, world.new_id(), AddRandomness(b"")))
        for _ in range(12):
            game = GameState(*await world.postgres.game(game_id)).game
            number, seat = game.board.turn.number, game.board.turn.seat
            move = TakeTurn(number, view_of(game, seat).legal_moves[0])
            await submit(elsewhere, game_id, PlayerCommand(players[seat], world.new_id(), move))
            await asyncio.sleep(5)
        return game_id in here.games.runners

    assert not run_in_virtual_time(scene())


def test_games_that_come_together_are_opened_some_turns_of_the_loop_apart():
    async def scene():
        world, table = await replicas(1)
        turns, stored_at = 0, []

        async def append(_):
            stored_at.append(turns)
            return True

        table.writer.append = append
        seats = [{"player_id": world.new_id()}, {"bot": "easy"}]
        opening = asyncio.gather(opened(world, table, *seats), opened(world, table, *seats))
        while not opening.done():
            turns += 1
            await asyncio.sleep(0)
        return stored_at

    first, second = run_in_virtual_time(scene())
    assert second - first >= LOOP_TURNS_FOR_A_GAME


def test_bots_that_nobody_watches_share_a_limited_pace():
    async def scene():
        world, table = await replicas(1)
        world.thinking_times_s = [0]
        for _ in range(40):
            ada = world.new_id()
            game_id = await opened(world, table, {"player_id": ada}, {"bot": "easy"})
            await submit(table, game_id, PlayerCommand(ada, world.new_id(), Resign()))
        while world.postgres.live:
            await asyncio.sleep(0.1)
        events = [each.event for game in world.postgres.records.values() for each in game]
        return sum(event.actor == ACTOR_BOT for event in events) / (now() - 1)

    assert UNSEEN_MOVES_PER_S / 2 < run_in_virtual_time(scene()) <= UNSEEN_MOVES_PER_S


def test_a_replica_that_seems_ready_but_cannot_commit_is_not_taken_for_replaced():
    async def scene():
        world, stuck, _ = await replicas(2)
        with stuck.time.stalls.watch("write"):
            await asyncio.sleep(20)
            return await world.postgres.heartbeat()

    assert run_in_virtual_time(scene()).down_since_ms
