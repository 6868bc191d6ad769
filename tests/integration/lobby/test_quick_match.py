import asyncio

import pytest

from tests.support.deployment import eventually
from tests.support.wire import Wire, new_id, play_out, refused
from whist.v1 import quick_match_pb2 as pb


async def queue(wire, seats=2, **wishes):
    request = pb.JoinQueueRequest(seats=seats, **wishes)
    return (await wire.quick_match.JoinQueue(request, metadata=wire.metadata)).ticket


def watch(wire):
    return wire.quick_match.WatchTicket(pb.WatchTicketRequest(), metadata=wire.metadata)


async def waiting(deployment, count):
    admin, query = (
        await deployment.admin(),
        "select count(*) = $1 from lobby.tickets where state = $2",
    )
    await eventually(lambda: admin.fetchval(query, count, "waiting"))


async def test_a_crowd_on_two_replicas_is_seated_once_each_at_the_size_asked_for(node, deployment):
    other = await deployment.start("lobby", table_address=node.address)
    clients = await node.clients(12) + await other.clients(12)
    sizes = [2, 3] * 12
    tickets = await asyncio.gather(*(c.quick_match(n) for c, n in zip(clients, sizes, strict=True)))
    assert len({ticket.game_id for ticket in tickets}) == 6 + 4
    for client, size, ticket in zip(clients, sizes, tickets, strict=True):
        (room,) = [room async for room in client.my_rooms()]
        assert (room.game_id, len(room.members)) == (ticket.game_id, size)


async def test_a_double_tap_is_one_ticket_before_and_just_after_the_match(node):
    eager, other = clients = await node.clients(2)
    wire = Wire.of(node, eager)
    (ticket_id,) = {t.id for t in await asyncio.gather(*(queue(wire) for _ in range(5)))}
    match = await other.quick_match(2)
    again = await queue(wire)
    assert (again.id, again.game_id) == (ticket_id, match.game_id)
    assert (await eager.leave_queue()).state == pb.TICKET_STATE_MATCHED
    played, _ = await play_out(clients, match.game_id)
    assert played.opened.setup.rated
    assert (await queue(wire)).state == pb.TICKET_STATE_WAITING


async def test_a_late_repeat_gets_its_own_ticket_and_a_new_wish_changes_it(node):
    client = await node.client()
    wire, request_id = Wire.of(node, client), new_id()
    first = await queue(wire, request_id=request_id)
    changed = await queue(wire, seats=5, allow_bots=True)
    assert (changed.id, changed.seats, changed.allow_bots) == (first.id, 5, True)
    await client.leave_queue()
    assert (await queue(wire, request_id=request_id)).state == pb.TICKET_STATE_CANCELLED


async def test_only_those_who_allow_it_get_bots_after_a_wait(node, deployment):
    patient, hasty = await node.clients(2)
    holding_out = asyncio.create_task(patient.quick_match(4))
    matching = asyncio.create_task(hasty.quick_match(4, allow_bots=True))
    await waiting(deployment, 2)
    deployment.clock.advance(15)
    async with hasty.watch((await matching).game_id) as game:
        setup = game.opened.setup
    assert ([seat.bot for seat in setup.seats], setup.rated) == (["", *["normal"] * 3], False)
    await patient.leave_queue()
    assert (await holding_out).state == pb.TICKET_STATE_CANCELLED


async def test_cancelling_the_wait_leaves_the_queue(node, deployment):
    matching = asyncio.create_task((await node.client()).quick_match(2))
    await waiting(deployment, 1)
    matching.cancel()
    with pytest.raises(asyncio.CancelledError):
        await matching
    await waiting(deployment, 0)


async def test_a_ticket_lapses_unless_it_is_watched(node, deployment):
    ghost, present, newcomer = await node.clients(3)
    await queue(Wire.of(node, ghost), seats=3)
    await queue(wire := Wire.of(node, present))
    await (stream := watch(wire)).read()
    deployment.clock.advance(31)
    await waiting(deployment, 1)
    match = await newcomer.quick_match(2)
    while not (ticket := (await stream.read()).ticket).game_id:
        pass
    assert ticket.game_id == match.game_id


async def test_the_queue_outlives_the_lobby(node, deployment):
    table = await deployment.start("table")
    early = await node.client()
    await queue(Wire.of(node, early))
    await node.stop()
    deployment.clock.advance(60)
    successor = await deployment.start("lobby", table_address=table.address)
    await (stream := watch(Wire.of(successor, early))).read()
    match = await (await successor.client()).quick_match(2)
    while not (ticket := (await stream.read()).ticket).game_id:
        pass
    assert ticket.game_id == match.game_id


async def test_bad_requests(node):
    client = await node.client()
    assert await client.leave_queue() is None
    with refused("TICKET_NOT_FOUND"):
        await watch(Wire.of(node, client)).read()
    for seats in (0, 1, 8):
        with refused("INVALID_RULES"):
            await client.quick_match(seats)
