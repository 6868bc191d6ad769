import asyncio
from itertools import count
from types import SimpleNamespace

import pytest

from tests.support.deployment import unused_address
from tests.support.proxy import Proxy
from tests.support.wire import WireGame, new_id, play_out, refused, start_in_a_room
from whist_client import Client, WhistError, connection


async def test_a_game_carries_on_through_restarts_of_the_server(node, deployment):
    clients = await node.clients(4)
    _, game_id = await start_in_a_room(clients)
    nodes, turns = [node], []

    async def restart_now_and_then(turn):
        turns.append(turn.number)
        if turn.number in (5, 20):
            await nodes[-1].stop()
            nodes.append(await deployment.start("lobby", "table", "ledger", listen=node.address))

    played = await play_out(clients, game_id, restart_now_and_then)
    assert turns == list(range(1, len(turns) + 1))
    for game in played:
        seen = [event.sequence async for event in game.events()]
        assert seen == list(range(seen[0], game.latest.seal.event_count + 1))


async def test_a_move_whose_answer_is_lost_is_made_once(node, deployment):
    proxy = await deployment.stack.enter_async_context(Proxy(f"grpc://{node.address}"))
    clients = await node.clients(2)
    _, game_id = await start_in_a_room(clients)
    flaky = Client(proxy.url.removeprefix("grpc://"), session=clients[0].session)
    turns = []

    async def lose_some_answers(turn):
        turns.append(turn.number)
        if turn.view.seat == 0 and turn.number < 8:
            # A request id is the only 36-byte field that a command starts with.
            proxy.lose_the_reply_to(b"\x0a\x24")

    async with flaky:
        await play_out([flaky, clients[1]], game_id, lose_some_answers)
    assert proxy.cuts >= 2
    assert turns == list(range(1, len(turns) + 1))


async def test_an_expired_token_is_refreshed(node, deployment):
    client = await node.client()
    before = client.session
    deployment.clock.advance(3600)
    rooms = await asyncio.gather(*(client.create_room(2) for _ in range(3)))
    assert {room.host_id for room in rooms} == {before.player.id}
    assert client.session.access_token != before.access_token


async def test_a_refusal_is_raised_and_the_turn_comes_again(node):
    clients = await node.clients(2)
    _, game_id = await start_in_a_room(clients)
    tried = set()

    async def take_seat(client):
        async with client.sit(game_id) as game:
            async for turn in game.turns():
                if turn.number == 1 and not tried:
                    tried.add(turn.number)
                    with refused("ONLY_DOGS_KNOCK"):
                        await turn.play("knock")
                    continue
                await turn.play(str(turn.legal_moves[0]).lower().replace("t", "10"))
            return await game.result()

    first, second = await asyncio.gather(*map(take_seat, clients))
    assert (first, tried) == (second, {1})


async def test_the_view_is_the_same_whether_followed_or_joined_late(node):
    clients, spectator = await node.clients(5), await node.client()
    _, game_id = await start_in_a_room(clients)

    async def compare(turn):
        assert turn.legal_moves == turn.view.legal_moves
        async with clients[turn.view.seat].sit(game_id) as other_device:
            assert other_device.view == turn.view

    async with spectator.watch(game_id) as watched:
        played = await play_out(clients, game_id, compare)
        await watched.result()
    assert (watched.view.board, watched.view.cards) == (played[0].view.board, ())


async def test_joining_a_game_that_is_not_there_fails_at_once(node):
    client = await node.client()
    for reason, game_id in (("GAME_NOT_FOUND", new_id()), ("INVALID_ID", "é\n")):
        with refused(reason):
            async with client.sit(game_id):
                pass


async def test_a_client_gives_up_when_its_patience_runs_out():
    async with Client(unused_address(), patience_s=0.2) as client:
        with pytest.raises(WhistError, match="UNAVAILABLE"):
            await client.sign_in_as_guest("Anyone")


async def test_streams_and_calls_can_wait_for_good(node, deployment, monkeypatch):
    hasty, other = await node.clients(2)
    patient = await node.client(session=hasty.session, patience_s=None)
    room_id, game_id = await start_in_a_room([hasty, other])
    async with hasty.watch(game_id) as given_up, patient.watch(game_id) as followed:
        days = count(1)  # One passes with each failure.
        a_fast_clock = SimpleNamespace(monotonic=lambda: next(days) * 86_400)
        with monkeypatch.context() as away:
            away.setattr(connection, "time", a_fast_clock)
            await node.stop()
            asking = asyncio.create_task(patient.room(room_id))
            with pytest.raises(WhistError, match="UNAVAILABLE"):
                await given_up.result()
            await asyncio.sleep(0.3)
        await deployment.start("lobby", "table", "ledger", listen=node.address)
        assert (await asking).game_id == game_id
        played = await play_out([patient, other], game_id)
        assert await followed.result() == await played[0].result()


async def test_a_client_that_waits_for_good_waits_out_a_long_limit(deployment, monkeypatch):
    node = await deployment.start(
        "lobby", table_address=unused_address(), max_new_rooms_per_player_per_min=1
    )
    patient, waits = await node.client(patience_s=None), []

    async def let_time_pass(seconds):
        waits.append(seconds)
        deployment.clock.advance(seconds)

    await patient.create_room(2)
    with refused("RATE_LIMITED"):
        await (await node.client(session=patient.session)).create_room(2)
    with monkeypatch.context() as patch:
        patch.setattr(connection, "asyncio", SimpleNamespace(**vars(asyncio)))
        patch.setattr(connection.asyncio, "sleep", let_time_pass)
        await patient.create_room(2)
    assert max(waits) > connection.LONGEST_WAIT_S


async def test_nothing_hangs_once_a_game_is_left_or_its_client_is_closed(node):
    clients = await node.clients(2)
    _, game_id = await start_in_a_room(clients)
    async with clients[0].sit(game_id) as left:
        pass
    for call in (left.result, left.resign, clients[0].sit(game_id).result):
        with pytest.raises(WhistError, match="CLOSED"):
            await call()
    async with clients[0].watch(game_id) as game:
        waiting = asyncio.create_task(game.result())
        await clients[0].close()
        for call in (waiting, clients[0].stats()):
            with pytest.raises(WhistError, match="CLOSED"):
                await call


async def test_a_turn_can_be_played_later_from_another_task(node):
    clients = await node.clients(2)
    _, game_id = await start_in_a_room(clients)
    shown, clicks = [], []

    async def show_turns(client):
        async with client.sit(game_id) as game:
            async for turn in game.turns():
                shown.append(turn.number)
                clicks.append(asyncio.create_task(turn.play(turn.legal_moves[0])))
            await asyncio.gather(*clicks)

    await asyncio.gather(*map(show_turns, clients))
    assert shown == list(range(1, len(shown) + 1))


@pytest.mark.filterwarnings("ignore::whist_client.RandomnessLeftOutWarning")
async def test_of_two_devices_only_the_one_whose_randomness_was_used_claims_it(node):
    clients = await node.clients(2)
    _, game_id = await start_in_a_room(clients)

    async def sit_out(client):
        async with client.sit(game_id) as game:
            await game.result()
            return game.randomness

    second_device = asyncio.create_task(sit_out(clients[0]))
    played, _ = await play_out(clients, game_id)
    added = [event.randomness_added for event in (await clients[0].replay(game_id)).events]
    (stored,) = [each.randomness for each in added if each.randomness and each.seat == 0]
    assert sorted([played.randomness, await second_device]) == [b"", stored]


async def test_events_can_begin_at_any_point_in_the_past(node):
    game = await WireGame.dealt(node, players=2)
    await game.play(moves=3)
    async with game.clients[0].watch(game.id) as watching:
        events = watching.events(after=2)
        seen = [await anext(events)]
        await game.play()
        seen += [event async for event in events]
    assert [event.sequence for event in seen] == list(range(3, watching.latest.sequence + 1))


async def test_turns_end_on_resigning(node):
    game = await WireGame.dealt(node, players=2)
    async with game.clients[0].sit(game.id) as sitting:
        await sitting.resign()
        assert [turn async for turn in sitting.turns()] == []
