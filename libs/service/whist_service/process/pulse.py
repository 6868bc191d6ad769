"""Tells the table that a gateway or a lobby works, so that nobody loses a turn when it does not."""

import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Final

import grpc

from whist.v1.table_control_pb2 import PulseRequest
from whist.v1.table_control_pb2_grpc import TablePulseServiceStub
from whist_protocol.channels import bearer, open_channel
from whist_protocol.errors import WhistError
from whist_service.clock import PULSE_EVERY_MS
from whist_service.process.readiness import Readiness
from whist_service.process.tasks import BackgroundTasks

_EVERY_S: Final = PULSE_EVERY_MS / 1000
_TABLES_TO_TRY: Final = 16
"""During an upgrade, the edge may pick tables of a release that takes no pulse."""


@asynccontextmanager
async def pulsing(table_address: str, token: str, readiness: Readiness) -> AsyncIterator[None]:
    process_id, metadata = str(uuid.uuid4()), [bearer(token)]

    async def pulse(leaving: bool = False) -> None:
        request = PulseRequest(process_id=process_id, leaving=leaving)
        for _ in range(_TABLES_TO_TRY if readiness.can_serve_players() else 0):
            try:
                await table.Pulse(request, metadata=metadata, timeout=_EVERY_S)
                return
            except grpc.aio.AioRpcError as error:
                if error.code() != grpc.StatusCode.UNIMPLEMENTED:
                    raise WhistError.from_rpc_error(error) from None

    async with open_channel(table_address) as channel:
        table = TablePulseServiceStub(channel)
        (tasks := BackgroundTasks()).repeat("send the table a pulse", pulse, _EVERY_S)
        tasks.start()
        try:
            yield
        finally:
            await tasks.stop()
            with suppress(WhistError):
                await pulse(leaving=True)
