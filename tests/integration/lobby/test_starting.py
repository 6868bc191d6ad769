"""Whatever fails while a room starts, there is one game or none, and the room says which."""

import asyncio

import pytest

from tests.support.deployment import eventually, unused_address
from tests.support.proxy import Proxy
from tests.support.wire import Wire, play_out, reaches, refused, start_in_a_room
from whist.v1 import lobby_pb2 as pb
from whist.v1.news_pb2 import GameNews
from whist_client import WhistError
from whist_lobby.infrastructure.clients import Clients


async def test_a_start_while_the_table_is_down_ends_in_exactly_one_game(deployment):
    address = unused_address()
    lobby = await deployment.start("lobby", table_address=address)
    host, guest = await lobby.client(patience_s=0), await lobby.client()
    room = await host.create_room(2)
    await guest.join_room(room.id)
    with refused("TEMPORARILY_UNAVAILABLE"):
        await host.start_game(room.id)
    waiting = await guest.room(room.id)
    assert (waiting.state, waiting.game_id) == (pb.ROOM_STATE_STARTING, "")

    table = await deployment.start("table", listen=address)
    await lobby.stop()
    successor = await deployment.start("lobby", table_address=table.address)
    deployment.clock.advance(3)
    room = await reaches(await successor.client(), room.id, pb.ROOM_STATE_PLAYING)
    games = await (await deployment.connect()).fetch("select game_id::text from eventlog.events")
    assert games == [(room.game_id,)]


async def test_without_nats_games_are_played_and_the_lobby_asks_how_they_ended(deployment):
    node = await deployment.start("lobby", "table", "ledger", nats_url=f"nats://{unused_address()}")
    clients = await node.clients(2)
    room_id, game_id = await start_in_a_room(clients)
    await play_out(clients, game_id)
    assert (await clients[0].stats()).games == 1
    deployment.clock.advance(61)
    await reaches(clients[0], room_id, pb.ROOM_STATE_FINISHED)


async def test_results_reach_jetstream_once_nats_is_back(deployment):
    proxy = await deployment.stack.enter_async_context(Proxy(deployment.servers.nats_url))
    node = await deployment.start("lobby", "table", nats_url=proxy.url)
    clients = await node.clients(2)
    proxy.go_down()
    room_id, game_id = await start_in_a_room(clients)
    played, _ = await play_out(clients, game_id)
    proxy.come_back()
    await reaches(clients[0], room_id, pb.ROOM_STATE_FINISHED)
    own_tool = await (await deployment.nats()).jetstream().subscribe(f"{deployment.name}.games.*")
    opened, ended = await own_tool.next_msg(10), await own_tool.next_msg(10)
    assert opened.subject == f"{deployment.name}.games.opened"
    assert GameNews.FromString(ended.data).result == await played.result()


async def test_the_news_stream_is_made_again_if_nats_loses_it(node, deployment):
    clients = await node.clients(2)
    for _ in range(2):
        room_id, game_id = await start_in_a_room(clients)
        await play_out(clients, game_id)
        await reaches(clients[0], room_id, pb.ROOM_STATE_FINISHED)
        jetstream = (await deployment.nats()).jetstream()
        assert await jetstream.delete_stream(f"{deployment.name.upper()}_GAMES")


@pytest.mark.parametrize("step", ["before the call", "after the call"])
async def test_a_lobby_that_dies_while_starting_is_succeeded(deployment, monkeypatch, step):
    table = await deployment.start("table")
    lobby = await deployment.start("lobby", table_address=table.address)
    host = await lobby.client(patience_s=0)
    room, reached, call = await host.create_room(2), asyncio.Event(), Clients.open_game

    async def hang(*arguments):
        if step == "after the call":
            await call(*arguments)
        reached.set()
        await asyncio.Event().wait()

    with monkeypatch.context() as patch:
        patch.setattr(Clients, "open_game", hang)
        patch.setattr("whist_service.process.host.STOP_GRACE_S", 0)
        starting = asyncio.create_task(host.start_game(room.id, bots=["easy"]))
        await reached.wait()
        await lobby.stop()
    with pytest.raises(WhistError):
        await starting

    successors = [await deployment.start("lobby", table_address=table.address) for _ in range(2)]
    deployment.clock.advance(3)
    room = await reaches(await successors[0].client(), room.id, pb.ROOM_STATE_PLAYING)
    host = await successors[1].client(session=host.session)
    assert await host.start_game(room.id) == room.game_id
    games = await (await deployment.admin()).fetch("select game_id::text from eventlog.events")
    assert games == [(room.game_id,)]


async def test_a_start_that_never_commits_leaves_the_room_open_and_no_game(node, deployment):
    host = await node.client()
    room, admin, wire = await host.create_room(2), await deployment.connect(), Wire.of(node, host)
    async with admin.transaction():
        await admin.execute("lock table lobby.members in share mode")
        request = pb.StartGameRequest(room_id=room.id, bots=["easy"])
        starting = wire.lobby.StartGame(request, metadata=wire.metadata)
        cut = """select pg_terminate_backend(pid) from pg_locks
            where not granted and relation = 'lobby.members'::regclass"""
        await eventually(lambda: admin.fetchval(cut))
    with refused("TEMPORARILY_UNAVAILABLE"):
        await starting
    assert await host.room(room.id) == room
    assert await admin.fetchval("select count(*) from eventlog.events") == 0
