"""Coming back, seeing who is there, and watching."""

import asyncio

from tests.support.proxy import Proxy
from tests.support.wire import (
    Wire,
    WireGame,
    events_until,
    events_until_game_over,
    play_out,
    play_seat,
    refused,
    resign_command,
    start_in_a_room,
)
from whist.v1 import table_pb2 as pb
from whist.v1.events_pb2 import ACTOR_CLOCK
from whist_client import HouseRules


async def until_connected(stream, seats):
    while (await stream.read()).update.connected_seats != seats:
        pass


async def test_a_player_lists_their_live_games_and_rejoins_from_another_device(node, deployment):
    clients = await node.clients(2)
    game_ids = [(await start_in_a_room(clients))[1] for _ in range(23)]
    await play_out(clients, game_ids.pop(1))
    await node.stop()
    node = await deployment.start("lobby", "table")
    devices = [await node.client(session=client.session) for client in clients]
    listed = [game.view.opened.game_id async for game in devices[0].live_games()]
    assert listed == game_ids[::-1]
    assert [game async for game in (await node.client()).live_games()] == []
    played, _ = await play_out(devices, listed[0])
    assert played.latest.phase == pb.PHASE_OVER


async def test_the_others_see_who_is_connected_on_any_replica(node, deployment):
    game, other = await WireGame.dealt(node), await deployment.start("table")
    stream, first = await game.seats[0].join(game.id)
    assert first.connected_seats == [0]
    (phone, _), (laptop, _) = await game.seats[1].join(game.id), await game.seats[1].join(game.id)
    await until_connected(stream, [0, 1])
    phone.cancel()
    far, _ = await game.through(other).seats[2].join(game.id)
    await until_connected(stream, [0, 1, 2])
    laptop.cancel()
    await until_connected(stream, [0, 2])
    far.cancel()
    await until_connected(stream, [0])


async def test_those_on_a_replica_that_goes_silent_are_soon_not_connected(node, deployment):
    proxy = await deployment.stack.enter_async_context(Proxy(deployment.servers.nats_url))
    game, other = await WireGame.dealt(node), await deployment.start("table", nats_url=proxy.url)
    stream, _ = await game.seats[0].join(game.id)
    _held = await game.through(other).seats[2].join(game.id)
    await until_connected(stream, [0, 2])
    proxy.go_down()
    deployment.clock.advance(11)
    await until_connected(stream, [0])


async def test_a_token_that_expires_in_mid_game_costs_no_turn(deployment):
    services, settings = ("lobby", "table", "ledger"), {"token_lifetime_s": 10}
    node = await deployment.start(*services, **settings)
    clients = await node.clients(2)
    _, game_id = await start_in_a_room(clients)

    async def let_tokens_expire(turn):
        if turn.number in (3, 6):
            deployment.clock.advance(11)
        if turn.number == 6:  # And now the streams must be opened again as well.
            await node.stop()
            await deployment.start(*services, listen=node.address, **settings)

    await play_out(clients, game_id, let_tokens_expire)
    assert ACTOR_CLOCK not in {event.actor for event in (await clients[0].replay(game_id)).events}


async def test_a_spectator_finds_a_game_and_sees_only_what_is_public(node):
    clients, spectator = await node.clients(3), await node.client()
    await start_in_a_room(clients, HouseRules(starting_cards=4))
    (room,) = [room async for room in spectator.rooms(playing=True)]
    stream = Wire.of(node, spectator).watch(room.game_id, after=0)
    await play_out(clients, room.game_id)
    updates = [message.update async for message in stream]
    events = [event for update in updates for event in update.events]
    assert [event.sequence for event in events] == list(range(1, updates[-1].sequence + 1))
    assert not any(holding.cards for event in events for holding in event.hand_dealt.holdings)
    assert not any(update.legal_moves or update.randomness_wanted for update in updates)


async def test_a_knocked_out_player_watches_on_a_spectators_terms_and_cannot_resign(node):
    while True:  # Until someone goes out before the end.
        game = await WireGame.dealt(node, players=7, rules={"starting_cards": 3, "dogs_life": 3})
        await game.play(moves=21)
        _, update = await game.on_turn()
        if update.phase == pb.PHASE_PLAYING:
            break
    out = next(game.seats[n] for n, seat in enumerate(update.view.seats) if seat.out_after_hand)
    with refused("ALREADY_KNOCKED_OUT"):
        await out.submit(game.id, resign_command())
    (own, _), spectator = (
        await out.join(game.id, update.sequence),
        Wire.of(node, await node.client()),
    )
    public = spectator.watch(game.id, update.sequence)
    *_, sequence = await game.play()
    assert await events_until(own, sequence) == await events_until(public, sequence)


async def test_hundreds_of_spectators_each_get_every_event_while_one_reads_nothing(deployment):
    limits = {"max_streams_per_player": 1000, "max_spectators_per_game": 300}
    node = await deployment.start("lobby", "table", **limits)
    clients, spectator = await node.clients(2), Wire.of(node, await node.client())
    _, game_id = await start_in_a_room(clients)
    streams = [spectator.watch(game_id, after=1) for _ in range(300)]
    await asyncio.gather(*(stream.read() for stream in streams))
    with refused("TOO_MANY_STREAMS"):
        await spectator.watch(game_id).read()

    async def watch(stream):
        return [event.sequence for event in await events_until_game_over(stream)]

    watching = asyncio.gather(*map(watch, streams[1:]))
    played, _ = await asyncio.gather(*(play_seat(client, game_id) for client in clients))
    assert await watching == [list(range(2, played.latest.sequence + 1))] * 299
