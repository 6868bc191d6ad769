"""The one way in for every call: who it is from, what it says, and how its failure is told."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import grpc
import structlog
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from prometheus_client import CollectorRegistry, Counter

from whist_protocol.channels import REQUEST_ID_HEADER
from whist_protocol.errors import Reason, WhistError
from whist_service.access.addresses import FORWARDED_HEADER, client_address
from whist_service.access.rate_limit import RateLimit, RefusalPacer
from whist_service.access.tokens import PLAYERS, Caller, TokenChecker, check_role
from whist_service.calls.api import Api, Route
from whist_service.calls.request_ids import adopt_request_id
from whist_service.calls.streams import Context, HungUpError, Streams, parse
from whist_service.clock import Clock
from whist_service.settings import Settings

log = structlog.get_logger()
Behaviour = Callable[[Any, Context], Awaitable[bytes | None]]


def as_whist_error(error: Exception, **details: str) -> WhistError:
    """A fault's own text stays in the log. The caller gets a reference to it."""
    if isinstance(error, WhistError):
        return error
    reference = secrets.token_hex(6)
    log.error("internal error", reference=reference, exc_info=error, **details)
    return WhistError.of(Reason.INTERNAL_ERROR, f"the server failed; reference {reference}")


class Router:
    def __init__(
        self, settings: Settings, tokens: TokenChecker, clock: Clock, metrics: CollectorRegistry
    ) -> None:
        self._ended = Counter(
            "whist_calls", "Calls and streams that have ended", ["rpc", "outcome"], registry=metrics
        )
        self._trusted_proxies = settings.trusted_proxies
        self._tokens = tokens
        self._calls = RateLimit("calls for each player", settings.max_calls_per_player_per_s, clock)
        self.streams = Streams(settings, self._calls, metrics)
        self._refusals = RefusalPacer()

    def handler_for(self, api: Api[Any]) -> tuple[str, grpc.GenericRpcHandler]:
        """With the service's full name."""
        service = next(iter(api.routes)).containing_service
        methods = {each.name: self._method(each, api.routes[each]) for each in service.methods}
        return service.full_name, grpc.method_handlers_generic_handler(service.full_name, methods)

    def _method(self, method: MethodDescriptor, route: Route) -> "grpc.RpcMethodHandler[Any, Any]":
        request_type = GetMessageClass(method.input_type)

        async def unary(data: bytes, context: Context) -> bytes:
            caller = self._identify(context, route) if route.audience else self._address(context)
            request = parse(request_type, data)
            adopt_request_id([_own_id(request), _header(context, REQUEST_ID_HEADER)])
            return bytes((await route.handler(request, caller)).SerializeToString())

        async def streaming(data: Any, context: Context) -> None:
            async def receive() -> Message | None:
                sent = await context.read()
                return parse(request_type, sent) if isinstance(sent, bytes) else None

            caller = self._identify(context, route)
            request = receive if method.client_streaming else parse(request_type, data)
            async with self.streams.open(context, caller) as stream:
                await route.handler(request, stream)

        if method.client_streaming:
            return grpc.stream_stream_rpc_method_handler(self._reporting_errors(method, streaming))
        if method.server_streaming:
            return grpc.unary_stream_rpc_method_handler(self._reporting_errors(method, streaming))
        return grpc.unary_unary_rpc_method_handler(self._reporting_errors(method, unary))

    def _identify(self, context: Context, route: Route) -> Caller:
        caller = self._tokens.caller(_header(context, "authorization"), route.audience or PLAYERS)
        if route.audience == PLAYERS:
            self._calls.spend(caller.id)
        check_role(caller.role, route.role)
        return caller._replace(address=self._address(context))

    def _address(self, context: Context) -> str:
        forwarded = _header(context, FORWARDED_HEADER)
        return client_address(context.peer(), forwarded, self._trusted_proxies)

    def _reporting_errors(self, method: MethodDescriptor, behaviour: Behaviour) -> Behaviour:
        async def call(data: Any, context: Context) -> bytes | None:
            outcome = "HUNG_UP"
            try:
                response = await behaviour(data, context)
                outcome = "OK"
                return response
            except HungUpError:
                return None
            except Exception as exception:
                error = as_whist_error(exception, rpc=method.name)
                outcome = error.reason
            finally:
                self._ended.labels(method.name, outcome).inc()
                log.debug("call ended", rpc=method.name, outcome=outcome)
            if error.reason == "RATE_LIMITED":
                await self._refusals.wait_turn()
            with suppress(grpc.aio.InternalError):  # Raised if the caller has already gone.
                await context.abort(error.code, error.message, error.trailers())
            return None

        return call


def _header(context: Context, name: str) -> str:
    metadata = context.invocation_metadata() or ()
    return ",".join(str(value) for key, value in metadata if key == name)


def _own_id(request: Any) -> str:
    """The id that makes a request safe to repeat, if it has one."""
    holder = getattr(request, "command", None) or getattr(request, "justification", request)
    return str(getattr(holder, "request_id", ""))
