"""One call: reading its requests, and charging for what goes in and out."""

import asyncio
from contextlib import suppress
from typing import Final

import grpc
from google.protobuf.message import Message

from whist_protocol.errors import Reason, WhistError
from whist_service.access.addresses import FORWARDED_HEADER, client_address
from whist_service.access.budgets import REQUEST_WITHIN_S, Budget
from whist_service.calls import costs
from whist_service.calls.streams import Context, M, parse, write
from whist_service.settings import Settings

REFUSED_REQUEST_WITHIN_S: Final = 1
HEADER_BYTES_PER_PLACE: Final = 1024


class Call:
    """Its requests stay with its sender until they are asked for."""

    __slots__ = ("address", "budget", "context", "has_read", "headers", "price")
    budget: Budget

    def __init__(self, context: Context, price: costs.Price, settings: Settings) -> None:
        self.context = context
        self.price = price
        self.has_read = False
        self.headers: dict[str, str] = {}
        for name, value in context.invocation_metadata() or ():
            text = str(value)
            self.headers[name] = f"{self.headers[name]},{text}" if name in self.headers else text
        forwarded = self.headers.get(FORWARDED_HEADER, "")
        self.address = client_address(context.peer(), forwarded, settings.trusted_proxies)

    @property
    def places(self) -> int:
        """In a line. gRPC keeps several copies of a waiting call's headers."""
        size = sum(len(name) + len(value) for name, value in self.headers.items())
        return 1 + size // HEADER_BYTES_PER_PLACE

    async def request(self, request_type: type[M]) -> M:
        """For a call that has only one."""
        self.has_read = True
        deadline = asyncio.get_running_loop().time() + REQUEST_WITHIN_S
        try:
            async with self.budget.awaiting_request(deadline):
                sent = await self.context.read()
        except TimeoutError:
            message = "the request did not arrive in time"
            raise WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, message) from None
        if not isinstance(sent, bytes):
            raise WhistError.of(Reason.MALFORMED_MESSAGE, "the call has no request")
        self.budget.charge(self.price.of(sent))
        return parse(request_type, sent)

    async def next_request(self, request_type: type[M]) -> M | None:
        self.has_read = True
        if not isinstance(sent := await self.context.read(), bytes):
            return None
        await self.budget.pay(costs.STREAMED_COMMAND + self.price.of(sent))
        return parse(request_type, sent)

    def encoded(self, response: Message) -> bytes:
        self.budget.charge(self.price.of(encoded := response.SerializeToString()))
        return encoded

    async def send(self, response: Message) -> None:
        await write(self.context, self.budget, response.SerializeToString())

    async def refuse(self, error: WhistError) -> None:
        self.budget.charge(costs.REFUSAL)
        if not self.has_read and not self.budget.is_swamped:
            # HAProxy cancels a call that ends before its request has, and the status is lost.
            with suppress(TimeoutError, grpc.aio.BaseError):
                async with asyncio.timeout(REFUSED_REQUEST_WITHIN_S):
                    await self.context.read()
        try:
            await self.context.abort(error.code, error.message, error.trailers())
        except (grpc.aio.AbortError, grpc.aio.InternalError) as ended:  # Or the caller has gone.
            ended.__traceback__ = None  # The call keeps it, and so would keep itself alive.
