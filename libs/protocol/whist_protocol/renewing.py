"""A channel to a server whose name may move to another address, as a container's does.

gRPC looks a name up at most every 30 seconds. After a failed look-up it backs off for up to two
minutes, and no option changes that. A new channel asks at once.
"""

import time
from collections.abc import Callable
from functools import partialmethod
from typing import Any, Final, Self
from weakref import WeakSet

import grpc

RENEW_EVERY_S: Final = 0.5


class RenewingChannel:
    """While it cannot connect, it gives calls a new channel. An old one ends with its last call."""

    def __init__(self, new_channel: Callable[[], grpc.aio.Channel]) -> None:
        self._new_channel = new_channel
        self._in_use: WeakSet[grpc.aio.Channel] = WeakSet()
        self._renew()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self, grace: float | None = None) -> None:
        self._renew_at = float("inf")
        for channel in list(self._in_use):
            await channel.close(grace)

    def _renew(self) -> None:
        self._channel, self._renew_at = self._new_channel(), time.monotonic() + RENEW_EVERY_S
        self._in_use.add(self._channel)

    def _current(self) -> grpc.aio.Channel:
        is_due = time.monotonic() >= self._renew_at
        if is_due and self._channel.get_state() is grpc.ChannelConnectivity.TRANSIENT_FAILURE:
            self._renew()
        return self._channel

    def _method(self, kind: str, path: str, *codecs: Any, **more: Any) -> Callable[..., Any]:
        # A method is registered with one channel, and that would be done again for every call.
        more.pop("_registered_method", None)

        def call(*request: Any, **options: Any) -> Any:
            return getattr(self._current(), kind)(path, *codecs, **more)(*request, **options)

        return call

    unary_unary = partialmethod(_method, "unary_unary")
    unary_stream = partialmethod(_method, "unary_stream")
    stream_unary = partialmethod(_method, "stream_unary")
    stream_stream = partialmethod(_method, "stream_stream")
