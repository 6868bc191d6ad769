"""Calls the gateway as the pages do: Connect, in JSON, over HTTP/1.1."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import Any, Self

import grpc
from google.protobuf.json_format import MessageToDict, ParseDict

from whist.v1 import table_pb2 as pb
from whist_bench.seat import Guest, Seat


class Http:
    """One connection. It is this bare so that a flood's limit is the server, not the flooder."""

    def __init__(self, address: str, token: str = "") -> None:
        self._address = address
        self._authorization = f"authorization: Bearer {token}\r\n" if token else ""

    async def __aenter__(self) -> Self:
        host, _, port = self._address.rpartition(":")
        self._reader, self.writer = await asyncio.open_connection(host, port)
        return self

    async def __aexit__(self, *_: object) -> None:
        self.writer.transport.abort()

    def ask(self, rpc: str, body: bytes, content_type: str = "application/json") -> None:
        head = (
            f"POST /whist.v1.{rpc} HTTP/1.1\r\nhost: {self._address}\r\n{self._authorization}"
            f"content-type: {content_type}\r\ncontent-length: {len(body)}\r\n\r\n"
        )
        self.writer.write(head.encode() + body)

    def ask_for_stream(self, rpc: str, request: object) -> None:
        body = json.dumps(request).encode()
        self.ask(rpc, len(body).to_bytes(5, "big") + body, "application/connect+json")

    async def answer(self) -> bytes:
        return b"".join([part async for part in self.parts()])

    async def parts(self) -> AsyncIterator[bytes]:
        """The gateway sends each message of a stream as one chunk."""
        head = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        if length := head.partition(b"\r\ncontent-length:")[2].partition(b"\r\n")[0]:
            yield await self._reader.readexactly(int(length))
            return
        while size := int(await self._reader.readuntil(b"\r\n"), 16):
            yield (await self._reader.readexactly(size + 2))[:-2]
        await self._reader.readexactly(2)


class BrowserSeat(Seat):
    """It follows its game with WatchGame, and moves with SubmitCommand. Any failure is raised."""

    def __init__(
        self, guest: Guest, table: grpc.aio.Channel, gateway: str, stack: AsyncExitStack
    ) -> None:
        super().__init__(guest, table)
        self._gateway = gateway
        self._connections = stack.push_async_exit(AsyncExitStack())

    async def sit(self, game_id: str) -> None:
        await self._connections.aclose()
        self._game_id = game_id
        self._calls, watching = await self._connect(), await self._connect()
        watching.ask_for_stream("TableService/WatchGame", {"gameId": game_id, "afterSequence": 0})
        self._messages, self.update = watching.parts(), pb.Update()
        await self.read_to(1)

    async def send(self, command: pb.Command) -> int:
        request = {"gameId": self._game_id, "command": MessageToDict(command)}
        self._calls.ask("TableService/SubmitCommand", json.dumps(request).encode())
        sequence = int(_field("sequence", await self._calls.answer()))
        await self.read_to(sequence)
        return sequence

    async def read_to(self, sequence: int) -> None:
        while self.update.sequence < sequence:
            update = _field("update", (await anext(self._messages))[5:])
            self.update = ParseDict(update | {"events": []}, pb.Update())

    async def _connect(self) -> Http:
        http = Http(self._gateway, self.guest.session.access_token)
        return await self._connections.enter_async_context(http)


def _field(name: str, message: bytes) -> Any:
    if name not in (fields := json.loads(message)):
        raise RuntimeError(f"an honest browser was told {fields}")
    return fields[name]
