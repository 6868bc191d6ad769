"""How long after its fresh clock ends a turn is played, if its replica dies and nobody is there."""

import asyncio
import time

from harness import bench, free_address, start_game

from whist.v1.events_pb2 import ACTOR_CLOCK, Event
from whist_eventlog.postgres import PostgresStore
from whist_service.postgres.database import Database

GAMES = 50
TURN_S = 8


async def main() -> None:
    async with bench() as (stack, table):
        await stack.serve("table", free_address())
        players = [await stack.guest(), await stack.guest()]
        first, second = [await stack.at_table(player) for player in players]
        deadlines_s = {}
        for _ in range(GAMES):
            game_id = await start_game(players, TURN_S)
            async with first.sit(game_id) as game, second.sit(game_id):
                async for event in game.events():
                    if event.HasField("turn_began"):
                        deadlines_s[game_id] = event.turn_began.deadline.ToMilliseconds() / 1000
                        break
        table.kill()
        assert time.time() < min(deadlines_s.values()), "a deadline passed before the kill"
        await asyncio.to_thread(table.wait)
        await stack.serve("table", stack.table)  # There is no edge to send the lobby to the other.
        await asyncio.sleep(2 * TURN_S + 10)

        database = await Database.connect(stack.servers.settings(), "table")
        store, late_s = PostgresStore(database, database), []
        for game_id in deadlines_s:
            events: list[Event] = [each.event for each in await store.game(game_id)]
            moved = next(event for event in events if event.actor == ACTOR_CLOCK)
            deadline = events[moved.sequence - 2].clock_extended.deadline
            late_s.append((moved.time.ToMilliseconds() - deadline.ToMilliseconds()) / 1000)
        database.close()
        print(f"{GAMES} games: moved {min(late_s):.2f} to {max(late_s):.2f} s after the deadline")


asyncio.run(main())
