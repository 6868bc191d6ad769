import asyncio
from contextlib import nullcontext
from functools import partial

import pytest

from tests.support.deployment import eventually, unused_address
from tests.support.wire import Wire, names, new_id, play_out, reaches, refused, start_in_a_room
from whist.v1 import lobby_pb2 as pb
from whist_client import HouseRules, WhistError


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
    await host.leave_room(room.id)
    assert (await guest.room(room.id)).host_id == guest.player.id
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


async def test_a_private_room_is_unlisted_and_only_its_code_lets_anyone_in(node):
    host, friend, stranger = await node.clients(3)
    room = await host.create_room(2, private=True)
    assert [listed async for listed in stranger.rooms()] == []
    for call in (stranger.room, stranger.join_room, stranger.wait_for_game):
        with refused("ROOM_NOT_FOUND"):
            await call(room.id)
    mistyped = " ".join(room.code.lower().replace("0", "o").replace("1", "l"))
    assert (await friend.join_by_code(mistyped)).id == room.id
    assert [mine.id async for mine in friend.my_rooms()] == [room.id]
    game_id = await host.start_game(room.id)
    assert [listed async for listed in stranger.rooms(playing=True)] == []
    with refused("GAME_PRIVATE"):
        await Wire.of(node, stranger).get(game_id)


async def test_the_game_starts_only_when_everyone_is_ready(node):
    host, guest = await node.clients(2)
    room = await host.create_room(2)
    await guest.join_room(room.id, ready=False)
    with refused("PLAYERS_NOT_READY"):
        await host.start_game(room.id, bots=["easy"])
    starting = asyncio.create_task(host.wait_for_game(room.id))
    await guest.set_ready(room.id)
    assert await starting == await guest.wait_for_game(room.id)
    with refused("ROOM_NOT_OPEN"):
        await guest.set_ready(room.id, False)


@pytest.mark.parametrize("private", [False, True])
async def test_a_kicked_player_is_told_and_stays_out(node, private):
    host, pest = await node.clients(2)
    room = await host.create_room(3, private=private)
    join = partial(pest.join_by_code, room.code) if private else partial(pest.join_room, room.id)
    await join()
    with refused("NOT_ON_YOURSELF"):
        await host.kick(room.id, host.player.id)
    changes = pest.watch_room(room.id)
    await anext(changes)
    assert names(await host.kick(room.id, pest.player.id)) == ["Player 0"]
    with refused("NOT_A_MEMBER") if private else nullcontext():
        assert names(await anext(changes)) == ["Player 0"]
    with refused("KICKED"):
        await join()


async def test_the_host_adds_and_removes_bots_and_a_bot_never_becomes_host(node):
    host, guest = await node.clients(2)
    room, wire = await host.create_room(3), Wire.of(node, host)
    request = pb.AddBotRequest(request_id=new_id(), room_id=room.id, bot="easy")
    for _ in range(2):
        await wire.lobby.AddBot(request, metadata=wire.metadata)
    room = await guest.join_room(room.id)
    assert [member.bot for member in room.members] == ["", "easy", ""]
    with refused("ROOM_FULL"):
        await host.add_bot(room.id)
    with refused("INVALID_VALUE"):
        await host.remove_bot(room.id, guest.player.id)
    await host.leave_room(room.id)
    await guest.add_bot(room.id, "normal")
    room = await guest.remove_bot(room.id, room.members[1].id)
    assert [member.bot for member in room.members] == ["", "normal"]
    await guest.leave_room(room.id)
    assert (await guest.room(room.id)).state == pb.ROOM_STATE_CLOSED


async def test_a_vanished_player_loses_their_seat_and_one_who_watches_or_polls_does_not(
    node, deployment
):
    ghost, watcher, poller = await node.clients(3)
    room = await ghost.create_room(3)
    by_post = await ghost.create_room(2, turn_timeout_s=86_400)
    await watcher.join_room(room.id)
    await poller.join_room(room.id)
    changes = watcher.watch_room(room.id)
    await anext(changes)
    deployment.clock.advance(100)
    await poller.room(room.id)
    deployment.clock.advance(100)
    room = await anext(changes)
    assert (names(room), room.host_id) == (["Player 1", "Player 2"], watcher.player.id)
    assert names(await watcher.room(by_post.id)) == ["Player 0"]


async def test_members_have_time_to_come_back_after_the_lobby_was_down(node, deployment):
    host = await node.client()
    room, forgotten = await host.create_room(2), await host.create_room(2)
    await node.stop()
    deployment.clock.advance(600)
    node = await deployment.start("lobby", table_address=node.address)
    await (await node.client(session=host.session)).room(room.id)
    deployment.clock.advance(31)
    await reaches(stranger := await node.client(), forgotten.id, pb.ROOM_STATE_CLOSED)
    assert names(await stranger.room(room.id)) == ["Guest"]


async def test_an_idle_room_closes_even_if_watched_and_is_forgotten_a_day_later(node, deployment):
    host = await node.client()
    room = await host.create_room(2)
    changes = host.watch_room(room.id)
    await anext(changes)
    deployment.clock.advance(3601)
    closed = await anext(changes)
    assert (closed.state, names(closed)) == (pb.ROOM_STATE_CLOSED, ["Guest"])
    deployment.clock.advance(86_400)
    admin = await deployment.admin()
    await eventually(lambda: admin.fetchval("select count(*) = 0 from lobby.rooms"))


async def test_a_rematch_keeps_the_group_and_the_settings(deployment):
    no_news = {"nats_url": f"nats://{unused_address()}"}
    node = await deployment.start("lobby", "table", bot_pause_ms=0, **no_news)
    first, second, third = clients = await node.clients(3)
    room = await first.create_room(6, HouseRules(starting_cards=1), "Club", 45, private=True)
    for guest in (second, third):
        await guest.join_by_code(room.code)
    game_id = await first.start_game(room.id, bots=["easy"])
    with refused("GAME_NOT_FINISHED"):
        await first.rematch(room.id)
    await play_out(clients, game_id)
    again, same = await asyncio.gather(second.rematch(room.id), third.rematch(room.id))
    assert [r.rematch_room_id async for r in first.watch_room(room.id)] == [again.id] == [same.id]
    again = await first.room(again.id)
    assert (again.name, again.rules, again.turn_timeout) == ("Club", room.rules, room.turn_timeout)
    assert again.code not in ("", room.code)
    assert names(again) == ["Player 0", "Player 1", "Player 2", ""]
    assert [member.ready for member in again.members] == [False, True, True, True]
    await first.rematch(room.id)
    (next_id,) = set(await asyncio.gather(*(each.wait_for_game(again.id) for each in clients)))
    assert next_id != game_id


@pytest.mark.parametrize("hears_news", [True, False])
async def test_each_page_of_the_room_list_is_live(node, deployment, hears_news):
    deaf = {} if hears_news else {"nats_url": f"nats://{unused_address()}"}
    other = await deployment.start("lobby", table_address=node.address, **deaf)
    host, guest, viewer = *await node.clients(2), await other.client()
    oldest, *newer = [await host.create_room(2) for _ in range(3)]
    first_page = viewer.watch_rooms(page_size=2)
    page = await anext(first_page)
    assert list(page.rooms) == newer[::-1]
    second_page = viewer.watch_rooms(page_size=2, page_token=page.next_page_token)
    assert list((await anext(second_page)).rooms) == [oldest]
    joined = await guest.join_room(oldest.id)
    assert list((await anext(second_page)).rooms) == [joined]
    await host.leave_room(newer[1].id)
    assert list((await anext(first_page)).rooms) == [newer[0], joined]


async def test_a_quiet_room_stream_has_heartbeats(node, monkeypatch):
    monkeypatch.setattr("whist_lobby.infrastructure.changes.HEARTBEAT_S", 0.05)
    host = await node.client()
    room, wire = await host.create_room(2), Wire.of(node, host)
    stream = wire.lobby.WatchRoom(pb.WatchRoomRequest(room_id=room.id), metadata=wire.metadata)
    assert [(await stream.read()).room for _ in range(3)] == [room] * 3


async def test_leaving_does_not_dodge_a_kick(node):
    host, pest = await node.clients(2)
    room = await host.create_room(2)
    await host.kick(room.id, pest.player.id)
    with refused("KICKED"):
        await pest.join_room(room.id)


async def test_a_rematch_that_everyone_left_can_be_asked_for_again(node):
    clients = await node.clients(2)
    room_id, game_id = await start_in_a_room(clients, HouseRules(starting_cards=1))
    await play_out(clients, game_id)
    abandoned = await clients[0].rematch(room_id)
    for client in clients:
        await client.leave_room(abandoned.id)
    assert (await clients[1].rematch(room_id)).id != abandoned.id


async def test_a_player_watches_only_so_many_pages(node):
    client = await node.client()
    pages = [client.watch_rooms(page_size=size) for size in range(1, 12)]
    for page in pages[:10]:
        await anext(page)
    with refused("TOO_MANY_STREAMS"):
        await anext(pages[10])
