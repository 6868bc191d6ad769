"""Everything on the web port: the gateway, the pages, and the headers that guard them."""

import asyncio
from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Any, Final

from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import PlainTextResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Message, Receive, Scope, Send

from whist_protocol.errors import REASON_TRAILER, RETRY_TRAILER
from whist_web.gateway import PASSED_HEADERS, Gateway

PAGES: Final = Path(__file__).with_name("pages")
MAX_HEADER_BYTES: Final = 6 * 1024
"""In all, for those that are passed on. gRPC starts to drop calls that have over 8 KiB."""
BODY_WITHIN_S: Final = 10

_POLICY: Final = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_GUARDS: Final = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-opener-policy", b"same-origin"),
    # Browsers check each time, so an upgrade shows at the next reload.
    (b"cache-control", b"no-cache"),
    # Or an nginx in front would hold a stream's messages back.
    (b"x-accel-buffering", b"no"),
]
_PROTOCOL_HEADERS: Final = (
    *("content-type", "connect-protocol-version", "connect-timeout-ms"),
    *("grpc-timeout", "x-grpc-web", "x-user-agent"),
)
_ERROR_HEADERS: Final = (
    *("grpc-status", "grpc-message", "grpc-status-details-bin"),
    *(prefix + name for prefix in ("", "trailer-") for name in (REASON_TRAILER, RETRY_TRAILER)),
)


class Site:
    def __init__(self, gateway: Gateway, other_origins: Sequence[str]) -> None:
        self._gateway: Any = gateway
        self._pages = GZipMiddleware(StaticFiles(directory=PAGES, html=True))
        self._api = CORSMiddleware(
            self._call,
            allow_origins=other_origins,
            allow_methods=["POST"],
            allow_headers=[*PASSED_HEADERS, *_PROTOCOL_HEADERS],
            expose_headers=_ERROR_HEADERS,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_GUARDS]
            await send(message)

        app = self._api if scope["path"].startswith(self._gateway.path) else self._pages
        try:
            await app(scope, receive, send_guarded)
        except HTTPException as refusal:
            response = PlainTextResponse(f"{refusal.detail}\n", refusal.status_code)
            await response(scope, receive, send_guarded)

    async def _call(self, scope: Scope, receive: Receive, send: Send) -> None:
        # gRPC cannot carry other characters, and no header that matters here has any.
        scope["headers"] = headers = [
            (name, value)
            for name, value in scope["headers"]
            if value.isascii() and value.decode().isprintable()
        ]
        passed = (*PASSED_HEADERS, "x-forwarded-for")
        size = sum(len(value) + 64 for name, value in headers if name.decode() in passed)
        if size > MAX_HEADER_BYTES:
            raise HTTPException(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)
        if any(name == b"content-type" and _is_native_grpc(value) for name, value in headers):
            why = "This port speaks Connect and gRPC-Web. gRPC has a port of its own."
            raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, why)
        await self._gateway(scope, _in_good_time(receive), send)


def _is_native_grpc(content_type: bytes) -> bool:
    return content_type.partition(b"+")[0] == b"application/grpc"


def _in_good_time(receive: Receive) -> Receive:
    """A caller who never finishes its request is taken to have hung up."""
    deadline: float | None = asyncio.get_running_loop().time() + BODY_WITHIN_S

    async def receive_in_time() -> Message:
        nonlocal deadline
        try:
            async with asyncio.timeout_at(deadline):
                message = await receive()
        except TimeoutError:
            return {"type": "http.disconnect"}
        if not message.get("more_body"):
            deadline = None
        return message

    return receive_in_time
