"""Waiting for work that must go on even if its caller hangs up."""

import asyncio
from typing import Any, TypeVar

import structlog

from whist_protocol.errors import WhistError

log = structlog.get_logger()
T = TypeVar("T")


async def shielded(work: asyncio.Future[T]) -> T:
    """Like `asyncio.shield`, which would log a refusal that nobody waited for as an error."""
    try:
        return await asyncio.shield(work)
    except asyncio.CancelledError:
        work.add_done_callback(_report_a_fault)
        raise


def _report_a_fault(work: asyncio.Future[Any]) -> None:
    error = None if work.cancelled() else work.exception()
    if error and not isinstance(error, WhistError):
        log.error("internal error", exc_info=error)
