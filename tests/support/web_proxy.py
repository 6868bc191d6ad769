"""An office's HTTP proxy. Whatever it is asked for, it connects to the test's own server."""

import asyncio
from contextlib import suppress

SPELLINGS = ("http_proxy", "https_proxy", "grpc_proxy", "all_proxy")


class WebProxy:
    """With no server, it refuses everything."""

    def __init__(self, server=None):
        self._target, self.asked_for = server, []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._tunnel, "127.0.0.1", 0)
        address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        names = (*SPELLINGS, *map(str.upper, SPELLINGS))
        self.variables = dict.fromkeys(names, f"http://{address}") | {
            "no_proxy": "",
            "GRPC_ADDRESS_HTTP_PROXY": address,
            "GRPC_ADDRESS_HTTP_PROXY_ENABLED_ADDRESSES": "127.0.0.0/8",
        }
        return self

    async def __aexit__(self, *_):
        self._server.close()

    async def _tunnel(self, reader, writer):
        self.asked_for.append((await reader.readuntil(b"\r\n\r\n")).split()[1].decode())
        if self._target:
            far_reader, far_writer = await asyncio.open_connection(*self._target.split(":"))
            writer.write(b"HTTP/1.0 200 OK\r\n\r\n")
            await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))
        writer.close()


async def _copy(reader, writer):
    with suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()
