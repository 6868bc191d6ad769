"""Wrong clocks, and outages of parts other than Postgres."""

import asyncio
import time

import pytest

from tests.support.deployment import Node, eventually, unused_address
from tests.support.monitoring import scrape
from tests.support.timeline import Timeline
from tests.support.wire import Wire, WireGame, move_command, refused
from whist.v1.events_pb2 import ACTOR_BOT, ACTOR_CLOCK
from whist.v1.quick_match_pb2 import JoinQueueRequest, WatchTicketRequest
from whist_cli.stack import SERVICES
from whist_service.clock import to_ms
from whist_service.process.host import serving
from whist_service.process.readiness import Readiness
from whist_stack.probes import http_get

DAY_S = 86_400
NOTICING_OUTAGES = {"outage_after_ms": 1500}


async def heartbeat(deployment):
    return await (await deployment.admin()).fetchrow("select * from eventlog.heartbeat")


async def next_beat(deployment, step_s=1):
    """Moves the clock on by less than an outage."""
    before = (await heartbeat(deployment))["number"]
    deployment.clock.advance(step_s)

    async def has_beaten():
        return (row := await heartbeat(deployment))["number"] > before and row

    return await eventually(has_beaten)


async def test_a_replica_whose_clock_is_a_day_fast_harms_no_game_and_raises_an_alarm(
    deployment, monkeypatch
):
    monkeypatch.setattr(time, "time_ns", lambda true=time.time_ns: true() + DAY_S * 10**9)
    port = unused_address()
    async with serving(deployment.settings(monitoring_listen=port), SERVICES) as host:
        game = await WireGame.dealt(Node(deployment, host.address))
        _, update = await game.on_turn()
        assert (await scrape(port))["whist_clock_disagreements_total"] > 0
    true_now = await (await deployment.admin()).fetchval("select now()")
    assert abs(update.turn.deadline.ToMilliseconds() - to_ms(true_now)) < 120_000


async def test_a_heartbeat_that_the_release_left_in_the_future_delays_no_new_game(deployment):
    await (await deployment.admin()).execute(
        "update eventlog.heartbeat set last_outage_start = now() - interval '1 hour', "
        "beat_at = now() + interval '1 day', last_outage_end = now() + interval '1 day'"
    )
    game = await WireGame.dealt(await deployment.start("lobby", "table"))
    due_ms = await (await Timeline.of(deployment, game.id)).settled_due_ms()
    assert due_ms < deployment.clock() + 120_000


@pytest.mark.parametrize("while_stopped", [False, True])
async def test_clocks_and_bots_go_on_when_the_clock_is_set_back(deployment, while_stopped):
    node = await deployment.start("lobby", "table")
    game = await WireGame.dealt(node, players=1, bots=["easy"])
    timeline = await Timeline.of(deployment, game.id)
    if while_stopped:
        await node.stop()
        deployment.clock.advance(-DAY_S)
        await deployment.start("table")
    else:
        await next_beat(deployment, -DAY_S)

    async def both_have_moved():
        deployment.clock.advance(5)
        return {move.actor for move in await timeline.moves()} == {ACTOR_CLOCK, ACTOR_BOT}

    set_back_ms = deployment.clock()
    await eventually(both_have_moved)
    times = [event.time.ToMilliseconds() for event in await timeline.events()]
    assert times == sorted(times)
    assert deployment.clock() < set_back_ms + DAY_S * 1000 / 2


async def test_games_go_back_to_the_time_of_day_at_a_restart_with_none_in_play(deployment):
    node = await deployment.start("table", **NOTICING_OUTAGES)
    assert (await next_beat(deployment, -DAY_S))["lead_ms"] == DAY_S * 1000
    await node.stop()
    deployment.clock.advance(10)
    await deployment.start("table", **NOTICING_OUTAGES)
    assert to_ms((await heartbeat(deployment))["game_time"]) == deployment.clock()


async def test_the_lobby_goes_on_when_the_clock_is_set_back(deployment):
    node = await deployment.start("lobby", "table", max_new_rooms_per_player_per_min=1)
    host, waiting = await node.clients(2)
    await host.create_room(2)
    wire, admin = Wire.of(node, waiting), await deployment.admin()
    await wire.quick_match.JoinQueue(
        JoinQueueRequest(seats=2, allow_bots=True), metadata=wire.metadata
    )
    ticket = wire.quick_match.WatchTicket(WatchTicketRequest(), metadata=wire.metadata)
    await ticket.read()
    deployment.clock.advance(-DAY_S)
    query = "select max(held_until) < now() from lobby.members"
    await eventually(lambda: admin.fetchval(query))
    await host.create_room(2)
    deployment.clock.advance(21)
    while not (await ticket.read()).ticket.game_id:
        pass


@pytest.mark.parametrize("part", ["gateway", "lobby", "edge"])
async def test_a_silent_part_holds_the_clock_and_then_earns_a_fresh_one(deployment, part):
    port = unused_address()
    node = await deployment.start("lobby", "table", monitoring_listen=port, **NOTICING_OUTAGES)
    game = await WireGame.dealt(node, turn_timeout={"seconds": 2})
    timeline, (_, update) = await Timeline.of(deployment, game.id), await game.on_turn()

    async def be_heard_once():
        if part == "edge":
            await http_get(port, "/ready?from=edge")
        elif part == "lobby":
            await (await deployment.start("lobby", table_address=node.address)).stop()
        else:
            token = deployment.settings().gateway_token
            await (await deployment.start_web(node, gateway_token=token)).stop()

    await be_heard_once()
    for _ in range(5):  # By then, a gateway that another replaces is no longer awaited.
        row = await next_beat(deployment)
    assert row["down_since"]
    assert await timeline.settled_due_ms() > update.turn.deadline.ToMilliseconds()
    await be_heard_once()
    await next_beat(deployment)
    extended = (await timeline.next_after(update.sequence)).clock_extended
    assert extended.deadline.ToMilliseconds() == deployment.clock() + 5000


def test_a_part_that_no_longer_hears_the_edge_cannot_serve_players():
    now_ms = 0
    readiness = Readiness(lambda: now_ms)
    now_ms += 5000
    assert readiness.can_serve_players()  # There may be no edge.
    readiness.hear_the_edge()
    now_ms += 5000
    assert not readiness.can_serve_players()
    readiness.hear_the_edge()
    assert readiness.can_serve_players()


async def test_commits_that_cannot_get_through_are_an_outage_though_the_heartbeat_goes_on(
    deployment,
):
    node = await deployment.start("lobby", "table", **NOTICING_OUTAGES)
    game = await WireGame.dealt(node)
    seat, update = await game.on_turn()
    async with (locker := await deployment.connect()).transaction():
        await locker.execute("select pg_advisory_xact_lock(hashtext('eventlog.append'))")
        moving = asyncio.ensure_future(seat.submit(game.id, move_command(update)))
        await eventually(lambda: locker.fetchval("select count(*) from pg_locks where not granted"))
        for _ in range(2):
            row = await next_beat(deployment)
        assert row["down_since"]
    await moving
    await next_beat(deployment)
    timeline = await Timeline.of(deployment, game.id)
    assert (await timeline.next_after(update.sequence + 2)).HasField("clock_extended")


async def test_the_gateways_token_opens_nothing_else(node, deployment):
    wire = Wire(node, deployment.settings().required("gateway_token"))
    game = await WireGame.opened(node)
    with refused("TOKEN_INVALID"):
        await wire.get(game.id)
    with refused("SERVICES_ONLY"):
        await wire.open_game(game.clients)
