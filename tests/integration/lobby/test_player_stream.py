import asyncio
from contextlib import aclosing

import pytest

from tests.support.deployment import eventually, next_where, unused_address
from tests.support.wire import (
    Wire,
    WireGame,
    play_out,
    randomness_command,
    reclaim_command,
    refused,
    resign_command,
    start_in_a_room,
)
from whist.v1 import lobby_pb2 as lobby
from whist.v1.invitations_pb2 import INVITATION_STATE_LAPSED, INVITATION_STATE_PENDING
from whist.v1.player_service_pb2 import SeatLost
from whist.v1.quick_match_pb2 import TICKET_STATE_CANCELLED, JoinQueueRequest
from whist.v1.table_control_pb2 import GameTurn
from whist.v1.table_pb2 import CONTROL_PLAYER, CONTROL_TAKEN_OVER
from whist_client import HouseRules
from whist_lobby.notices import store, stream, turns, watchers

SHORT = HouseRules(starting_cards=1)


@pytest.fixture
def listen(deployment):
    def listen(client, cursor=""):
        deployment.stack.push_async_callback((updates := client.watch_player(cursor)).aclose)
        return updates

    return listen


@pytest.fixture
def no_polling(monkeypatch):
    """Ask for it before the services."""
    monkeypatch.setattr(watchers, "POLL_EVERY_S", 3600)
    monkeypatch.setattr(turns, "POLL_EVERY_S", 3600)


def kinds(notices):
    return [notice.WhichOneof("kind") for notice in notices]


async def notices_until(updates, kind):
    notices = []
    async with asyncio.timeout(30):
        while kind not in kinds(notices):
            notices += (await anext(updates)).notices
    return notices


async def look(client, cursor=""):
    async with aclosing(client.watch_player(cursor)) as updates:
        return await anext(updates)


async def dealt(node, clients):
    _, game_id = await start_in_a_room(clients)
    game = WireGame(game_id, clients, [Wire.of(node, client) for client in clients])
    for seat in game.seats:
        await seat.submit(game_id, randomness_command())
    return game


async def test_it_tells_an_evening_as_it_happens_on_another_replica(
    no_polling, deployment, node, listen
):
    other = await deployment.start("lobby", table_address=node.address)
    ada, ben = await node.clients(2)
    updates = listen(await other.client(session=ben.session))
    first = await anext(updates)
    assert (first.fresh_start, list(first.notices)) == (True, [])

    room = await ada.create_room(2, SHORT, private=True)
    await ada.invite(room.id, ben.player)
    (notice,) = await notices_until(updates, "invitation")
    await ben.accept_invitation(notice.invitation.id)
    assert room.code in [it.room.code for it in await notices_until(updates, "room")]

    game_id = await ada.start_game(room.id)
    notices = await notices_until(updates, "game_began")
    began = notices[kinds(notices).index("game_began")].game_began
    assert (began.game_id, began.room_id) == (game_id, room.id)

    async def wait_to_be_told(turn):
        if turn.view.seat == 1:
            told = await next_where(
                updates, lambda it: it.turns and it.turns[0].turn.number == turn.number
            )
            turns_told.append(told.turns[0].game_id)

    turns_told = []
    await play_out([ada, ben], game_id, wait_to_be_told)
    assert set(turns_told) == {game_id}
    rest = await notices_until(updates, "game_ended")
    assert kinds(rest)[-2:] == ["room", "game_ended"]
    assert "game_began" not in kinds(rest)
    assert rest[-2].room.state == lobby.ROOM_STATE_FINISHED


async def test_it_needs_no_nats(deployment, listen):
    node = await deployment.start("lobby", "table", nats_url=f"nats://{unused_address()}")
    far = await deployment.start(
        "lobby", table_address=node.address, nats_url=f"nats://{unused_address()}"
    )
    ada, ben = await node.clients(2)
    await anext(updates := listen(await far.client(session=ben.session)))
    _, game_id = await start_in_a_room([ada, ben], SHORT)
    await notices_until(updates, "game_began")
    await play_out([ada, ben], game_id)
    assert (await notices_until(updates, "game_ended"))[-1].game_ended.game_id == game_id


async def test_nothing_that_happens_while_a_player_is_away_is_lost(deployment, node):
    ada, ben = await node.clients(2)
    cursor = (await look(ben)).cursor

    played_in, game_id = await start_in_a_room([ada, ben], SHORT)
    await play_out([ada, ben], game_id)
    await eventually(lambda: is_finished(ada, played_in))
    kicked_from = await ada.create_room(3, private=True)
    await ben.join_by_code(kicked_from.code)
    await ada.kick(kicked_from.id, ben.player.id)
    closed = await ada.create_room(2)
    await ada.invite(closed.id, ben.player)
    await ada.leave_room(closed.id)
    await eventually(lambda: has_no_invitations(ben))
    wire = Wire.of(node, ben)
    await wire.quick_match.JoinQueue(JoinQueueRequest(seats=4), metadata=wire.metadata)
    await ben.leave_queue()
    live = await dealt(node, [ada, ben])
    while (await live.on_turn())[0] is not live.seats[1]:
        await live.play(1)

    other = await deployment.start("lobby", table_address=node.address)
    update = await look(await other.client(session=ben.session), cursor)
    told = lambda kind: [getattr(it, kind) for it in update.notices if it.HasField(kind)]  # noqa: E731
    assert not update.fresh_start
    assert {it.game_id for it in told("game_began")} == {game_id, live.id}
    assert [it.game_id for it in told("game_ended")] == [game_id]
    assert told("seat_lost") == [SeatLost(room_id=kicked_from.id, reason="SEAT_LOST_REASON_KICKED")]
    assert [it.state for it in told("invitation")] == [INVITATION_STATE_LAPSED]
    assert [it.state for it in told("ticket")] == [TICKET_STATE_CANCELLED]
    assert [it.game_id for it in update.turns] == [live.id]

    # Another device is told the same, and neither is told it twice.
    assert (await look(ben, cursor)).notices == update.notices
    again = await look(ben, update.cursor)
    assert (list(again.notices), again.turns) == ([], update.turns)
    assert kinds((await look(ben)).notices) == ["room", "game_began"]


async def is_finished(client, room_id):
    return (await client.room(room_id)).state == lobby.ROOM_STATE_FINISHED


async def has_no_invitations(client):
    return not [it async for it in client.invitations()]


async def test_streams_that_race_with_changes_and_each_other_all_end_up_right(deployment, node):
    other = await deployment.start("lobby", table_address=node.address)
    ben, *hosts = await node.clients(5)
    devices = [ben, await other.client(session=ben.session)]
    rooms = [await host.create_room(3) for host in hosts]

    async def come_and_go(number, room):
        for _ in range(6):
            await ben.join_room(room.id)
            await ben.leave_room(room.id)
        if number % 2:
            await ben.join_room(room.id)

    async def keep_reconnecting(first):
        seated, cursor, is_last = {}, (await look(ben)).cursor, False
        listening.release()
        while not is_last:
            is_last, first = is_settled.is_set(), 1 - first
            cursor = (update := await look(devices[first], cursor)).cursor
            for it in update.notices:
                seated[it.room.id or it.seat_lost.room_id] = it.HasField("room")
        return seated

    is_settled, listening = asyncio.Event(), asyncio.Semaphore(0)
    readers = asyncio.gather(keep_reconnecting(0), keep_reconnecting(1))
    for _ in devices:
        await listening.acquire()
    await asyncio.gather(*map(come_and_go, range(4), rooms))
    is_settled.set()
    assert await readers == [{room.id: bool(n % 2) for n, room in enumerate(rooms)}] * 2


async def test_much_news_comes_in_parts_and_resumes_between_them(node):
    ada, ben = await node.clients(2)
    for _ in range(30):
        await ada.invite((await ada.create_room(2)).id, ben.player)
    first = await look(ada)
    second = await look(ada, first.cursor)
    assert (len(first.notices), len(second.notices), second.fresh_start) == (50, 10, False)
    assert len({it.room.id or it.invitation.id for it in (*first.notices, *second.notices)}) == 60


async def test_a_game_that_ends_between_the_parts_of_a_fresh_start_is_told_whole(node, monkeypatch):
    monkeypatch.setattr(store, "MAX_PER_MESSAGE", 1)
    ada, _ = players = await node.clients(2)
    room_id, game_id = await start_in_a_room(players, HouseRules(starting_cards=1))
    first = await look(ada)
    await play_out(players, game_id)
    await eventually(lambda: is_finished(ada, room_id))
    async with aclosing(ada.watch_player(first.cursor)) as updates:
        told = [*first.notices, *await notices_until(updates, "game_ended")]
    assert kinds(told) == ["room", "game_began", "room", "game_ended"]


async def test_a_player_hears_that_a_game_started_without_them(node):
    ada, ben = await node.clients(2)
    await ben.join_room((room := await ada.create_room(2)).id, ready=False)
    cursor = (await look(ben)).cursor
    await ada.start_game(room.id, ["easy"], without_unready=True)
    [notice] = (await look(ben, cursor)).notices
    assert notice.seat_lost == SeatLost(room_id=room.id, reason="SEAT_LOST_REASON_STARTED_WITHOUT")


async def test_a_cursor_that_no_longer_holds_starts_afresh(deployment):
    node = await deployment.start("lobby", "table", token_lifetime_s=86_400)
    ada, ben = await node.clients(2)
    room = await ada.create_room(2, turn_timeout_s=14 * 86_400, private=True)
    await ada.invite(room.id, ben.player)
    cursor = (await look(ben)).cursor
    assert (await look(ada, cursor)).fresh_start
    deployment.clock.advance(23 * 3600)
    assert not (await look(ben, cursor)).fresh_start
    deployment.clock.advance(1)
    update = await look(ben, cursor)
    assert update.fresh_start
    assert [it.invitation.state for it in update.notices] == [INVITATION_STATE_PENDING]
    for bad in ("x", cursor + ".1", cursor + "\n", cursor.upper() + "G", "\0"):
        with refused("INVALID_CURSOR"):
            await look(ben, bad)


async def test_a_stream_rests_after_a_slow_read_and_then_misses_nothing(node, listen, monkeypatch):
    read, began_at, now = stream.read_notices, [], asyncio.get_running_loop().time

    async def slow_read(*arguments):
        began_at.append(now())
        await asyncio.sleep(0.1)
        return await read(*arguments)

    monkeypatch.setattr(stream, "read_notices", slow_read)
    ada, ben = await node.clients(2)
    room = await ada.create_room(2)
    await anext(updates := listen(ben))
    await ada.invite(room.id, ben.player.id)
    await notices_until(updates, "invitation")
    assert began_at[1] - began_at[0] > 0.8


@pytest.mark.parametrize(
    ("change", "woken"),
    [
        ({"turn": {"seat": 1}}, [True, True, False]),
        ({"controls": [CONTROL_PLAYER] * 3}, [True, True, True]),
        ({"turn": None}, [True, True, True]),
    ],
)
def test_a_move_wakes_two_seats_and_any_other_change_wakes_all(change, woken):
    before = {"turn": {"seat": 0}, "controls": [CONTROL_PLAYER, CONTROL_PLAYER, CONTROL_TAKEN_OVER]}
    game = turns._Followed(GameTurn(**before), {asyncio.Event(): seat for seat in range(3)})
    game.advance_to(GameTurn(**before | change))
    assert [follower.is_set() for follower in game.followers] == woken


async def test_a_turn_is_told_only_to_a_player_who_has_the_seat(deployment, node, listen):
    game = await dealt(node, clients := await node.clients(3))
    absent = (await game.on_turn())[1].turn.seat
    updates = listen(clients[absent])
    assert (await anext(updates)).turns[0].turn == (await game.on_turn())[1].turn

    while not (await look(clients[absent])).taken_over_game_ids:
        seat, update = await game.on_turn()
        if seat is game.seats[absent]:
            deployment.clock.advance(31)
            await eventually(lambda: has_moved_on(game, update))  # noqa: B023
        else:
            await game.play(1)
    assert not (await next_where(updates, lambda it: it.taken_over_game_ids)).turns
    await game.seats[absent].submit(game.id, reclaim_command())
    await next_where(updates, lambda it: not it.taken_over_game_ids)

    seat, update = await game.on_turn()
    await seat.submit(game.id, resign_command())
    assert not (await look(clients[update.turn.seat])).turns


async def has_moved_on(game, update):
    return (await game.on_turn())[1].sequence > update.sequence


async def test_listening_keeps_a_seat_unless_it_is_with_a_token_that_only_reads(
    deployment, node, listen
):
    ada, ben = await node.clients(2)
    room = await ada.create_room(3)
    await ben.join_room(room.id)
    reader = await node.visitor(token=(await ben.create_token("spy", "read")).token)
    await anext(adas := listen(ada))
    await anext(bens := listen(reader))
    deployment.clock.advance(121)

    async def let_time_pass():
        while True:
            await asyncio.sleep(0.2)
            deployment.clock.advance(5)

    passing = asyncio.create_task(let_time_pass())
    lost = (await notices_until(bens, "seat_lost"))[-1].seat_lost
    passing.cancel()
    assert lost == SeatLost(room_id=room.id, reason="SEAT_LOST_REASON_LEFT")
    assert [it.id for it in (await notices_until(adas, "room"))[-1].room.members] == [ada.player.id]
