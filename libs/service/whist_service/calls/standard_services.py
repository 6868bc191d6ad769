"""What gRPC's own tools expect of a server: health, reflection, and word of an unknown method.

They need no token, and are paid for like any other call.
"""

import asyncio
from collections.abc import AsyncIterator
from types import SimpleNamespace
from typing import Any, Final

import grpc
from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_reflection.v1alpha import reflection
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest

from whist_protocol.errors import WhistError
from whist_protocol.public_api import PUBLIC_API
from whist_service.calls import costs
from whist_service.calls.call import Call
from whist_service.calls.router import Router

# Behind the edge one service answers for all, so each describes the whole public API.
_LISTED: Final = (
    *(service.full_name for service in PUBLIC_API),
    *(health.SERVICE_NAME, reflection.SERVICE_NAME),
)


def add_standard_services(server: grpc.aio.Server, router: Router, statuses: Any) -> None:
    """`statuses` is the health servicer that the host keeps up to date."""
    describer: Any = reflection.aio.ReflectionServicer(_LISTED)

    async def check(call: Call) -> bytes:
        request = await call.request(HealthCheckRequest)
        return call.encoded(await statuses.Check(request, SimpleNamespace(abort=_no_such_service)))

    async def watch(call: Call) -> None:
        # The servicer writes while it holds a lock, so a caller who never read would stop it.
        request, changes = await call.request(HealthCheckRequest), asyncio.Queue[Any]()
        watching = asyncio.create_task(statuses.Watch(request, SimpleNamespace(write=changes.put)))
        try:
            while True:
                await call.send(await changes.get())
        finally:
            watching.cancel()

    async def describe(call: Call) -> None:
        async def questions() -> AsyncIterator[ServerReflectionRequest]:
            while (question := await call.next_request(ServerReflectionRequest)) is not None:
                await call.budget.pay(costs.DESCRIBING)
                yield question

        async for answer in describer.ServerReflectionInfo(questions(), None):
            await call.send(answer)

    streaming = grpc.stream_stream_rpc_method_handler
    checks: dict[str, Any] = {
        "Check": grpc.stream_unary_rpc_method_handler(router.guarded("Check", check)),
        "Watch": streaming(router.guarded("Watch", watch)),
    }
    descriptions: dict[str, Any] = {
        "ServerReflectionInfo": streaming(router.guarded("ServerReflectionInfo", describe))
    }
    server.add_registered_method_handlers(health.SERVICE_NAME, checks)
    server.add_registered_method_handlers(reflection.SERVICE_NAME, descriptions)
    server.add_generic_rpc_handlers([_Otherwise(streaming(router.guarded("Unknown", _no_method)))])


class _Otherwise(grpc.GenericRpcHandler):
    def __init__(self, handler: "grpc.RpcMethodHandler[Any, Any]") -> None:
        self._handler = handler

    def service(self, _: grpc.HandlerCallDetails) -> "grpc.RpcMethodHandler[Any, Any]":
        return self._handler


async def _no_method(_: Call) -> None:
    raise WhistError(grpc.StatusCode.UNIMPLEMENTED, "UNIMPLEMENTED", "there is no such method")


async def _no_such_service(code: grpc.StatusCode) -> None:
    raise WhistError(code, code.name, "there is no such service here")
