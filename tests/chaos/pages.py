"""A seat played as the pages play it: Connect calls in JSON, through the edge and a gateway.

It keeps to the calls, timeouts and pauses of `pages/api/client.js` and `pages/game/live.js`.
"""

import asyncio
import json
import random
import secrets
from contextlib import aclosing, asynccontextmanager
from typing import NamedTuple

import pyqwest
from google.protobuf import json_format
from grpc import StatusCode

from tests.chaos.stories import Sight
from whist.v1 import table_pb2 as pb
from whist_client import WhistError
from whist_client.connection import new_request_id
from whist_fairness.shuffle import RANDOMNESS_BYTES
from whist_protocol.cards import decode_move
from whist_protocol.channels import GAME_ID_HEADER
from whist_protocol.errors import REASON_TRAILER, RETRY_TRAILER

CALL_TIMEOUT_S = 10
SILENCE_LIMIT_S = 25
PATIENCE_S = 60
"""A page tries for ever. A run must end, so this gives up when the SDK would."""
_ENVELOPE_BYTES, _LAST_MESSAGE = 5, 2
_NO_ANSWER = (OSError, pyqwest.ReadError, pyqwest.WriteError, pyqwest.RemoteProtocolError)


class Turn(NamedTuple):
    number: int
    legal_moves: tuple


class Browser:
    """It shares the session of an SDK client, which does the lobby's part."""

    def __init__(self, address, client):
        self._url, self.client = f"http://{address}/whist.v1.TableService/", client
        self._http = pyqwest.Client(pyqwest.HTTPTransport(enable_otel=False))

    @asynccontextmanager
    async def sit(self, game_id):
        page = Page(self, game_id)
        async with asyncio.TaskGroup() as tasks:
            following = tasks.create_task(page.follow(tasks))
            await page.until(lambda: page.events)
            yield page
            following.cancel()

    async def submit(self, game_id, command):
        request = pb.SubmitCommandRequest(game_id=game_id, command=command)
        attempts = _Attempts(self.client)
        while True:
            async with (
                attempts.next(),
                asyncio.timeout(CALL_TIMEOUT_S),
                self._post("SubmitCommand", request) as response,
            ):
                return json.loads(await _body_of(response))["sequence"]

    async def watch(self, game_id):
        """Every update from the first event on, until the server ends the stream."""
        request = pb.WatchGameRequest(game_id=game_id, after_sequence=0)
        attempts, now = _Attempts(self.client), asyncio.get_running_loop().time
        while True:
            async with (
                attempts.next(),
                asyncio.timeout(CALL_TIMEOUT_S) as silence,
                self._post("WatchGame", request, is_stream=True) as response,
                aclosing(_messages_in(response)) as messages,
            ):
                async for message in messages:
                    update = json_format.ParseDict(message["update"], pb.Update())
                    request.after_sequence = update.sequence
                    attempts.succeeded()
                    silence.reschedule(now() + SILENCE_LIMIT_S)
                    yield update
                return

    @asynccontextmanager
    async def _post(self, method, request, is_stream=False):
        body = json_format.MessageToJson(request, indent=None).encode()
        if is_stream:
            body = len(body).to_bytes(_ENVELOPE_BYTES) + body
        headers = {
            "content-type": "application/connect+json" if is_stream else "application/json",
            "connect-protocol-version": "1",
            "authorization": f"Bearer {self.client.session.access_token}",
            GAME_ID_HEADER: request.game_id,
        }
        async with self._http.stream("POST", self._url + method, headers, body) as response:
            if response.status == 200:
                yield response
            elif response.headers.get("content-type") == "application/json":
                error = json.loads(await _body_of(response))
                raise _error(error, lambda name: response.headers.get(f"trailer-{name}"))
            else:
                raise ConnectionError(f"the edge answered {response.status}")


class Page:
    """As much of the SDK's `Game` as the players use."""

    def __init__(self, browser, game_id):
        self._browser, self._game_id = browser, game_id
        self.events, self._changed = [], asyncio.Event()

    async def follow(self, tasks):
        has_sent_randomness = False
        async with aclosing(self._browser.watch(self._game_id)) as updates:
            async for self._latest in updates:
                if not self.events:
                    self.opened = self._latest.events[0].game_opened
                    players = [seat.player_id for seat in self.opened.setup.seats]
                    self.seat = players.index(self._browser.client.player.id)
                self.events += self._latest.events
                if self._latest.randomness_wanted and not has_sent_randomness:
                    has_sent_randomness = True
                    tasks.create_task(self._add_randomness())
                self._changed.set()
                self._changed.clear()

    async def turns(self):
        answered = 0

        def is_asked():
            return self._latest.legal_moves and self._latest.turn.number != answered

        while True:
            await self.until(lambda: is_asked() or self._is_over())
            if self._is_over():
                return
            answered = self._latest.turn.number
            yield Turn(answered, tuple(map(decode_move, self._latest.legal_moves)))

    async def send(self, command):
        return await self._browser.submit(self._game_id, command)

    async def result(self):
        await self.until(self._is_over)

    def sight(self, stayed):
        return Sight(self.seat, [], [event.SerializeToString() for event in self.events], stayed)

    async def until(self, condition):
        while not condition():
            await self._changed.wait()

    def _is_over(self):
        return self._latest.phase == pb.PHASE_OVER

    async def _add_randomness(self):
        added = pb.AddRandomness(randomness=secrets.token_bytes(RANDOMNESS_BYTES))
        try:
            await self.send(pb.Command(request_id=new_request_id(), add_randomness=added))
        except WhistError as error:
            if not error.reason.startswith(("RANDOMNESS_", "GAME_OVER")):
                raise


class _Attempts:
    def __init__(self, client):
        self._client = client
        self.succeeded()

    def succeeded(self):
        self._failures, self._waited_s = 0, 0

    @asynccontextmanager
    async def next(self):
        """Swallows a failure that may pass, once it is time to try again."""
        try:
            yield
        except _NO_ANSWER as cause:
            await self._recover_from(WhistError(StatusCode.UNAVAILABLE, "UNAVAILABLE", repr(cause)))
        except WhistError as error:
            await self._recover_from(error)

    async def _recover_from(self, error):
        if error.reason == "TOKEN_EXPIRED":
            await self._client.account()  # Which renews the session.
            return
        if not error.retryable or self._waited_s > PATIENCE_S:
            raise error
        pause_s = min(0.2 * 2**self._failures, 2) * random.uniform(0.5, 1)
        self._failures, self._waited_s = self._failures + 1, self._waited_s + pause_s
        await asyncio.sleep((error.retry_after_s or 0) + pause_s)


async def _body_of(response):
    return b"".join([bytes(chunk) async for chunk in response.content])


async def _messages_in(response):
    unread = b""
    async for chunk in response.content:
        unread += chunk
        while len(unread) >= (end := _ENVELOPE_BYTES + int.from_bytes(unread[1:_ENVELOPE_BYTES])):
            flags, message = unread[0], json.loads(unread[_ENVELOPE_BYTES:end])
            unread = unread[end:]
            if not flags & _LAST_MESSAGE:
                yield message
            elif "error" in message:
                metadata = message.get("metadata", {})
                trailers = {name: first for name, (first, *_) in metadata.items()}
                raise _error(message["error"], trailers.get)
            else:
                return
    raise ConnectionError("the stream was cut short")


def _error(error, trailer):
    code = StatusCode[error["code"].upper().replace("CANCELED", "CANCELLED")]
    wait_ms = trailer(RETRY_TRAILER)
    wait_s = int(wait_ms) / 1000 if wait_ms else None
    return WhistError(code, trailer(REASON_TRAILER) or code.name, error["message"], wait_s)
