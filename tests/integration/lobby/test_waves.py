"""When games are started faster than the table opens them, they wait in the lobby, in order."""

import asyncio

import pytest

from tests.support.deployment import eventually, unused_address
from tests.support.monitoring import scrape
from tests.support.wire import Wire, reaches, refused
from whist.v1 import lobby_pb2 as pb
from whist.v1.news_pb2 import GameNews
from whist_lobby.infrastructure.clients import Clients
from whist_lobby.rooms import games
from whist_protocol.errors import WhistError
from whist_protocol.topics import GAME_ENDED
from whist_service.bus import Bus
from whist_service.process.tasks import BackgroundTasks


@pytest.fixture
def slow_table(monkeypatch):
    """It answers no opening until it `is_free`, and notes the host of each that it is asked for."""
    call = Clients.open_game

    async def open_game(clients, game_id, setup, *more):
        open_game.asked.append(setup.seats[0].player_id)
        await open_game.is_free.wait()
        await call(clients, game_id, setup, *more)

    async def is_full():
        return len(open_game.asked) >= games.AT_ONCE

    open_game.asked, open_game.is_free, open_game.is_full = [], asyncio.Event(), is_full
    monkeypatch.setattr(Clients, "open_game", open_game)
    return open_game


async def test_repeats_of_a_waiting_start_keep_its_place_and_never_reach_the_table(
    deployment, slow_table, monkeypatch
):
    node = await deployment.start(
        "lobby", "table", monitoring_listen=(monitoring := unused_address())
    )
    monkeypatch.setattr(games, "LONGEST_WAIT_S", 0.01)
    hosts = [await node.client(patience_s=0) for _ in range(games.AT_ONCE + 3)]
    rooms = {host: await host.create_room(2) for host in hosts}
    for host in (*hosts, *reversed(hosts)):
        with refused("TEMPORARILY_UNAVAILABLE"):
            await host.start_game(rooms[host].id, bots=["easy"])
    await eventually(slow_table.is_full)
    assert (await scrape(monitoring))["whist_games_waiting"] == len(hosts)
    assert len(slow_table.asked) == games.AT_ONCE

    slow_table.is_free.set()
    for host, room in rooms.items():
        await reaches(host, room.id, pb.ROOM_STATE_PLAYING)
    assert sorted(slow_table.asked) == sorted(host.session.player.id for host in hosts)


async def test_a_repeated_start_takes_no_lock_and_is_still_only_for_the_host(
    deployment, node, slow_table, monkeypatch
):
    monkeypatch.setattr(games, "LONGEST_WAIT_S", 0.01)
    host, guest = await node.client(patience_s=0), await node.client()
    room = await host.create_room(2)
    await guest.join_room(room.id)
    with refused("TEMPORARILY_UNAVAILABLE"):
        await host.start_game(room.id)
    async with (admin := await deployment.connect()).transaction():
        await admin.execute("select from lobby.rooms for update")
        with pytest.raises(WhistError, match="in line for the table"):
            await host.start_game(room.id)
        with refused("NOT_HOST"):
            await guest.start_game(room.id)


async def until_the_lobby_has_acknowledged(deployment, count):
    news = (await deployment.nats()).jetstream()

    async def has_acknowledged():
        consumers = await news.consumers_info(f"{deployment.name.upper()}_GAMES")
        return any((it.name, it.ack_floor.consumer_seq) == ("lobby", count) for it in consumers)

    await eventually(has_acknowledged)


async def test_unreadable_news_is_dropped_and_holds_up_no_other(deployment):
    node = await deployment.start("lobby", "table")
    host = await node.client()
    game_id = await host.start_game((await host.create_room(2)).id, ["easy"])
    await node.stop()
    bus, tasks = Bus(deployment.settings(), "table"), BackgroundTasks()
    deployment.stack.push_async_callback(tasks.stop)
    tasks.spawn(bus.keep_connected())
    sent = [b"\xff", *(GameNews(game_id=it).SerializeToString() for it in ("no id", game_id))]
    for message in sent:
        await bus.publish_news(GAME_ENDED, message, message.hex())
    await deployment.start("lobby", "table")
    await until_the_lobby_has_acknowledged(deployment, len(sent))
    assert await (await deployment.admin()).fetchval("select state from lobby.rooms") == "finished"


async def test_a_backlog_of_endings_is_taken_together_and_acknowledged(deployment):
    bus, batches, sent = Bus(deployment.settings(), "lobby"), [], [b"%d" % n for n in range(30)]

    async def handle(messages):
        batches.append(messages)

    tasks = BackgroundTasks()
    deployment.stack.push_async_callback(tasks.stop)
    tasks.spawn(bus.keep_connected())
    for message in sent:
        await bus.publish_news(GAME_ENDED, message, message.decode())
    tasks.spawn(bus.consume_news(GAME_ENDED, handle))
    await until_the_lobby_has_acknowledged(deployment, len(sent))
    assert [message for batch in batches for message in batch] == sent
    assert len(batches) < len(sent) / 5


async def test_a_room_that_another_lobby_opened_meanwhile_is_not_asked_for_again(
    deployment, slow_table, monkeypatch
):
    node = await deployment.start(
        "lobby", "table", monitoring_listen=(monitoring := unused_address())
    )
    other = await deployment.start("lobby", "table")
    hosts = [await node.client(patience_s=0) for _ in range(games.AT_ONCE + 1)]
    with monkeypatch.context() as patch:
        patch.setattr(games, "LONGEST_WAIT_S", 0.01)
        for host in hosts:
            with refused("TEMPORARILY_UNAVAILABLE"):
                await host.start_game((room := await host.create_room(2)).id, bots=["easy"])
    await eventually(slow_table.is_full)
    first_lobby_may_go_on, slow_table.is_free = slow_table.is_free, asyncio.Event()
    slow_table.is_free.set()
    await (await other.client(session=host.session)).start_game(room.id)

    async def the_line_is_empty():
        return not (await scrape(monitoring))["whist_games_waiting"]

    first_lobby_may_go_on.set()
    await eventually(the_line_is_empty)
    assert slow_table.asked.count(host.session.player.id) == 1


async def test_an_opener_puts_all_its_rooms_in_line_and_goes_back_to_its_work(
    opener, slow_table, monkeypatch
):
    monkeypatch.setattr(games, "OPENERS_WAIT_S", 0.2)
    tables = [await opener.node.clients(2) for _ in range(games.AT_ONCE + 2)]
    rooms = [await opener.seat(players, opens=False) for players in tables]
    await games.open_games(opener.env, [room.id for room in rooms])
    assert len(opener.env.openings) == len(rooms)
    slow_table.is_free.set()
    for players, room in zip(tables, rooms, strict=True):
        await reaches(players[0], room.id, pb.ROOM_STATE_PLAYING)


async def test_a_start_answers_with_the_room_as_it_is_when_the_game_opens(node, slow_table):
    host = await node.client()
    room = await host.create_room(2)
    request = pb.StartGameRequest(room_id=room.id, bots=["easy"])
    wire = Wire.of(node, host)
    starting = wire.lobby.StartGame(request, metadata=wire.metadata)

    async def is_asked():
        return slow_table.asked

    await eventually(is_asked)
    await host.set_chat(room.id, False)
    slow_table.is_free.set()
    assert (await starting).room == await host.room(room.id)


async def test_a_full_room_opens_ahead_of_the_queue_for_the_database(opener):
    room = await opener.seat(await opener.node.clients(2), opens=False)
    database = opener.env.database
    others = [asyncio.create_task(database.fetch("select pg_sleep(0.2)")) for _ in range(160)]
    await games.open_games(opener.env, [room.id])
    assert not opener.env.openings
    assert sum(other.done() for other in others) < 140
    for other in others:
        other.cancel()
    await asyncio.wait(others)
