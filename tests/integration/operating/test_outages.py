import asyncio

import pytest

from tests.support.deployment import eventually, unused_address
from tests.support.monitoring import scrape
from tests.support.proxy import Proxy
from tests.support.wire import WireGame, move_command, play_games, play_out, refused
from whist_protocol.errors import WhistError
from whist_stack.probes import http_get


@pytest.mark.parametrize("fail", [Proxy.go_down, Proxy.freeze])
async def test_without_postgres_a_replica_is_not_ready_and_refuses_unasked(deployment, fail):
    relay = await deployment.stack.enter_async_context(Proxy(deployment.database_url))
    port = unused_address()
    node = await deployment.start("lobby", "table", database_url=relay.url, monitoring_listen=port)
    game = await WireGame.dealt(node, players=2)
    seat, update = await game.on_turn()
    fail(relay)

    async def is_not_ready():
        return await http_get(port, "/ready") == (503, "Postgres is not answering\n")

    await eventually(is_not_ready)
    with refused("TEMPORARILY_UNAVAILABLE"):
        await seat.submit(game.id, move_command(update))
    playing = asyncio.create_task(play_out(game.clients, game.id))
    relay.come_back()
    assert (await (await playing)[0].result()).standings
    assert await http_get(port, "/ready") == (200, "ready\n")


async def test_without_nats_a_replica_is_ready_games_go_on_and_the_ledger_keeps_up(deployment):
    port, nowhere = unused_address(), f"nats://{unused_address()}"
    node = await deployment.start(
        "lobby", "table", "ledger", nats_url=nowhere, monitoring_listen=port
    )
    await play_games(players := await node.clients(2), 2)
    assert (await players[0].stats()).games == 2
    metrics = await scrape(port)
    assert (metrics["whist_ready"], metrics["whist_nats_connected"]) == (1, 0)


async def test_overload_is_refused_with_a_time_to_retry_while_others_still_wait(deployment):
    node = await deployment.start("lobby", "table", max_waiting_for_database=2)
    games = [await WireGame.dealt(node, players=2) for _ in range(6)]
    turns = [(game.id, *await game.on_turn()) for game in games]
    commands = [(seat, game_id, move_command(update)) for game_id, seat, update in turns]
    async with (admin := await deployment.connect()).transaction():
        await admin.execute("select pg_advisory_xact_lock(hashtext('eventlog.append'))")
        calls = [asyncio.create_task(seat.submit(*rest)) for seat, *rest in commands]
        (first, *_), _ = await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
        error = WhistError.from_rpc_error(first.exception())
        assert (error.reason, error.retry_after_s) == ("OVERLOADED", 1)
    answers = await asyncio.gather(*calls, return_exceptions=True)
    assert sum(isinstance(answer, int) for answer in answers) >= 2
    for (seat, *rest), (*_, update) in zip(commands, turns, strict=True):
        assert await seat.submit(*rest) == update.sequence + 1


async def test_a_full_disk_acknowledges_nothing(node):
    game = await WireGame.dealt(node)
    seat, update = await game.on_turn()
    stream, _ = await seat.join(game.id)
    admin = await node.deployment.admin()
    await admin.execute("""
        create function no_room() returns trigger language plpgsql as 'begin raise disk_full; end';
        create constraint trigger no_room after insert on eventlog.events
            initially deferred for each row execute function no_room()
    """)
    with refused("TEMPORARILY_UNAVAILABLE"):
        await seat.submit(game.id, move_command(update, update.legal_moves[-1]))
    assert (await seat.get(game.id)).sequence == update.sequence
    await admin.execute("drop function no_room cascade")
    await seat.submit(game.id, move_command(update))
    assert (await stream.read()).update.sequence == (await seat.get(game.id)).sequence
