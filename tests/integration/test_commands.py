"""A command lands once, or is refused and changes nothing."""

import asyncio

import pytest

from tests.support.deployment import eventually
from tests.support.proxy import Proxy
from tests.support.wire import (
    Wire,
    WireGame,
    events_until,
    move_command,
    new_id,
    randomness_command,
    refused,
)
from whist.v1.events_pb2 import VISIBILITY_PRIVATE
from whist_table.replica import runner


async def test_a_retry_gets_the_first_answer_from_any_replica_even_after_the_game(node, deployment):
    game = await WireGame.dealt(node)
    seat, command, sequence = await game.play(moves=1)
    elsewhere = Wire(await deployment.start("table"), seat.token)
    assert (
        await seat.submit(game.id, command) == await elsewhere.submit(game.id, command) == sequence
    )
    await game.play()
    assert await elsewhere.submit(game.id, command) == sequence


async def test_a_retry_gets_the_first_answer_from_a_replica_whose_cache_is_stale(node, deployment):
    game = await WireGame.dealt(node)
    deaf = await deployment.start("table", nats_prefix="deaf")
    await game.through(deaf).on_turn()
    seat, command, sequence = await game.play(moves=2)
    assert await Wire(deaf, seat.token).submit(game.id, command) == sequence


async def test_a_stale_replica_does_not_refuse_a_good_move(node, deployment):
    game = await WireGame.dealt(node)
    deaf = await deployment.start("table", nats_prefix="deaf")
    await game.through(deaf).on_turn()
    await game.play(moves=1)
    seat, update = await game.on_turn()
    assert await Wire(deaf, seat.token).submit(game.id, move_command(update)) == update.sequence + 1


async def test_a_request_id_cannot_be_reused_for_another_command(node):
    game = await WireGame.dealt(node)
    seat, update = await game.on_turn()
    await seat.submit(game.id, command := move_command(update))
    command.make_move.move.CopyFrom(update.legal_moves[1])
    with refused("REQUEST_ID_REUSED"):
        await seat.submit(game.id, command)


async def test_request_ids_belong_to_one_player(node):
    game, command = await WireGame.opened(node), randomness_command()
    assert [await seat.submit(game.id, command) for seat in game.seats] == [2, 3, 4]


async def test_a_double_click_lands_once_and_both_clicks_are_told_so(node, deployment):
    game = await WireGame.dealt(node)
    seat, update = await game.on_turn()
    elsewhere, command = Wire(await deployment.start("table"), seat.token), move_command(update)
    answers = await asyncio.gather(*(via.submit(game.id, command) for via in (seat, elsewhere) * 3))
    assert set(answers) == {update.sequence + 1}


async def test_of_two_moves_that_race_on_two_replicas_one_lands(node, deployment):
    game = await WireGame.dealt(node)
    seat, update = await game.on_turn()
    elsewhere = Wire(await deployment.start("table"), seat.token)
    await elsewhere.get(game.id)
    outcomes = await asyncio.gather(
        seat.submit(game.id, move_command(update, update.legal_moves[0])),
        elsewhere.submit(game.id, move_command(update, update.legal_moves[1])),
        return_exceptions=True,
    )
    outcomes.remove(update.sequence + 1)
    with refused("STALE_TURN"):
        raise outcomes[0]


async def test_nobody_hears_of_a_move_before_its_commit_and_a_hang_up_does_not_lose_it(
    node, deployment
):
    game = await WireGame.dealt(node)
    seat, update = await game.on_turn()
    watching = game.seats[0].watch(game.id)
    await watching.read()
    admin = await deployment.connect()
    async with admin.transaction():
        await admin.execute("select pg_advisory_xact_lock(hashtext('eventlog.append'))")
        submitting = asyncio.create_task(seat.submit(game.id, move_command(update)))
        hearing = asyncio.create_task(watching.read())
        await eventually(lambda: admin.fetchval("select count(*) from pg_locks where not granted"))
        assert not submitting.done()
        assert not hearing.done()
        submitting.cancel()
    assert (await hearing).update.events[0].sequence == update.sequence + 1


async def test_a_connection_cut_during_the_commit_neither_loses_nor_doubles_the_move(deployment):
    proxy = await deployment.stack.enter_async_context(Proxy(deployment.database_url))
    node = await deployment.start("lobby", "table", database_url=proxy.url + "?sslmode=disable")
    game = await WireGame.dealt(node)
    seat, update = await game.on_turn()
    watching = seat.watch(game.id, after=update.sequence)
    command = move_command(update)
    proxy.lose_the_reply_to(command.request_id.encode())
    assert await seat.submit(game.id, command) == update.sequence + 1
    assert proxy.cuts == 1
    events = await events_until(watching, update.sequence + 2)
    assert [event.WhichOneof("kind") for event in events] == ["card_played", "turn_began"]


async def test_while_postgres_is_down_commands_are_unavailable_and_then_play_resumes(deployment):
    proxy = await deployment.stack.enter_async_context(Proxy(deployment.database_url))
    game = await WireGame.dealt(await deployment.start("lobby", "table", database_url=proxy.url))
    seat, update = await game.on_turn()
    command = move_command(update)
    proxy.go_down()
    with refused("TEMPORARILY_UNAVAILABLE"):
        await seat.submit(game.id, command)
    proxy.come_back()
    assert await seat.submit(game.id, command) == update.sequence + 1


async def test_a_fault_in_one_game_tells_nothing_and_harms_no_other(node, monkeypatch):
    broken, sound = await WireGame.dealt(node), await WireGame.dealt(node)
    decide = runner.decide

    def decide_or_fail(state, *arguments):
        if state.opened.game_id == broken.id:
            raise RuntimeError("a secret")
        return decide(state, *arguments)

    monkeypatch.setattr(runner, "decide", decide_or_fail)
    with pytest.raises(Exception, match="the server failed; reference") as caught:
        await broken.play(moves=1)
    assert "a secret" not in str(caught.value)
    assert await sound.play(moves=3)


async def test_opening_a_game_twice_keeps_the_first_secret(node):
    lobby, clients, game_id = Wire.as_service(node), await node.clients(2), new_id()
    await asyncio.gather(*(lobby.open_game(clients, game_id) for _ in range(5)))
    before = await Wire.of(node, clients[0]).get(game_id)
    await lobby.open_game(clients, game_id)
    assert await Wire.of(node, clients[0]).get(game_id) == before
    assert before.sequence == 1
    with refused("GAME_EXISTS"):
        await lobby.open_game(clients, game_id, visibility=VISIBILITY_PRIVATE)
