"""One channel and one identity, with the rules for when and how a call is tried again."""

import asyncio
import random
import time
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager
from typing import Any, Final, TypeVar

import grpc

from whist.v1.accounts_pb2 import RefreshSessionRequest, Session
from whist.v1.accounts_pb2_grpc import AccountServiceStub
from whist_protocol.channels import GAME_ID_HEADER, bearer, open_channel
from whist_protocol.errors import Reason, WhistError

Request = TypeVar("Request")
Response = TypeVar("Response")

CALL_TIMEOUT_S: Final = 10
SILENCE_LIMIT_S: Final = 45
"""A stream has a heartbeat at least every 20 seconds, so one this quiet is dead."""
_FIRST_PAUSE_S: Final = 0.05
_LONGEST_PAUSE_S: Final = 2


class Connection:
    def __init__(self, address: str, session: Session | None, patience_s: float) -> None:
        self.channel = open_channel(address)
        self.accounts = AccountServiceStub(self.channel)
        self.session = session
        self.patience_s = patience_s
        self._refreshing = asyncio.Lock()
        self._is_closed = False

    async def close(self) -> None:
        self._is_closed = True
        await self.channel.close(None)

    def metadata(self, game_id: str = "") -> list[tuple[str, str]]:
        metadata = [bearer(self.session.access_token)] if self.session else []
        # gRPC fails obscurely on other characters; the server will say what is wrong with the id.
        is_sendable = game_id.isascii() and game_id.isprintable() and 0 < len(game_id) < 64
        return [*metadata, (GAME_ID_HEADER, game_id)] if is_sendable else metadata

    async def call(
        self,
        method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
        request: Request,
        game_id: str = "",
    ) -> Response:
        """Every call of the API is safe to repeat as it is, so this does until it has an answer."""
        attempts = Attempts(self)
        while True:
            try:
                with self._unless_closed():
                    return await method(
                        request, metadata=self.metadata(game_id), timeout=CALL_TIMEOUT_S
                    )
            except grpc.aio.AioRpcError as error:
                await attempts.recover_from(WhistError.from_rpc_error(error))

    async def follow(self, open_stream: Callable[[], Any]) -> AsyncGenerator[Any, None]:
        """The messages of a stream, opened again whenever it ends, until the caller stops."""
        attempts = Attempts(self)
        while True:
            with self._unless_closed():
                stream = open_stream()
            try:
                while (message := await self._read(stream)) is not grpc.aio.EOF:
                    attempts.succeeded()
                    yield message
                error = WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, "the stream ended early")
            except WhistError as failure:
                error = failure
            finally:
                stream.cancel()
            await attempts.recover_from(error)

    async def refresh(self, expired: Session) -> None:
        async with self._refreshing:
            if self.session is expired:
                request = RefreshSessionRequest(refresh_token=expired.refresh_token)
                self.session = (await self.call(self.accounts.RefreshSession, request)).session

    async def _read(self, stream: Any) -> Any:
        try:
            async with asyncio.timeout(SILENCE_LIMIT_S):
                with self._unless_closed():
                    return await stream.read()
        except TimeoutError:
            raise WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, "the stream went silent") from None
        except grpc.aio.AioRpcError as error:
            raise WhistError.from_rpc_error(error) from None

    @contextmanager
    def _unless_closed(self) -> Iterator[None]:
        """Closing a channel makes gRPC raise a cancellation in tasks that nobody cancelled."""
        try:
            yield
        except (grpc.aio.UsageError, asyncio.CancelledError):
            task = asyncio.current_task()
            if self._is_closed and task and not task.cancelling():
                raise closed("the client is closed") from None
            raise


def closed(message: str) -> WhistError:
    return WhistError(grpc.StatusCode.FAILED_PRECONDITION, "CLOSED", message)


class Attempts:
    """Paces the tries at one thing, and gives up once it has failed for too long."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._session = connection.session
        self.succeeded()

    def succeeded(self) -> None:
        self._failing_since: float | None = None
        self._pause_s = _FIRST_PAUSE_S

    async def recover_from(self, error: WhistError) -> None:
        """Returns when it is time to try again, or raises the error."""
        now = time.monotonic()
        self._failing_since = self._failing_since or now
        if now - self._failing_since > self._connection.patience_s:
            raise error from None
        if error.reason == "TOKEN_EXPIRED" and self._session:
            await self._connection.refresh(self._session)
        elif not error.retryable:
            raise error from None
        # Jitter keeps a crowd of clients from coming back all at once.
        await asyncio.sleep((error.retry_after_s or 0) + self._pause_s * random.uniform(0.5, 1))
        self._pause_s = min(self._pause_s * 2, _LONGEST_PAUSE_S)
        self._session = self._connection.session
