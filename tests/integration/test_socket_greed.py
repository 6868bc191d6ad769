"""A WebSocket pays for what it sends, and holds only so much of the gateway."""

import asyncio
import gc
import socket
import weakref
from contextlib import AsyncExitStack
from urllib.parse import urlsplit

import pytest
from websockets.frames import BINARY, PING, Frame

from tests.support.deployment import Node, eventually, unused_address
from tests.support.monitoring import scrape
from tests.support.sockets import connected
from tests.support.spending import Spending
from tests.support.wire import WireGame
from whist.v1 import table_pb2 as pb
from whist.v1.socket_pb2 import SocketRequest
from whist_service.calls import costs
from whist_web import connections, sockets

HERE = "127.0.0.1"
NO_CALL = SocketRequest(call=1, open={"method": "none"}, message=b"").SerializeToString()


@pytest.fixture
def spending(monkeypatch):
    return Spending(monkeypatch)


@pytest.fixture
def alone(deployment):
    """Starts a gateway with nothing behind it."""

    async def start(**settings):
        return (await deployment.start_web(Node(deployment, unused_address()), **settings)).address

    return start


async def test_what_belongs_to_no_call_closes_the_socket_with_a_reason(alone):
    url = await alone()
    for messages, closing in [
        (["text"], (1003, "MALFORMED_MESSAGE")),
        ([b"\xff"], (1007, "MALFORMED_MESSAGE")),
        ([b""], (1008, "INVALID_VALUE")),
        ([NO_CALL, NO_CALL], (1008, "INVALID_VALUE")),
    ]:
        async with connected(url) as caller:
            for message in messages:
                await caller.websocket.send(message)
            assert await caller.closed_with() == closing
    huge = Frame(BINARY, bytes(70_000)).serialize(mask=True)
    begun = Frame(BINARY, bytes(40_000), fin=False).serialize(mask=True)
    for frames in (huge, begun + b"\x00" + begun[1:]):
        async with connected(url) as caller:
            await caller.websocket.send([NO_CALL[:3], NO_CALL[3:]])  # In fragments, which is fine.
            assert await caller.end_of(1) == "UNKNOWN_METHOD"
            caller.websocket.transport.write(frames)
            assert (await caller.closed_with())[0] == 1009


async def test_frames_are_paid_for_before_more_are_read(spending, alone):
    async with connected(await alone()) as caller:

        async def ping():
            caller.websocket.transport.write(Frame(PING, b"").serialize(mask=True) * 500)
            assert await caller.outcome("none") == "UNKNOWN_METHOD"

        assert (await spending.on(ping()))[HERE, "sending frames"] > 500 * costs.FRAME.call
        async with spending.holding_up((HERE, "sending frames"), ping()) as held:
            pass
        await held


async def test_a_call_that_waits_holds_up_no_other_and_has_a_bounded_backlog(
    spending, deployment, node
):
    game = await WireGame.dealt(node, players=2)
    (greedy, honest), join = game.seats, pb.PlayRequest(join={"game_id": game.id})
    async with connected((await deployment.start_web(node)).address) as caller:
        play = await caller.open("TableService/Play", join, greedy.token)
        await caller.next()

        async def send_and_never_finish():
            await caller.send(call=play, message=b"")
            await asyncio.Event().wait()

        async with spending.holding_up(game.clients[0].player.id, send_and_never_finish()) as held:
            assert await caller.outcome("LobbyService/ListRooms", token=honest.token) == "OK"
            for _ in range(64):
                await caller.send(call=play, message=b"")
            assert await caller.end_of(play) == "RATE_LIMITED"
        held.cancel()


async def test_idle_sockets_make_way_and_time_out_but_a_busy_one_stays(
    deployment, node, monkeypatch
):
    monkeypatch.setattr(connections, "MAX_IDLE_PER_HOLDER", 2)
    monkeypatch.setattr(connections, "HEADERS_WITHIN_S", 0.5)
    url, client = (await deployment.start_web(node)).address, await node.client()
    async with AsyncExitStack() as stack:
        busy = await stack.enter_async_context(connected(url))
        watching = await busy.open("LobbyService/WatchRooms", token=client.session.access_token)
        await busy.next()
        oldest, *_ = [await stack.enter_async_context(connected(url)) for _ in range(3)]
        assert await oldest.closed_with() is None

        monkeypatch.setattr(sockets, "MAX_IDLE_S", 0.6)  # Past the timers of its HTTP days.
        async with connected(url) as silent:
            assert await silent.closed_with() == (1000, "IDLE")
        monkeypatch.setattr(sockets, "MAX_IDLE_S", 0)
        await client.create_room(2)
        assert (await busy.next()).call == watching
        await busy.send(call=watching, cancel=True)
        assert await busy.closed_with() == (1000, "IDLE")


async def test_a_socket_that_is_never_read_is_cut_off(alone, monkeypatch):
    monkeypatch.setattr(sockets, "READ_WITHIN_S", 0.1)
    url = await alone(
        monitoring_listen=(port := unused_address()), max_calls_per_player_per_s=10**7
    )
    unread = socket.socket()
    unread.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    unread.connect((HERE, urlsplit(url).port))
    async with connected(url, sock=unread, close_timeout=0) as caller:
        caller.websocket.transport.pause_reading()
        caller.websocket.transport.write(Frame(PING, bytes(125)).serialize(mask=True) * 100_000)

        async def is_cut_off():
            return (await scrape(port)).get("whist_web_sockets_total SLOW_READER")

        await eventually(is_cut_off)


@pytest.mark.parametrize("ending", ["mid-frame", "bad frame", "mid-call", "held", "refused"])
async def test_a_closed_socket_frees_its_buffers_with_no_collection(
    spending, deployment, node, monkeypatch, ending
):
    monkeypatch.setattr(connections, "MAX_IDLE_PER_HOLDER", 1)
    url, client = (await deployment.start_web(node)).address, await node.client()
    unfinished = Frame(BINARY, bytes(60_000)).serialize(mask=True)[:-1]
    parts, made = [], sockets.Socket.connection_made

    def note_its_parts(socket, transport):
        parts.extend(map(weakref.ref, (socket, socket._wire)))
        made(socket, transport)

    async def use_one():
        async with connected(url, close_timeout=0) as caller:
            if ending == "mid-call":
                await caller.open("LobbyService/WatchRooms", token=client.session.access_token)
                await caller.next()
            elif ending == "bad frame":
                caller.websocket.transport.write(b"\xff" + unfinished)
                await caller.closed_with()
            elif ending == "refused":
                assert await caller.outcome("none") == "UNKNOWN_METHOD"
                caller.websocket.transport.write(unfinished)
            elif ending == "mid-frame":
                caller.websocket.transport.write(unfinished)
            else:

                async def send():
                    caller.websocket.transport.write(unfinished)
                    await asyncio.Event().wait()

                await (await caller.websocket.ping())  # So that it has a budget.
                holding_up = spending.holding_up((HERE, "sending frames"), send())
                async with holding_up as held, connected(url):  # The second evicts the first.
                    await caller.closed_with()
                held.cancel()

    async def none_is_left():
        if ending == "refused":
            socket = parts[0]()
            return not socket or (socket._outcome and not socket._wire.reader.buffer)
        return parts and not any(part() for part in parts)

    monkeypatch.setattr(sockets.Socket, "connection_made", note_its_parts)
    gc.disable()
    try:
        await use_one()
        await eventually(none_is_left)
    finally:
        gc.enable()
