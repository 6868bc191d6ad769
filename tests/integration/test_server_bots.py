import asyncio
import threading

import pytest

from tests.support.timeline import Timeline
from tests.support.wire import Wire, WireGame, play_seat, refused, resign_command
from whist.v1.events_pb2 import ACTOR_BOT
from whist_bots import STRATEGIES
from whist_cli.records import record_of
from whist_client import HouseRules
from whist_protocol.views import decode_view


async def test_bots_fill_the_empty_seats_and_the_game_is_not_rated(deployment):
    node = await deployment.start("lobby", "table", "ledger", bot_pause_ms=0)
    host = await node.client()
    room = await host.create_room(3, HouseRules(starting_cards=3))
    with refused("UNKNOWN_BOT"):
        await host.start_game(room.id, bots=["genius"])
    game_id = await host.start_game(room.id, bots=["easy", "normal", "easy"])
    assert [member.bot for member in (await host.room(room.id)).members] == ["", "easy", "normal"]
    await play_seat(host, game_id)
    record = record_of(await host.replay(game_id))
    plays = {(p["seat"], p["by"]) for h in record["hands"] for t in h["tricks"] for p in t["plays"]}
    assert (plays, record["rated"]) == ({(0, "player"), (1, "bot"), (2, "bot")}, False)


async def test_a_bot_pauses_the_same_before_every_move_while_someone_watches(node, deployment):
    game = await WireGame.dealt(node, players=1, bots=["normal"], rules={"starting_cards": 3})
    watching = Wire.of(node, await node.client()).watch(game.id)
    await watching.read()
    await game.seats[0].submit(game.id, resign_command())
    timeline = await Timeline.of(deployment, game.id)
    while due_ms := await timeline.settled_due_ms():
        deployment.clock.now_ms = due_ms
    events = await timeline.events()
    began = [event.time.ToMilliseconds() for event in events if event.HasField("turn_began")]
    moved = [event.time.ToMilliseconds() for event in await timeline.moves()]
    assert {end - start for start, end in zip(began, moved, strict=True)} == {800}


async def test_bots_do_not_pause_once_no_person_is_at_the_table(node, deployment):
    game = await WireGame.dealt(node, players=1, bots=["normal", "easy"])
    await game.seats[0].submit(game.id, resign_command())
    deployment.clock.advance(0.8)
    timeline = await Timeline.of(deployment, game.id)
    assert await timeline.settled_due_ms() is None
    assert {move.actor for move in await timeline.moves()} == {ACTOR_BOT}


async def test_a_bot_sees_just_what_the_player_does_and_thinks_off_the_event_loop(
    node, deployment, monkeypatch
):
    thinking, loop, may_move = asyncio.Queue(), asyncio.get_running_loop(), threading.Event()

    def ponder(view, _):
        loop.call_soon_threadsafe(thinking.put_nowait, view)
        may_move.wait(20)
        return view.legal_moves[0]

    monkeypatch.setitem(STRATEGIES, "normal", ponder)
    game, elsewhere = (
        await WireGame.dealt(node),
        await WireGame.dealt(node, turn_timeout={"seconds": 99}),
    )
    _, update = await game.on_turn()
    deployment.clock.advance(31)
    assert await thinking.get() == decode_view(update)
    assert await elsewhere.play(moves=3)
    assert await (await Timeline.of(deployment, game.id)).moves() == []
    may_move.set()


@pytest.mark.parametrize("broken", [lambda view, rng: 1 / 0, lambda view, rng: "nonsense"])
async def test_a_broken_bot_does_not_stall_its_game(node, deployment, monkeypatch, broken):
    monkeypatch.setitem(STRATEGIES, "easy", broken)
    game = await WireGame.dealt(node, players=1, bots=["easy"])
    await game.seats[0].submit(game.id, resign_command())
    await (await Timeline.of(deployment, game.id)).run_to_the_end()
    assert (await game.clients[0].replay(game.id)).game.result.standings == [2, 1]


async def test_a_stuck_bot_loses_its_choice_and_costs_the_next_player_no_time(
    deployment, monkeypatch
):
    released = threading.Event()

    def stuck(view, _):
        deployment.clock.advance(0.001)
        released.wait(60)

    monkeypatch.setitem(STRATEGIES, "easy", stuck)
    monkeypatch.setattr("whist_table.bots.TIME_TO_THINK_S", 0.2)
    node = await deployment.start("lobby", "table", bot_pause_ms=0)
    game = await WireGame.dealt(node, players=1, bots=["easy"], rules={"starting_cards": 1})
    await play_seat(game.clients[0], game.id)
    released.set()
    moves = await (await Timeline.of(deployment, game.id)).moves()
    (by_bot,) = (move for move in moves if move.actor == ACTOR_BOT)
    assert by_bot.time.ToMilliseconds() == deployment.clock()
