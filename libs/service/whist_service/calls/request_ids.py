"""The id of the request in hand. It goes on its log lines, and on to the services that it calls."""

import uuid
from collections.abc import Iterable
from contextlib import suppress

from structlog.contextvars import bind_contextvars, get_contextvars

from whist_protocol.channels import REQUEST_ID_HEADER
from whist_protocol.errors import WhistError
from whist_service.calls.inputs import check_id


def adopt_request_id(candidates: Iterable[str]) -> None:
    """For the rest of this task: the first of these that is a UUID, or else a new one."""
    for candidate in filter(None, candidates):
        with suppress(WhistError):
            bind_contextvars(request_id=check_id(candidate, "request_id"))
            return
    bind_contextvars(request_id=str(uuid.uuid4()))


def current_request_id() -> str:
    return str(get_contextvars().get("request_id", ""))


def request_id_header() -> tuple[str, str]:
    return REQUEST_ID_HEADER, current_request_id()
