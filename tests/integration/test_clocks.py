"""Turn clocks, takeovers and outages. The tests move the clock, and never wait for one."""

import asyncio

import pytest

from tests.support.deployment import eventually
from tests.support.proxy import Proxy
from tests.support.timeline import Timeline
from tests.support.wire import (
    WireGame,
    move_command,
    play_seat,
    reclaim_command,
    refused,
    resign_command,
)
from whist.v1 import table_pb2 as pb
from whist.v1.events_pb2 import ACTOR_BOT, ACTOR_CLOCK, ACTOR_PLAYER
from whist_cli.records import record_of

DAY_S = 86_400
NOTICING_OUTAGES = {"outage_after_ms": 1500}


async def miss_a_turn(game, timeline, seat):
    """The others play on until it is this seat's turn, and then its time runs out."""
    while (update := await game.seats[0].get(game.id)).turn.seat != seat:
        await game.play(moves=1)
    timeline.clock.now_ms = update.turn.deadline.ToMilliseconds()
    return await timeline.next_after(update.sequence)


@pytest.fixture
async def game(node):
    return await WireGame.dealt(node, rated=True)


@pytest.fixture
async def timeline(deployment, game):
    return await Timeline.of(deployment, game.id)


@pytest.mark.parametrize(("asked_s", "given_s"), [(None, 30), (2, 2), (14 * DAY_S, 14 * DAY_S)])
async def test_a_room_sets_the_time_per_turn(node, deployment, asked_s, given_s):
    host, guest = await node.clients(2)
    room = await host.create_room(2, turn_timeout_s=asked_s)
    await guest.join_room(room.id)
    game_id = await host.start_game(room.id)
    async with host.sit(game_id) as first, guest.sit(game_id) as second:
        waiting = [asyncio.ensure_future(anext(game.turns())) for game in (first, second)]
        (done,), (other,) = await asyncio.wait(waiting, return_when="FIRST_COMPLETED")
        other.cancel()
    assert room.turn_timeout.seconds == given_s
    assert done.result().deadline.timestamp() == deployment.clock() / 1000 + given_s


async def test_a_clock_out_of_range_is_refused(node):
    client = await node.client()
    for seconds in (-1, 0, 1, 14 * DAY_S + 1, 10**12):
        with refused("INVALID_TURN_TIMEOUT"):
            await client.create_room(2, turn_timeout_s=seconds)


async def test_the_clock_moves_at_the_deadline_and_not_before(game, timeline):
    seat, update = await game.on_turn()
    deadline_ms = update.turn.deadline.ToMilliseconds()
    timeline.clock.now_ms = deadline_ms - 1
    assert await timeline.settled_due_ms() == deadline_ms
    update.server_time.FromMilliseconds(deadline_ms - 1)
    assert await seat.get(game.id) == update
    timeline.clock.now_ms = deadline_ms
    moved = await timeline.next_after(update.sequence)
    assert (moved.actor, moved.card_played.seat) == (ACTOR_CLOCK, update.turn.seat)
    with refused("STALE_TURN"):
        await seat.submit(game.id, move_command(update))


async def test_after_two_misses_a_bot_plays_promptly_until_the_seat_is_reclaimed(game, timeline):
    for _ in range(2):
        missed = await miss_a_turn(game, timeline, seat=1)
    assert (await timeline.next_after(missed.sequence)).seat_taken_over.seat == 1
    while (update := await game.seats[1].get(game.id)).turn.seat != 1:
        await game.play(moves=1)
    assert (update.controls[1], list(update.legal_moves)) == (pb.CONTROL_TAKEN_OVER, [])
    with refused("SEAT_TAKEN_OVER"):
        await game.seats[1].submit(game.id, move_command(update, {"card": update.view.cards[0]}))
    timeline.clock.advance(0.8)
    assert (await timeline.next_after(update.sequence)).actor == ACTOR_BOT

    sequence = await game.seats[1].submit(game.id, command := reclaim_command())
    assert await game.seats[1].submit(game.id, command) == sequence
    await game.play()
    assert {e.actor for e in await timeline.moves() if e.sequence > sequence} == {ACTOR_PLAYER}
    assert (await game.clients[0].replay(game.id)).game.setup.rated


async def test_the_sdk_reclaims_a_seat_when_its_player_comes_back(game, timeline):
    for _ in range(2):
        await miss_a_turn(game, timeline, seat=1)
    await asyncio.gather(*(play_seat(client, game.id) for client in game.clients))
    record = record_of(await game.clients[0].replay(game.id))
    plays = [play for hand in record["hands"] for t in hand["tricks"] for play in t["plays"]]
    assert [play["seat"] for play in plays if play["by"] != "player"] == [1, 1]


async def test_a_game_that_everyone_abandons_reaches_its_end(deployment):
    node = await deployment.start("lobby", "table", "ledger")
    game = await WireGame.opened(node, players=4)
    timeline = await Timeline.of(deployment, game.id)
    await timeline.run_to_the_end()
    actors = [move.actor for move in await timeline.moves()]
    assert (actors.count(ACTOR_CLOCK), set(actors)) == (8, {ACTOR_CLOCK, ACTOR_BOT})
    assert (await game.clients[0].stats()).games == 1


async def test_two_replicas_never_make_two_moves_for_one_turn(node, deployment):
    games = [await WireGame.dealt(node) for _ in range(5)]
    others = [await deployment.start("table", nats_prefix=f"deaf{n}") for n in range(2)]
    for game in games:
        for other in others:
            await game.through(other).on_turn()
    for game in games:
        timeline = await Timeline.of(deployment, game.id)
        await timeline.run_to_the_end()
        turns = [e.turn_began for e in await timeline.events() if e.HasField("turn_began")]
        assert [turn.number for turn in turns] == list(range(1, len(await timeline.moves()) + 1))


async def test_another_replica_keeps_the_clock_of_one_that_is_gone(
    node, deployment, game, timeline
):
    await deployment.start("table")
    _, update = await game.on_turn()
    await node.stop()
    timeline.clock.now_ms = update.turn.deadline.ToMilliseconds() + 1000
    assert (await timeline.next_after(update.sequence)).actor == ACTOR_CLOCK


async def test_after_an_outage_the_player_on_turn_gets_a_fresh_clock_three_times(deployment):
    node = await deployment.start("lobby", "table", **NOTICING_OUTAGES)
    game = await WireGame.dealt(node)
    timeline, (_, update) = await Timeline.of(deployment, game.id), await game.on_turn()
    for outage in range(4):
        await node.stop()
        down_ms = deployment.clock()
        deployment.clock.advance(100)
        node = await deployment.start("table", **NOTICING_OUTAGES)
        event = await timeline.next_after(update.sequence + outage)
        if outage < 3:
            extended = event.clock_extended
            assert extended.outage_start.ToMilliseconds() == down_ms
            assert extended.deadline.ToMilliseconds() == deployment.clock() + 30_000
            assert (await game.through(node).on_turn())[1].turn.deadline == extended.deadline
    assert event.actor == ACTOR_CLOCK


async def test_a_player_who_comes_back_after_an_outage_is_told_the_new_deadline(deployment):
    node = await deployment.start("lobby", "table", **NOTICING_OUTAGES)
    game = await WireGame.dealt(node, turn_timeout={"seconds": DAY_S})
    deployment.clock.advance(10)
    await (await Timeline.of(deployment, game.id)).settled_due_ms()
    await node.stop()
    deployment.clock.advance(600)
    node = await deployment.start("table", **NOTICING_OUTAGES)
    back_ms = deployment.clock()
    await eventually(lambda: _has_beaten_at(deployment, back_ms))
    stream, update = await game.through(node).seats[0].join(game.id)
    deployment.clock.advance(0.5)
    while update.turn.deadline.ToMilliseconds() != back_ms + DAY_S * 1000:
        update = (await stream.read()).update
    assert update.events[0].HasField("clock_extended")


async def _has_beaten_at(deployment, time_ms):
    beat_at = await (await deployment.admin()).fetchval("select beat_at from eventlog.heartbeat")
    return round(beat_at.timestamp() * 1000) == time_ms


async def test_time_without_postgres_is_not_charged_even_to_the_wait_for_randomness(deployment):
    proxy = await deployment.stack.enter_async_context(Proxy(deployment.database_url))
    node = await deployment.start("lobby", "table", database_url=proxy.url, **NOTICING_OUTAGES)
    game = await WireGame.opened(node)
    proxy.go_down()
    deployment.clock.advance(60)
    proxy.come_back()
    extended = (await (await Timeline.of(deployment, game.id)).next_after(1)).clock_extended
    assert (extended.turn, extended.deadline.ToMilliseconds()) == (0, deployment.clock() + 10_000)


async def test_resigners_are_last_the_earliest_lowest_and_the_game_stays_rated(game, timeline):
    for seat in (2, 0, 1):
        await game.seats[seat].submit(game.id, resign_command())
    await timeline.run_to_the_end()
    record = record_of(await game.clients[0].replay(game.id))
    assert (record["standings"], record["resigned"], record["rated"]) == (
        [2, 1, 3],
        [2, 0, 1],
        True,
    )
    assert (await game.clients[2].stats()).places[2] == 1
