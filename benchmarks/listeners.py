"""Players' streams: what 4,000 quiet ones cost, and how soon they tell of something."""

import asyncio
from collections.abc import Awaitable, Callable

import psutil
from harness import SAMPLES, Bench, bench, report_latency, start_game

from whist.v1.player_service_pb2 import WatchPlayerResponse
from whist_client import Client
from whist_service.process.ports import allow_many_connections

GAMES = 1_000
SEATS = 4
IDLE_S = 30
TURN_S = 3_600
"""With longer turns, the deal would wait a whole turn for the pledged randomness."""


class Listener:
    def __init__(self, client: Client) -> None:
        self.client = client
        self._updates = client.watch_player()

    async def until(self, is_told: Callable[[WatchPlayerResponse], object]) -> None:
        while not is_told(await anext(self._updates)):
            pass


def cpu_s(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))


async def next_move(
    stack: Bench, game_id: str, seats: list[Listener]
) -> Callable[[], Awaitable[None]]:
    """A game's first, after which it is the next seat's turn."""
    async with (await stack.at_table(seats[0].client)).watch(game_id) as game:
        seat = game.latest.turn.seat
    game = await stack.stack.enter_async_context(
        (await stack.at_table(seats[seat].client)).sit(game_id)
    )

    async def move() -> None:
        turn = await anext(game.turns())
        await turn.play(turn.legal_moves[0])
        await seats[(seat + 1) % SEATS].until(lambda it: it.turns)

    return move


async def main() -> None:
    allow_many_connections()
    limits = {"WHIST_MAX_SIGN_UPS_PER_ADDRESS_PER_MIN": "100000", "WHIST_RANDOMNESS_TIMEOUT_S": "1"}
    limits["WHIST_MAX_INVITATIONS_PER_PLAYER_PER_MIN"] = "100000"
    async with bench(limits) as (stack, table):
        games: dict[str, list[Listener]] = {}
        for _ in range(GAMES):
            seats = [Listener(await stack.guest()) for _ in range(SEATS)]
            games[await start_game([each.client for each in seats], TURN_S)] = seats
            await asyncio.gather(*(each.until(bool) for each in seats))

        postgres = stack.servers.children[0].process
        assert postgres
        watched = {"lobby": stack.processes["lobby"], "table": table}
        watched["Postgres"] = psutil.Process(postgres.pid)
        await asyncio.sleep(5)
        before = {name: cpu_s(process) for name, process in watched.items()}
        await asyncio.sleep(IDLE_S)
        for name, process in watched.items():
            print(f"{name}, idle: {(cpu_s(process) - before[name]) / IDLE_S:.1%} of a core")

        tables = list(games.values())
        rooms = [
            await seats[0].client.create_room(2, turn_timeout_s=3600) for seats in tables[:SAMPLES]
        ]

        async def invite(number: int) -> None:
            host, guest, *_ = tables[number]
            await host.client.invite(rooms[number].id, guest.client.player)
            await guest.until(lambda it: any(each.HasField("invitation") for each in it.notices))

        await report_latency("an invitation, until it is told", invite)

        moves = [await next_move(stack, *game) for game in list(games.items())[:SAMPLES]]
        await report_latency("a move, until the next turn is told", lambda n: moves[n]())


asyncio.run(main())
