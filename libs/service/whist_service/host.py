"""Runs one or more services on one port, and owns everything that must be stopped with them."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Final

import grpc
import structlog
from google.protobuf.descriptor import FileDescriptor
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from whist.v1 import (
    accounts_pb2,
    admin_pb2,
    audit_pb2,
    chat_pb2,
    ledger_pb2,
    lobby_pb2,
    quick_match_pb2,
    table_pb2,
)
from whist_protocol.channels import PING_EVERY_MS, open_channel
from whist_service import revocations
from whist_service.bus import Bus
from whist_service.chores import Chore
from whist_service.clock import Clock, system_clock
from whist_service.database import Database
from whist_service.keys import public_key
from whist_service.rate_limit import RateLimit
from whist_service.rpc import Router
from whist_service.schemas import Schema, check_migrated
from whist_service.settings import Settings, SetupError
from whist_service.streams import Streams
from whist_service.tokens import PLAYERS, TokenChecker

log = structlog.get_logger()

STOP_GRACE_S: Final = 3
PUBLIC_API: Final = [
    service
    for api in (
        accounts_pb2,
        lobby_pb2,
        chat_pb2,
        quick_match_pb2,
        table_pb2,
        ledger_pb2,
        admin_pb2,
        audit_pb2,
    )
    for service in api.DESCRIPTOR.services_by_name.values()
]
_SERVER_OPTIONS: Final = (
    # Otherwise two servers share a port without a word.
    ("grpc.so_reuseport", 0),
    # A backstop. The limit that callers meet is in streams.py, and has a typed reason.
    ("grpc.max_receive_message_length", 4 * 1024 * 1024),
    # Notice clients that vanish, and let clients do the same.
    ("grpc.keepalive_time_ms", 2 * PING_EVERY_MS),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    # Otherwise part of a crowd that reconnects at once is cancelled.
    ("grpc.server.max_pending_requests", 20_000),
    ("grpc.server.max_pending_requests_hard_limit", 30_000),
)

Service = Callable[["Host"], Awaitable[None]]
"""Builds a service's parts, and hands them to the host."""


class Host:
    def __init__(
        self, settings: Settings, clock: Clock, services: Collection[str], stack: AsyncExitStack
    ) -> None:
        self.settings = settings
        self.clock = clock
        self._services = services
        self._stack = stack
        calls = RateLimit("calls for each player", settings.max_calls_per_player_per_s, clock)
        self._revocations = revocations.Revocations()
        key = public_key(settings, "token_public_key")
        tokens = TokenChecker(key, clock, self._revocations.why_revoked)
        self._databases: list[Database] = []
        self._streams = Streams(settings, calls)
        self._router = Router(tokens, calls, self._streams, settings.trusted_proxies)
        self._exposed: list[str] = []
        self._chores: list[Chore] = []
        self._server = grpc.aio.server(options=_SERVER_OPTIONS)
        self.address = _bind(self._server, settings.listen)

    async def database(self, service: str, *schemas: Schema) -> Database:
        database = await Database.connect(self.settings, service)
        self._stack.callback(database.close)
        for schema in (*schemas, revocations.SCHEMA):
            await check_migrated(database, schema)
        self._databases.append(database)
        return database

    async def enforce_revocations(self) -> None:
        """Done every second. The lobby also does it as soon as it has revoked something."""
        if await self._revocations.poll(self._databases[0]):
            self._streams.end_revoked(self._revocations.why_revoked)

    def bus(self, service: str) -> Bus:
        bus = Bus(self.settings, service)
        self.keep_running("connect to NATS", bus.keep_connected)
        return bus

    def can_reach(self, service: str) -> bool:
        return service in self._services or getattr(self.settings, f"{service}_address") is not None

    def channel_to(self, service: str) -> grpc.aio.Channel:
        setting = f"{service}_address"
        is_here = service in self._services and getattr(self.settings, setting) is None
        channel = open_channel(self.address if is_here else self.settings.required(setting))
        self._stack.push_async_callback(channel.close, None)
        return channel

    def expose(
        self,
        api: FileDescriptor,
        handlers: object,
        audience: str = PLAYERS,
        open_to_all: Collection[str] = (),
    ) -> None:
        (service,) = api.services_by_name.values()
        routes = self._router.route(service, handlers, audience, open_to_all)
        self._server.add_generic_rpc_handlers([routes])
        self._exposed.append(service.full_name)

    def keep_running(self, name: str, work: Callable[[], Awaitable[object]]) -> None:
        """For work that never ends. If it fails, that is logged and it is started again."""
        self.repeat(name, work, every_s=1)

    def repeat(self, name: str, step: Callable[[], Awaitable[object]], every_s: float) -> Chore:
        chore = Chore(name, step, every_s)
        self._chores.append(chore)
        return chore

    async def start(self) -> None:
        await self.enforce_revocations()
        self.repeat("enforce revocations", self.enforce_revocations, revocations.POLL_EVERY_S)
        status = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(status, self._server)
        for name in self._exposed:
            await status.set(name, health_pb2.HealthCheckResponse.SERVING)
        # Behind the edge one service answers for all, so each describes the whole public API.
        public = [service.full_name for service in PUBLIC_API]
        listed = [*public, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(listed, self._server)
        tasks = [asyncio.create_task(chore.run()) for chore in self._chores]
        await self._server.start()
        # These run in reverse, so that commands in flight commit before the writer is stopped.
        self._stack.push_async_callback(_cancel, tasks)
        self._stack.push_async_callback(self._server.stop, STOP_GRACE_S)
        self._stack.callback(self._streams.end_all)
        self._stack.push_async_callback(status.enter_graceful_shutdown)


@asynccontextmanager
async def serving(
    settings: Settings, services: Mapping[str, Service], clock: Clock = system_clock
) -> AsyncIterator[Host]:
    async with AsyncExitStack() as stack:
        host = Host(settings, clock, services, stack)
        for build in services.values():
            await build(host)
        await host.start()
        log.info("serving", services=list(services), address=host.address)
        stack.callback(log.info, "stopping", services=list(services))
        yield host


def check_port_is_free(listen: str) -> None:
    """gRPC's own refusal does not say why, and comes with a page of its logs."""
    host, _, port = listen.rpartition(":")
    family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
    try:
        socket.create_server((host.strip("[]"), int(port)), family=family).close()
    except OSError as error:
        in_use = error.errno == errno.EADDRINUSE
        why = "another program is using that port" if in_use else error.strerror
        raise SetupError(f"cannot listen on {listen}: {why}") from None


def _bind(server: grpc.aio.Server, listen: str) -> str:
    check_port_is_free(listen)
    try:
        return f"{listen.rpartition(':')[0]}:{server.add_insecure_port(listen)}"
    except RuntimeError:
        raise SetupError(f"cannot listen on {listen}") from None


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in reversed(tasks):  # Later work may depend on earlier, as chores do on the bus.
        # A library may swallow a cancellation that lands just as its own timeout does.
        while task.cancel():
            await asyncio.wait([task], timeout=0.5)
