"""The public RPCs as Connect and gRPC-Web. Each is passed on over gRPC, and nothing is decided."""

from collections.abc import AsyncIterator, Awaitable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Final, cast

import grpc
import structlog
from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass
from prometheus_client import CollectorRegistry, Counter, Gauge
from protobuf.wkt import Any as PackedMessage

from whist.v1.accounts_pb2 import Session
from whist_protocol.channels import GAME_ID_HEADER, REQUEST_ID_HEADER
from whist_protocol.errors import Reason, WhistError
from whist_protocol.public_api import PUBLIC_API
from whist_service.access.addresses import FORWARDED_HEADER
from whist_service.calls import costs
from whist_service.calls.router import FOR_GATEWAYS, as_whist_error
from whist_service.calls.streams import check_size
from whist_web.backends import Backends
from whist_web.callers import Callers, current_visit
from whist_web.codecs import BinaryCodec, JsonCodec, Unread

log = structlog.get_logger()
Call = RequestContext[Any, Any]

PASSED_HEADERS: Final = ("authorization", GAME_ID_HEADER, REQUEST_ID_HEADER)
MAX_BODY_BYTES: Final = 256 * 1024
"""A backstop. The limit that callers meet is on the message, and has a typed reason."""
CALL_TIMEOUT_S: Final = 30


class Gateway(ConnectASGIApplication[None]):
    def __init__(self, backends: Backends, callers: Callers, metrics: CollectorRegistry) -> None:
        self._backends = backends
        self._callers = callers
        self._ended = Counter(
            "whist_web_calls", "Browsers' calls that have ended", ["outcome"], registry=metrics
        )
        Gauge("whist_web_open_calls", "Calls and streams open", registry=metrics).set_function(
            backends.calls_open
        )
        endpoints = {
            _path_of(rpc): self._endpoint(rpc) for api in PUBLIC_API for rpc in api.methods
        }
        super().__init__(
            service=None,
            endpoints=lambda _: endpoints,
            read_max_bytes=MAX_BODY_BYTES,
            codecs=[BinaryCodec(), JsonCodec()],
            # The size of a compressed answer could tell of the tokens or cards in it.
            compressions=[],
        )

    @property
    def path(self) -> str:
        return "/whist.v1."

    def _endpoint(self, rpc: MethodDescriptor) -> Any:
        described = partial(
            MethodInfo,
            name=rpc.name,
            service_name=rpc.containing_service.full_name,
            input=GetMessageClass(rpc.input_type),
            output=GetMessageClass(rpc.output_type),
            idempotency_level=IdempotencyLevel.UNKNOWN,
        )
        if rpc.client_streaming:
            return Endpoint.bidi_stream(described(stream_type=StreamType.BIDI_STREAM), _refuse_play)
        if rpc.server_streaming:
            streaming = described(stream_type=StreamType.SERVER_STREAM)
            return Endpoint.server_stream(streaming, partial(self._stream, rpc))
        return Endpoint.unary(described(stream_type=StreamType.UNARY), partial(self._unary, rpc))

    async def _unary(self, rpc: MethodDescriptor, request: Unread, call: Call) -> Any:
        with self._forwarding(rpc, call) as channel:
            answer = await _ask(channel, rpc, _encoded(request), _metadata(call))
            self._callers.note_answered(current_visit.get())
            response = await _paid_for(answer, call)
            if isinstance(session := getattr(response, "session", None), Session):
                self._callers.remember(session.access_token)
            return response

    async def _stream(
        self, rpc: MethodDescriptor, request: Unread, call: Call
    ) -> AsyncIterator[Any]:
        with self._forwarding(rpc, call) as channel, ExitStack() as stack:
            send: Any = channel.unary_stream(_path_of(rpc))
            stream, is_counted = send(_encoded(request), metadata=_metadata(call)), False
            stack.callback(stream.cancel)
            async for answer in stream:
                if not is_counted:  # Only now is it sure whose the stream is.
                    self._callers.note_answered(visit := current_visit.get())
                    visit.budget.charge(costs.WEB_STREAM)
                    service, is_counted = PUBLIC_API[rpc.containing_service], True
                    stack.enter_context(self._callers.streaming(visit.player_id, service))
                yield await _paid_for(answer, call)

    @contextmanager
    def _forwarding(self, rpc: MethodDescriptor, call: Call) -> Iterator[grpc.aio.Channel]:
        visit, outcome = current_visit.get(), "HUNG_UP"
        try:
            if visit.refusal:
                raise visit.refusal
            with self._backends.channel_to(PUBLIC_API[rpc.containing_service]) as channel:
                yield channel
            outcome = "OK"
        except Exception as exception:
            error = _for_the_caller(exception, rpc)
            outcome = error.reason
            visit.budget.charge(costs.REFUSAL)
            if outcome.startswith("TOKEN_"):
                self._callers.forget(visit.token)
            for name, value in error.text_trailers():
                call.response_trailers[name] = value
            details = [
                PackedMessage(type_url=it.type_url, value=it.value) for it in error.details()
            ]
            code = Code[error.code.name.replace("CANCELLED", "CANCELED")]
            raise ConnectError(code, error.message, details) from None
        finally:
            self._ended.labels(outcome).inc()


def _path_of(rpc: MethodDescriptor, suffix: str = "") -> str:
    return f"/{rpc.containing_service.full_name}{suffix}/{rpc.name}"


async def _ask(
    channel: grpc.aio.Channel, rpc: MethodDescriptor, request: bytes, metadata: Any
) -> bytes:
    def send(suffix: str) -> Awaitable[bytes]:
        method: Any = channel.unary_unary(_path_of(rpc, suffix))
        return cast(Awaitable[bytes], method(request, metadata=metadata, timeout=CALL_TIMEOUT_S))

    try:
        return await send(FOR_GATEWAYS)
    except grpc.aio.AioRpcError as error:
        if error.code() != grpc.StatusCode.UNIMPLEMENTED:
            raise
        return await send("")  # It is of release 90cfda0.


def _encoded(request: Unread) -> bytes:
    """Checked here too, since past its backstop a service could give no reason."""
    return check_size(request().SerializeToString())


async def _paid_for(answer: bytes, call: Call) -> Any:
    """Turning it into JSON may take longer than it took the service to make it."""
    is_json = "json" in call.request_headers.get("content-type", "").lower()
    per_kib = costs.JSON_PER_KIB if is_json else costs.BINARY_PER_KIB
    await current_visit.get().budget.pay(costs.WEB_MESSAGE + len(answer) * per_kib / 1024)
    return call.method.output.FromString(answer)


def _metadata(call: Call) -> list[tuple[str, str]]:
    """The peer goes last among the hops, so the services decide which of them to believe."""
    headers = call.request_headers
    peer = (call.client_address or "").rpartition(":")[0]
    hops = ",".join([*headers.getall(FORWARDED_HEADER), peer])
    passed = [(name, value) for name in PASSED_HEADERS for value in headers.getall(name)]
    return [*passed, (FORWARDED_HEADER, hops)]


def _for_the_caller(exception: Exception, rpc: MethodDescriptor) -> WhistError:
    if not isinstance(exception, grpc.aio.AioRpcError):
        return as_whist_error(exception, rpc=rpc.name)
    error = WhistError.from_rpc_error(exception)
    if error.reason != error.code.name:
        return error
    # This one is gRPC's own, and its words name addresses behind the gateway.
    log.debug("a service did not answer", rpc=rpc.name, cause=error.message)
    service = PUBLIC_API[rpc.containing_service]
    return WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, f"the {service} is not answering")


def _refuse_play(_requests: AsyncIterator[Any], _call: Call) -> AsyncIterator[Any]:
    message = "a browser cannot stream both ways; use WatchGame and SubmitCommand"
    raise ConnectError(Code.UNIMPLEMENTED, message)
