"""Tells the table that this gateway works, so that its players lose no turn when it does not."""

import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Final

import grpc
import structlog

from whist.v1.table_control_pb2 import PulseRequest
from whist.v1.table_control_pb2_grpc import TablePulseServiceStub
from whist_protocol.channels import bearer, open_channel
from whist_protocol.errors import WhistError
from whist_service.clock import PULSE_EVERY_MS
from whist_service.process.tasks import BackgroundTasks
from whist_service.settings import Settings

log = structlog.get_logger()
_EVERY_S: Final = PULSE_EVERY_MS / 1000


@asynccontextmanager
async def pulsing(settings: Settings, table_address: str) -> AsyncIterator[None]:
    if settings.gateway_token is None:
        log.warning("WHIST_GATEWAY_TOKEN is not set, so this gateway's outages earn no fresh clock")
        yield
        return
    gateway_id, metadata = str(uuid.uuid4()), [bearer(settings.required("gateway_token").strip())]

    async def pulse(leaving: bool = False) -> None:
        request = PulseRequest(gateway_id=gateway_id, leaving=leaving)
        try:
            await TablePulseServiceStub(channel).Pulse(request, metadata=metadata, timeout=_EVERY_S)
        except grpc.aio.AioRpcError as error:
            raise WhistError.from_rpc_error(error) from None

    async with open_channel(table_address) as channel:
        (tasks := BackgroundTasks()).repeat("send the table a pulse", pulse, _EVERY_S)
        tasks.start()
        try:
            yield
        finally:
            await tasks.stop()
            with suppress(WhistError):
                await pulse(leaving=True)
