"""Runs one or more services on one port, and owns everything that must be stopped with them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Final

import grpc
import structlog
from google.protobuf.descriptor import FileDescriptor
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from prometheus_client import Gauge

from whist_protocol.channels import open_channel
from whist_protocol.public_api import PUBLIC_API
from whist_service import revocations
from whist_service.bus import Bus
from whist_service.chores import Chore
from whist_service.clock import Clock, system_clock
from whist_service.database import Database
from whist_service.keys import token_public_keys
from whist_service.monitoring import monitoring, new_registry
from whist_service.ports import bound_server
from whist_service.rate_limit import RateLimit
from whist_service.readiness import PROBE_EVERY_S, PROBE_TIMEOUT_S, Readiness
from whist_service.rpc import Router
from whist_service.schemas import Schema, check_schemas
from whist_service.settings import Settings
from whist_service.streams import Streams
from whist_service.tokens import PLAYERS, TokenChecker

log = structlog.get_logger()

STOP_GRACE_S: Final = 3
_Status: Final = health_pb2.HealthCheckResponse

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
        self._readiness = Readiness()
        self.metrics = new_registry(self._readiness)
        calls = RateLimit("calls for each player", settings.max_calls_per_player_per_s, clock)
        self._revocations = revocations.Revocations()
        tokens = TokenChecker(*token_public_keys(settings), clock, self._revocations.why_revoked)
        self._databases: list[Database] = []
        self._schemas = {revocations.SCHEMA}
        self._buses: list[Bus] = []
        self._streams = Streams(settings, calls, self.metrics)
        self._router = Router(tokens, calls, self._streams, settings.trusted_proxies, self.metrics)
        self._exposed: list[str] = []
        self._chores: list[Chore] = []
        self._health = health.aio.HealthServicer()
        self._server, self.address = bound_server(settings.listen)

    async def database(self, service: str, *schemas: Schema) -> Database:
        database = await Database.connect(self.settings, service, self._readiness.database_is_down)
        self._stack.callback(database.close)
        self._schemas.update(schemas)
        await check_schemas(database, self._schemas)
        self._databases.append(database)
        return database

    async def enforce_revocations(self) -> None:
        """Done every second. The lobby also does it as soon as it has revoked something."""
        if await self._revocations.poll(self._databases[0]):
            self._streams.end_revoked(self._revocations.why_revoked)

    def bus(self, service: str) -> Bus:
        self._buses.append(bus := Bus(self.settings, service))
        self.keep_running("connect to NATS", bus.keep_connected)
        return bus

    def can_reach(self, service: str) -> bool:
        return service in self._services or getattr(self.settings, f"{service}_address") is not None

    def address_of(self, service: str) -> str:
        setting = f"{service}_address"
        is_here = service in self._services and getattr(self.settings, setting) is None
        return self.address if is_here else self.settings.required(setting)

    def channel_to(self, service: str) -> grpc.aio.Channel:
        channel = open_channel(self.address_of(service))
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

    def repeat(
        self, name: str, step: Callable[[], Awaitable[object]], every_s: float, rest_s: float = 0
    ) -> Chore:
        chore = Chore(name, step, every_s, rest_s)
        self._chores.append(chore)
        return chore

    async def start(self) -> None:
        await self.enforce_revocations()
        self.repeat("enforce revocations", self.enforce_revocations, revocations.POLL_EVERY_S)
        await self._watch_health()
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        # Behind the edge one service answers for all, so each describes the whole public API.
        public = [service.full_name for service in PUBLIC_API]
        listed = [*public, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(listed, self._server)
        tasks = [asyncio.create_task(chore.run()) for chore in self._chores]
        await self._server.start()
        # These run in reverse, so that commands in flight commit before the writer is stopped.
        self._stack.push_async_callback(_cancel, tasks)
        self._stack.push_async_callback(self._server.stop, STOP_GRACE_S)
        if listen := self.settings.monitoring_listen:
            self._stack.enter_context(monitoring(listen, self.metrics, self._readiness))
        self._stack.push_async_callback(self._drain)

    async def _watch_health(self) -> None:
        # A connection of its own, so that a queue of callers is not taken for an outage.
        service = next(iter(self._services))
        database = await Database.connect(self.settings, service, timeout_s=PROBE_TIMEOUT_S)
        self._stack.callback(database.close)

        async def probe() -> None:
            await self._readiness.probe(database, self._schemas)
            status = _Status.NOT_SERVING if self._readiness.why_not() else _Status.SERVING
            for name in ("", *self._exposed):
                await self._health.set(name, status)

        await probe()
        self.repeat("probe Postgres", probe, PROBE_EVERY_S)
        connected = Gauge("whist_nats_connected", "1 if NATS is connected", registry=self.metrics)
        connected.set_function(lambda: all(bus.is_connected for bus in self._buses))

    async def _drain(self) -> None:
        """Serve on until the edge has stopped sending calls here, then send the streams away."""
        self._readiness.is_draining = True
        await self._health.enter_graceful_shutdown()
        await asyncio.sleep(self.settings.drain_notice_s)
        await self._streams.end_all(gradually=self.settings.drain_notice_s > 0)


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


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in reversed(tasks):  # Later work may depend on earlier, as chores do on the bus.
        # A library may swallow a cancellation that lands just as its own timeout does.
        while task.cancel():
            await asyncio.wait([task], timeout=0.5)
