"""One open stream on a game. Telling it something never waits, so it cannot hold up the others."""

import asyncio
from collections.abc import Callable
from typing import Final

from google.protobuf.message import Message

from whist.v1.table_pb2 import PHASE_OVER, Answer, Update
from whist_protocol.errors import Reason, WhistError
from whist_service.streams import Stream

MAX_UNSENT_MESSAGES: Final = 256


class Viewer:
    def __init__(self, stream: Stream, seat: int | None) -> None:
        self.stream = stream
        self.seat = seat
        self._outbox: asyncio.Queue[tuple[Update | None, Answer | None]]
        self._outbox = asyncio.Queue(MAX_UNSENT_MESSAGES)

    def tell(self, update: Update | None = None, answer: Answer | None = None) -> None:
        try:
            self._outbox.put_nowait((update, answer))
        except asyncio.QueueFull:
            message = f"{MAX_UNSENT_MESSAGES} messages went unread; join again to resume"
            self.stream.end(WhistError.of(Reason.SLOW_READER, message, retry_after_s=0))

    async def send_until_game_over(
        self, wrap: Callable[[Update | None, Answer | None], Message]
    ) -> None:
        while True:
            update, answer = await self._outbox.get()
            await self.stream.send(wrap(update, answer))
            if update and update.phase == PHASE_OVER:
                return
