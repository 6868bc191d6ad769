"""One WebSocket: its frames, what they cost, and its buffers.

uvicorn's own class would answer pings and gather fragments out of any budget's sight, and would put
a queue in the way of every message.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from contextlib import suppress
from http import HTTPStatus
from typing import Any, Final, cast

from prometheus_client import CollectorRegistry, Counter, Gauge
from uvicorn import Config
from uvicorn.protocols.utils import get_remote_addr
from uvicorn.server import ServerState
from websockets.frames import BINARY, CONT, TEXT, CloseCode, Frame
from websockets.http11 import Request, Response
from websockets.protocol import OPEN
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from whist_service.access.addresses import client_address
from whist_service.access.budgets import Budget, Budgets
from whist_service.calls import costs
from whist_service.settings import Settings
from whist_web.connections import READ_WITHIN_S, SLICE_BYTES, IdleConnections, as_peer, reset
from whist_web.handshakes import forwarded_for, why_refused

SUBPROTOCOL: Final = Subprotocol("whist.v1")
MAX_FRAMED_BYTES: Final = 64 * 1024
"""A backstop. The limit that callers meet is on the request inside, and ends only its call."""
MAX_IDLE_S: Final = 45
"""Shorter than proxies wait, so that the caller is told."""
CLOSE_WITHIN_S: Final = 2


class Sockets:
    """What all of them share."""

    def __init__(
        self,
        settings: Settings,
        budgets: Budgets,
        idle: IdleConnections,
        metrics: CollectorRegistry,
    ) -> None:
        self.settings = settings
        self.budgets = budgets
        self.idle = idle
        self.open = Gauge("whist_web_open_sockets", "WebSockets open", registry=metrics)
        self.ended = Counter(
            "whist_web_sockets", "WebSockets closed or refused", ["outcome"], registry=metrics
        )


class Socket(asyncio.Protocol, ABC):
    """uvicorn makes one when a request asks for an upgrade, and gives it that request again."""

    _transport: asyncio.Transport

    def __init__(
        self, sockets: Sockets, config: Config, server_state: ServerState, **_: object
    ) -> None:
        self.address = self.hops = ""
        self.holder = ""
        """Who it counts against: the last player to use it, or else its address."""
        self.has_room = asyncio.Event()
        """Clear while the caller is behind with its reading."""
        self.has_room.set()
        self._all = sockets
        self._connections: set[Any] = server_state.connections
        self._is_one_too_many = len(self._connections) >= cast(int, config.limit_concurrency)
        self._wire = ServerProtocol(subprotocols=[SUBPROTOCOL], max_size=MAX_FRAMED_BYTES)
        self._unparsed = b""
        self._fragments = bytearray()
        self._outcome = ""
        self._held: asyncio.Task[None] | None = None
        self._closing_due: asyncio.TimerHandle | None = None
        self._reading_due: asyncio.TimerHandle | None = None

    @abstractmethod
    def message_received(self, message: bytes) -> None: ...

    @abstractmethod
    def stop_sending(self) -> None:
        """The socket is closing."""

    def send(self, message: bytes) -> None:
        if self._wire.state is OPEN and not self._transport.is_closing():
            self._transport.write(Frame(BINARY, message).serialize(mask=False))

    def close(self, code: CloseCode, reason: str) -> None:
        if not self._outcome:
            self._wire.fail(code, reason)
            self._flush(reason)

    def note_busy(self) -> None:
        self._all.idle.remove(self._transport)
        if self._closing_due:
            self._closing_due.cancel()

    def note_idle(self) -> None:
        if not self._outcome:
            self._close_after(MAX_IDLE_S, self.close, CloseCode.NORMAL_CLOSURE, "IDLE")

    def reading_budget(self) -> Budget:
        """Apart from its calls' budgets, so that a call which waits holds up no `cancel`."""
        return self._all.budgets.of((self.holder, "sending frames"))

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._transport = transport
        self._connections.add(self)
        self._all.open.inc()

    def connection_lost(self, exc: Exception | None) -> None:
        self._outcome = self._outcome or "HUNG_UP"
        self._connections.discard(self)
        self._all.idle.remove(self._transport)
        self._all.open.dec()
        self._all.ended.labels(self._outcome).inc()
        for pending in (self._held, self._closing_due, self._reading_due):
            if pending:
                pending.cancel()
        self.stop_sending()
        # Each of these is in a cycle, which would keep the socket until a full collection.
        self._wire.parser.close()
        self._held = self._wire.parser_exc = self._wire.handshake_exc = None
        # A refused call's traceback may keep it all the same, so nothing large stays in it.
        self._unparsed, self._fragments = b"", bytearray()
        self._wire.reader.discard()

    def data_received(self, data: bytes) -> None:
        if not self.address:
            self._request_received(data)
            return
        self._unparsed += data
        while self._unparsed and not self._held:
            if (budget := self.reading_budget()).must_wait or not self.has_room.is_set():
                self._hold_reading(self._parse_in_turn(budget), budget)
            else:
                self._parse_a_slice(budget)

    def pause_writing(self) -> None:
        self.has_room.clear()
        self._reading_due = asyncio.get_running_loop().call_later(READ_WITHIN_S, self._cut_off)

    def resume_writing(self) -> None:
        self.has_room.set()
        if self._reading_due:
            self._reading_due.cancel()

    def _request_received(self, data: bytes) -> None:
        self._wire.receive_data(data)
        request = next(iter(self._wire.events_received()), None)
        hops = forwarded_for(request) if isinstance(request, Request) else []
        peer, trusted = get_remote_addr(self._transport), self._all.settings.trusted_proxies
        self.address = self.holder = client_address(as_peer(peer), ",".join(hops), trusted)
        self.hops = ",".join([*hops, peer[0] if peer else ""])
        self.note_idle()
        budget = self._all.budgets.of((self.address, "opening sockets"))
        self._hold_reading(self._shake_hands(request, budget), budget)

    async def _shake_hands(self, request: object, budget: Budget) -> None:
        await budget.pay(costs.NEW_SOCKET)
        status = HTTPStatus.BAD_REQUEST
        if isinstance(request, Request) and not self._wire.eof_sent:
            self._wire.send_response(response := self._response_to(request))
            status = HTTPStatus(response.status_code)
        self._flush(status.name)

    def _response_to(self, request: Request) -> Response:
        if self._is_one_too_many:
            return self._wire.reject(HTTPStatus.SERVICE_UNAVAILABLE, "This gateway is full.\n")
        if refusal := why_refused(request, self._all.settings.web_origins):
            return self._wire.reject(refusal[0], f"{refusal[1]}\n")
        # It has no extensions: the size of a compressed message could tell of the cards in it.
        return self._wire.accept(request)

    async def _parse_in_turn(self, budget: Budget) -> None:
        await self.has_room.wait()  # Or pongs and refusals would pile up.
        await budget.pay(0)
        self._parse_a_slice(budget)

    def _hold_reading(self, until: Coroutine[Any, Any, None], budget: Budget) -> None:
        self._transport.pause_reading()
        self._held = asyncio.create_task(until)
        self._held.add_done_callback(self._read_on)
        if budget.is_swamped:
            self._cut_off("RATE_LIMITED")

    def _read_on(self, held: asyncio.Task[None]) -> None:
        if not held.cancelled() and not self._transport.is_closing():
            self._held = None
            self._transport.resume_reading()
            self.data_received(b"")

    def _parse_a_slice(self, budget: Budget) -> None:
        data, self._unparsed = self._unparsed[:SLICE_BYTES], self._unparsed[SLICE_BYTES:]
        self._wire.receive_data(data)
        frames: Any = self._wire.events_received()
        budget.charge(costs.FRAME.call * (len(frames) or 1) + costs.FRAME.of(data))
        for frame in frames:
            if self._outcome:
                return
            if frame.opcode is BINARY and frame.fin:
                self.message_received(bytes(frame.data))
            elif frame.opcode is TEXT:
                self.close(CloseCode.UNSUPPORTED_DATA, "MALFORMED_MESSAGE")
            elif frame.opcode in (BINARY, CONT):
                self._fragments += frame.data
                if frame.fin:
                    message, self._fragments = bytes(self._fragments), bytearray()
                    self.message_received(message)
        if self._wire.writes:  # It has answered a ping, a close or a bad frame.
            self._flush(_why_closed(self._wire))

    def _flush(self, outcome: str) -> None:
        """`outcome` is for the metrics, should this turn out to be the end."""
        if self._transport.is_closing():
            return
        self._transport.write(b"".join(self._wire.data_to_send()))
        if self._wire.eof_sent and not self._outcome:
            self._outcome = outcome
            self.stop_sending()
            # Closing on input that is unread would reset the connection, and lose our last words.
            with suppress(OSError):
                self._transport.write_eof()
            self._close_after(CLOSE_WITHIN_S, self._cut_off)

    def _close_after(self, delay_s: float, close: Callable[..., None], *why: object) -> None:
        self.note_busy()
        self._all.idle.add(self._transport, self.holder)
        self._closing_due = asyncio.get_running_loop().call_later(delay_s, close, *why)

    def _cut_off(self, outcome: str = "SLOW_READER") -> None:
        self._outcome = self._outcome or outcome
        reset(self._transport)


def _why_closed(wire: ServerProtocol) -> str:
    if wire.close_rcvd or not wire.close_sent:
        return "HUNG_UP"
    is_too_big = wire.close_sent.code == CloseCode.MESSAGE_TOO_BIG
    return "MESSAGE_TOO_LARGE" if is_too_big else "MALFORMED_MESSAGE"
