"""The room list and joining, with 10,000 open rooms and 100,000 accounts; then under a flood."""

import asyncio
import re
import sys
import time
from asyncio.subprocess import PIPE
from collections import Counter
from itertools import count

import asyncpg
import grpc
from harness import bench, report_latency

from whist.v1.accounts_pb2 import SignInRequest
from whist.v1.accounts_pb2_grpc import AccountServiceStub
from whist.v1.lobby_pb2 import ListRoomsRequest, Room
from whist.v1.lobby_pb2_grpc import LobbyServiceStub
from whist_client import Client, WhistError
from whist_lobby.rooms.store import SQL
from whist_protocol.channels import bearer, open_channel
from whist_service.calls.paging import Page

ACCOUNTS = 100_000
ROOMS = 10_000
FLOODERS = 300
FLOOD_S = 20
ADD_ACCOUNTS = """
    insert into lobby.players (id, name, name_key, created_at)
    select gen_random_uuid(), 'p' || n, 'p' || n, now() from generate_series(1, $1) as n
"""


async def flood(server: str) -> None:
    """Wrong passwords for ever new names, from ever new addresses, as fast as they are answered."""
    accounts, answers, tries = AccountServiceStub(open_channel(server)), Counter[str](), count()
    stop_at = time.monotonic() + FLOOD_S

    async def keep_guessing() -> None:
        while time.monotonic() < stop_at:
            number = next(tries)
            address = ("x-forwarded-for", f"198.51.100.{number % 250}")
            try:
                request = SignInRequest(name=f"p{number}", password="a guess")
                await accounts.SignIn(request, metadata=[address])
            except grpc.aio.AioRpcError as error:
                answers[WhistError.from_rpc_error(error).reason] += 1

    await asyncio.gather(*(keep_guessing() for _ in range(FLOODERS)))
    print(f"the flood's answers in {FLOOD_S} s: {dict(answers)}")


async def print_plans(admin: "asyncpg.Connection[asyncpg.Record]", room: Room) -> None:
    class Explaining:
        async def fetch(self, query: str, *arguments: object) -> list[list[str]]:
            lines = await admin.fetch(f"explain {query}", *arguments)
            return [[" ".join(line for (line,) in lines)]]

    queries: dict[str, dict[str, object]] = {
        "listed": {"page": Page("open", 50, ROOMS // 2)},
        "room": {"id": room.id},
        "id_for_code": {"code": "ABCDEF"},
        "count_current": {"player": room.host_id},
    }
    for name, arguments in queries.items():
        plan = str(await getattr(SQL, name)(Explaining(), **arguments))
        scans = re.findall(r"(?:Seq|Index|Index Only) Scan (?:Backward )?(?:using|on) \w+", plan)
        print(f"{name}: {'; '.join(scans)}")


async def main() -> None:
    async with bench() as (stack, _):
        admin = await stack.postgres()
        await admin.execute(ADD_ACCOUNTS, ACCOUNTS)
        hosts = [await stack.guest() for _ in range(ROOMS // 50)]

        async def host_rooms(host: Client) -> list[Room]:
            return [await host.create_room(4, turn_timeout_s=86_400) for _ in range(50)]

        rooms = [room for made in await asyncio.gather(*map(host_rooms, hosts)) for room in made]
        await admin.execute("analyze")
        await print_plans(admin, rooms[0])
        joiners = [await stack.guest() for _ in range(50)]
        lobby, request = LobbyServiceStub(open_channel(stack.lobby)), ListRoomsRequest(page_size=50)

        async def next_page(_: int) -> None:
            page = await lobby.ListRooms(request, metadata=[bearer(hosts[0].session.access_token)])
            request.page_token = page.next_page_token

        await report_latency("a page of 50 rooms", next_page)
        await report_latency("a join", lambda n: joiners[n % 50].join_room(rooms[n * 20].id))
        flooder = await asyncio.create_subprocess_exec(
            sys.executable, __file__, stack.lobby, stdout=PIPE
        )
        await asyncio.sleep(3)
        await report_latency(
            "a join in a flood", lambda n: joiners[n % 50].join_room(rooms[n * 20 + 1].id)
        )
        print("the flood", "was still on" if flooder.returncode is None else "ENDED TOO SOON")
        print((await flooder.communicate())[0].decode(), end="")


asyncio.run(flood(sys.argv[1]) if sys.argv[1:] else main())
