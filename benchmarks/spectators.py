"""How long a move takes to be acknowledged, with and without a crowd watching."""

import asyncio
import multiprocessing
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

from harness import bench, start_game

from whist.v1.table_pb2 import WatchGameRequest
from whist.v1.table_pb2_grpc import TableServiceStub
from whist_client import Client, Game
from whist_protocol.channels import bearer, open_channel

GAMES = 5
THINK_S = 0.02


def watch(address: str, token: str, game_id: str, spectators: int) -> None:
    """In a process of its own, so that the crowd's reading is not charged to the players."""

    async def spectate() -> None:
        async with open_channel(address) as channel:
            request = WatchGameRequest(game_id=game_id)
            async for _ in TableServiceStub(channel).WatchGame(request, metadata=[bearer(token)]):
                pass

    async def crowd() -> None:
        await asyncio.gather(*(spectate() for _ in range(spectators)))

    asyncio.run(crowd())


async def play(client: Client, game_id: str, times_ms: list[float]) -> Game:
    async with client.sit(game_id) as game:
        async for turn in game.turns():
            await asyncio.sleep(THINK_S)
            started = time.perf_counter()
            await turn.play(turn.legal_moves[0])
            times_ms.append((time.perf_counter() - started) * 1000)
        return game


async def main() -> None:
    loop = asyncio.get_running_loop()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        async with bench() as (stack, _):
            players = [await stack.guest() for _ in range(4)]
            seated = [await stack.at_table(player) for player in players]
            for spectators in (0, 500):
                times_ms: list[float] = []
                for _game in range(GAMES):
                    game_id, token = (
                        await start_game(players),
                        (await stack.guest()).session.access_token,
                    )
                    crowd = loop.run_in_executor(
                        pool, watch, stack.table, token, game_id, spectators
                    )
                    await asyncio.sleep(3)  # For the crowd to arrive.
                    await asyncio.gather(crowd, *(play(seat, game_id, times_ms) for seat in seated))
                p50, p99 = (statistics.quantiles(times_ms, n=100)[n] for n in (49, 98))
                print(
                    f"{spectators} watch {len(times_ms)} moves: p50 {p50:.1f} ms, p99 {p99:.1f} ms"
                )


if __name__ == "__main__":
    asyncio.run(main())
