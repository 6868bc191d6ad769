"""Open streams: reading and writing them, limiting them, and ending them from outside."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any, Final, Generic, TypeVar

import grpc
from google.protobuf.message import DecodeError, Message
from prometheus_client import CollectorRegistry, Gauge

from whist_protocol.errors import Reason, WhistError
from whist_service.access.budgets import Budget, callers_budget
from whist_service.access.rate_limit import RateLimit
from whist_service.access.tokens import Caller, WhyRevoked
from whist_service.calls import costs
from whist_service.counting import count_down
from whist_service.settings import Settings

M = TypeVar("M", bound=Message)
Context = grpc.aio.ServicerContext[bytes, bytes]
Receive = Callable[[], Awaitable[M | None]]
"""Gives a stream's next request, or None once the caller has sent its last."""

MAX_MESSAGE_BYTES: Final = 16 * 1024
HEARTBEAT_S: Final = 15
SENT_AWAY_PER_S: Final = 500


def check_size(data: bytes) -> bytes:
    if len(data) > MAX_MESSAGE_BYTES:
        message = f"a message may be {MAX_MESSAGE_BYTES} bytes at most, and this has {len(data)}"
        raise WhistError.of(Reason.MESSAGE_TOO_LARGE, message)
    return data


def parse(message_type: type[M], data: bytes) -> M:
    """Done here and not by gRPC, which would answer with no reason and break the stream."""
    try:
        return message_type.FromString(check_size(data))
    except DecodeError:
        message = f"the bytes are not a valid {message_type.__name__}"
        raise WhistError.of(Reason.MALFORMED_MESSAGE, message) from None


class HungUpError(Exception):
    """The caller went away while a message was being sent."""


async def write(context: Context, budget: Budget, message: bytes) -> None:
    await budget.pay(costs.STREAMED_MESSAGE + len(message) / 1024)
    try:
        await context.write(message)
    except grpc.aio.BaseError:
        raise HungUpError from None


class Stream(Generic[M]):
    """One streaming call, as its handler sees it."""

    def __init__(
        self, context: Context, caller: Caller, calls: RateLimit, scope: asyncio.Timeout
    ) -> None:
        self.caller = caller
        self.budget = callers_budget.get()
        self.ended_by: WhistError | None = None
        self._context = context
        self._calls = calls
        self._scope = scope

    async def send(self, message: M) -> None:
        await self.send_encoded(message.SerializeToString())

    async def send_encoded(self, message: bytes) -> None:
        await write(self._context, self.budget, message)

    def count_call(self) -> None:
        self._calls.spend(self.caller.id)

    def end(self, error: WhistError) -> None:
        """Interrupt the handler, wherever it is waiting, and fail the call."""
        if self.ended_by is None:
            self.ended_by = error
            self._scope.reschedule(0)


class Streams:
    def __init__(self, settings: Settings, calls: RateLimit, metrics: CollectorRegistry) -> None:
        self._settings = settings
        self._calls = calls
        self._open: set[Stream[Any]] = set()
        self._per_player: Counter[str] = Counter()
        self._closing = False
        Gauge("whist_streams", "Open streams", registry=metrics).set_function(self._open.__len__)
        most = settings.max_streams
        Gauge("whist_streams_limit", "WHIST_MAX_STREAMS", registry=metrics).set(most)

    @asynccontextmanager
    async def open(self, context: Context, caller: Caller) -> AsyncIterator[Stream[Any]]:
        self._check_room_for(caller)
        stream = Stream[Any](context, caller, self._calls, scope := asyncio.timeout(None))
        self._open.add(stream)
        self._per_player[caller.id] += 1
        try:
            async with scope:
                yield stream
        except TimeoutError as timeout:
            raise (stream.ended_by or timeout) from None
        finally:
            self._open.remove(stream)
            count_down(self._per_player, caller.id)

    async def end_all(self, gradually: bool) -> None:
        """A server cannot stop while streams are open, and these may last for days."""
        self._closing = True
        for count, stream in enumerate(list(self._open), start=1):
            if stream in self._open:
                stream.end(shutting_down())
            if gradually and count % (SENT_AWAY_PER_S // 10) == 0:
                await asyncio.sleep(0.1)  # So that the other replicas meet no stampede.

    def end_revoked(self, why_revoked: WhyRevoked) -> None:
        for stream in self._open:
            if error := why_revoked(stream.caller):
                stream.end(error)

    def _check_room_for(self, caller: Caller) -> None:
        if self._closing:
            raise shutting_down()
        check_players_streams(self._per_player[caller.id], self._settings.max_streams_per_player)
        if len(self._open) >= self._settings.max_streams:
            message = "this server has all the streams open that it can hold"
            raise WhistError.of(Reason.TOO_MANY_STREAMS, message, retry_after_s=5)


def check_players_streams(already_open: int, most: int) -> None:
    if already_open >= most:
        message = f"a player may have {most} streams open at most"
        raise WhistError.of(Reason.TOO_MANY_STREAMS, message, retry_after_s=5)


def shutting_down() -> WhistError:
    return WhistError.of(Reason.SHUTTING_DOWN, "this server is stopping; connect again")
