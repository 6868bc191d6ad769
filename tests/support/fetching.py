"""The web gateway as a page with no library calls it: plain HTTP and JSON."""

import asyncio
import json
import ssl
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection, HTTPSConnection
from typing import NamedTuple
from urllib.parse import urlsplit


class Reply(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def reason(self):
        return self.headers.get("trailer-whist-reason")


class Fetcher:
    def __init__(self, url, trusted=None, source="127.0.0.1"):
        self._source = source, 0
        self._url, self._trusted, self._headers = urlsplit(url), trusted, {}

    def signed_in_as(self, client):
        self._headers = {"authorization": f"Bearer {client.session.access_token}"}
        return self

    async def request(self, method, path, body=None, headers=None):
        with closing(self._connect()) as connection:
            response = await self._send(connection, method, path, body, headers or {})
            return Reply(response.status, response.headers, await asyncio.to_thread(response.read))

    async def post(self, rpc, request, headers=None):
        body = request if isinstance(request, bytes) else json.dumps(request)
        headers = {"content-type": "application/json", **(headers or {})}
        return await self.request("POST", f"whist.v1.{rpc}", body, headers)

    @asynccontextmanager
    async def stream(self, rpc, request):
        """Yields a function that reads the next message. The last has `error` or `metadata`."""
        body, headers = json.dumps(request).encode(), {"content-type": "application/connect+json"}
        with closing(self._connect()) as connection:
            framed = len(body).to_bytes(5, "big") + body
            response = await self._send(connection, "POST", f"whist.v1.{rpc}", framed, headers)

            def read():
                return json.loads(response.read(int.from_bytes(response.read(5)[1:], "big")))

            with closing(response):
                yield lambda: asyncio.to_thread(read)

    def _connect(self):
        if self._trusted:
            context = ssl.create_default_context(cafile=self._trusted)
            return HTTPSConnection(self._url.netloc, timeout=30, context=context)
        return HTTPConnection(self._url.netloc, timeout=30, source_address=self._source)

    async def _send(self, connection, method, path, body, headers):
        def send():
            connection.request(method, f"/{path}", body, self._headers | headers)
            return connection.getresponse()

        return await asyncio.to_thread(send)
