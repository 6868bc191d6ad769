"""Asks a replica's monitoring port how it is."""

import asyncio
from contextlib import suppress
from http import HTTPStatus

from whist_service.process.ports import socket_address


async def is_ready(address: str) -> bool:
    with suppress(OSError):
        return (await http_get(address, "/ready"))[0] == HTTPStatus.OK
    return False


async def http_get(address: str, path: str) -> tuple[int, str]:
    """The status and the body, from a replica's port."""
    reader, writer = await asyncio.open_connection(*socket_address(address)[1])
    try:
        writer.write(f"GET {path} HTTP/1.0\r\n\r\n".encode())
        head, _, body = (await reader.read()).decode().partition("\r\n\r\n")
    finally:
        writer.close()
    if not head:
        raise ConnectionResetError
    return int(head.split()[1]), body
