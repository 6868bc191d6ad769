import asyncio

from tests.support.deployment import eventually, unused_address
from tests.support.proxy import Proxy
from tests.support.wire import Wire, new_id, play_out, refused, start_in_a_room
from whist.v1 import lobby_pb2 as pb
from whist.v1.news_pb2 import GameNews
from whist_client import HouseRules, WhistError


def names(room):
    return [member.player.name for member in room.members]


async def reaches(client, room_id, state):
    async def check():
        return room if (room := await client.room(room_id)).state == state else None

    return await eventually(check)


async def test_a_room_goes_from_open_to_finished(node):
    host, guest = await node.clients(2)
    room = await host.create_room(3, HouseRules(starting_cards=2), name="Friday")
    assert [listed async for listed in guest.rooms()] == [room]
    assert names(await guest.join_room(room.id)) == ["Player 0", "Player 1"]
    game_id = await host.start_game(room.id)
    assert await guest.wait_for_game(room.id) == game_id
    assert [listed async for listed in guest.rooms()] == []
    played = await play_out([host, guest], game_id)
    assert [game.seat for game in played] == [0, 1]
    assert played[0].view.board.rules.starting_cards == 2
    # The clock stands still, so the lobby never asks the table: this can only come over NATS.
    await reaches(host, room.id, pb.ROOM_STATE_FINISHED)


async def test_names_stay_text_in_any_script(node):
    for name in ("'); drop table x; --", "a.b.*.>", "<b>[red]", "李雷", "می‌خواهم", "👩‍🚀"):
        client = await node.client(name)
        assert names(await client.create_room(2, name=name)) == [name]
    assert (await node.client("  Zoe\u0308   B ")).player.name == "Zoë B"


async def test_of_fifty_who_race_for_the_last_seat_one_gets_it(node, deployment):
    other = await deployment.start("lobby", table_address=node.address)
    room = await (await node.client()).create_room(2)
    racers = await node.clients(25) + await other.clients(25)
    outcomes = await asyncio.gather(*(c.join_room(room.id) for c in racers), return_exceptions=True)
    assert [o.reason for o in outcomes if isinstance(o, WhistError)] == ["ROOM_FULL"] * 49
    assert len((await racers[0].room(room.id)).members) == 2


async def test_every_call_is_safe_to_repeat(node):
    host, guest = await node.clients(2)
    wire, request = Wire.of(node, host), pb.CreateRoomRequest(request_id=new_id(), seats=2)
    calls = (wire.lobby.CreateRoom(request, metadata=wire.metadata) for _ in range(3))
    (room_id,) = {response.room.id for response in await asyncio.gather(*calls)}
    assert await guest.join_room(room_id) == await guest.join_room(room_id)
    assert len(set(await asyncio.gather(*(host.start_game(room_id) for _ in range(3))))) == 1
    request.seats = 3
    with refused("REQUEST_ID_REUSED"):
        await wire.lobby.CreateRoom(request, metadata=wire.metadata)


async def test_only_the_host_starts_and_only_with_company(node):
    host, guest, latecomer = await node.clients(3)
    room = await host.create_room(3)
    with refused("TOO_FEW_PLAYERS"):
        await host.start_game(room.id)
    await guest.join_room(room.id)
    with refused("NOT_HOST"):
        await guest.start_game(room.id)
    await host.start_game(room.id)
    with refused("ROOM_NOT_OPEN"):
        await latecomer.join_room(room.id)
    with refused("ROOM_NOT_OPEN"):
        await guest.leave_room(room.id)


async def test_a_host_who_leaves_passes_the_room_on_and_keeps_no_rights(node):
    host, guest, newcomer = await node.clients(3)
    room = await host.create_room(2)
    await guest.join_room(room.id)
    assert (await host.leave_room(room.id)).host_id == guest.player.id
    await newcomer.join_room(room.id)
    game_id = await guest.start_game(room.id)
    with refused("NOT_SEATED"):
        await Wire.of(node, host).join(game_id)


async def test_a_room_is_watched_from_another_replica_even_without_nats(node, deployment):
    deaf = await deployment.start(
        "lobby", table_address=node.address, nats_url=f"nats://{unused_address()}"
    )
    host = await node.client()
    room = await host.create_room(2)
    changes = (await deaf.client()).watch_room(room.id)
    assert await anext(changes) == room
    await host.leave_room(room.id)
    assert [room.state async for room in changes] == [pb.ROOM_STATE_CLOSED]


async def test_rooms_are_paged_and_limited(node):
    host = await node.client()
    made = [(await host.create_room(2)).id for _ in range(50)]
    assert [room.id async for room in host.rooms()] == made[::-1]
    with refused("TOO_MANY_ROOMS"):
        await host.create_room(2)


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
