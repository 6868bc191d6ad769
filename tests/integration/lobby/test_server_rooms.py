"""Rooms that the server runs, opened here as a tournament would open them."""

import asyncio

import pytest

from tests.support.deployment import eventually
from tests.support.wire import play_out, reaches, refused
from whist.v1.lobby_pb2 import ROOM_STATE_FINISHED, ROOM_STATE_PLAYING
from whist_lobby.rooms.games import report_results


async def test_it_has_no_host_and_opens_even_if_its_opener_dies(opener, deployment):
    players = await opener.node.clients(2)
    room = await opener.seat(players, opens=False)
    deployment.clock.advance(3)
    seen = await reaches(players[0], room.id, ROOM_STATE_PLAYING)
    assert (seen.host_id, seen.game_id, seen.rated) == ("", room.game_id, True)
    with refused("NOT_HOST"):
        await players[0].set_chat(room.id, enabled=False)
    await play_out(players, room.game_id)
    assert (await players[1].rematch(room.id)).host_id == players[1].player.id


async def test_its_opener_hears_the_result_once_however_late_and_on_however_many_replicas(
    opener, deployment
):
    players = await opener.node.clients(2)
    room = await opener.seat(players)
    assert await opener.ask() == []
    played, _ = await play_out(players, room.game_id)
    await reaches(players[0], room.id, ROOM_STATE_FINISHED)

    async def fail(*_):
        raise RuntimeError("the opener's own work failed")

    with pytest.raises(RuntimeError):
        await report_results(opener.env, "a test", fail)
    await report_results(opener.env, "another opener", fail)
    forgotten = (await players[0].create_room(2)).id
    await players[0].leave_room(forgotten)
    deployment.clock.advance(2 * 86_400)
    admin = await deployment.admin()
    await eventually(lambda: admin.fetchval("select count(*) < 2 from lobby.rooms"))

    await asyncio.gather(*(opener.ask() for _ in range(3)))
    ((room_id, news),) = opener.heard
    assert (room_id, news.game_id, news.result) == (room.id, room.game_id, await played.result())


async def test_its_opener_hears_of_a_void_and_of_a_room_that_never_had_a_game(opener, deployment):
    players = await opener.node.clients(2)
    voided, lost = await opener.seat(players), await opener.seat(players, opens=False)
    as_a_restore_does = "update lobby.rooms set state = 'closed', game_id = null where id = $1"
    await (await deployment.admin()).execute(as_a_restore_does, lost.id)
    assert await opener.ask() == [(lost.id, None)]
    await (await opener.node.key_holder()).admin.void(voided.game_id, "for a test")
    await reaches(players[0], voided.id, ROOM_STATE_FINISHED)
    _, (room_id, news) = await opener.ask()
    assert (room_id, news.voided, news.HasField("result")) == (voided.id, True, False)


async def test_a_damaged_game_holds_up_no_other_rooms_result(opener, deployment):
    players = await opener.node.clients(2)
    damaged, sound = [await opener.seat(players) for _ in range(2)]
    for room in (damaged, sound):
        await play_out(players, room.game_id)
        await reaches(players[0], room.id, ROOM_STATE_FINISHED)
    spoil = "update eventlog.events set body = '\\xff' where game_id = $1 and seal is not null"
    await deployment.as_dishonest_dba(spoil, damaged.game_id)
    assert [room_id for room_id, _ in await opener.ask()] == [sound.id]
    ended = await opener.env.clients.ended_games([damaged.game_id])
    assert ended.game_ids == [damaged.game_id]
