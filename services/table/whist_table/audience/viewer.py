"""One open stream on a game. Telling it something never waits, so it cannot hold up the others."""

import asyncio
from collections import deque
from typing import Any, Final

from whist.v1.table_pb2 import PHASE_OVER, Answer, PlayResponse, Update
from whist_protocol.errors import Reason, WhistError
from whist_service.calls.streams import Stream
from whist_table.audience.updates import joined

MAX_UNSENT_MESSAGES: Final = 256
SPECTATORS_PER_LOOP_TURN: Final = 2


class Viewer:
    def __init__(self, stream: Stream[Any], seat: int | None, first: Update) -> None:
        self.stream = stream
        self.seat = seat
        self.first = first
        self.has_left = False
        self.is_submitting = False
        """While it is, the task that reads its commands must not be cancelled."""
        # Not an asyncio.Queue, which costs several times the time and the memory.
        self._outbox: deque[bytes] = deque()
        self._loop = asyncio.get_running_loop()
        self._has_news = self._loop.create_future()
        self._game_is_over = first.phase == PHASE_OVER

    def tell(
        self, message: bytes = b"", answer: Answer | None = None, is_last: bool = False
    ) -> None:
        if len(self._outbox) >= MAX_UNSENT_MESSAGES:
            why = f"{MAX_UNSENT_MESSAGES} messages went unread; join again to resume"
            self.stream.end(WhistError.of(Reason.SLOW_READER, why, retry_after_s=0))
            return
        if answer is not None:  # Messages with different fields can simply be run together.
            message += PlayResponse(answer=answer).SerializeToString()
        self._outbox.append(message)
        self._game_is_over |= is_last
        if not self._has_news.done():
            self._has_news.set_result(None)

    async def send_until_game_over(self, turnstile: asyncio.Semaphore) -> None:
        await self.stream.send(PlayResponse(update=self.first))
        self.first = Update()  # It may hold a whole game, and the stream may last for days.
        while self._outbox or not self._game_is_over:
            if not self._outbox:
                self._has_news = self._loop.create_future()
                await self._has_news
            if self.seat is None:
                await self._wait_for_the_players(turnstile)
            await self.stream.send_encoded(self._outbox.popleft())

    async def _wait_for_the_players(self, turnstile: asyncio.Semaphore) -> None:
        """Spectators go a few at a time, so that a move never queues behind hundreds of writes.

        What happens while one waits is sent in the same message.
        """
        async with turnstile:
            await asyncio.sleep(0)
        if len(self._outbox) > 1:
            self._outbox = deque([joined(self._outbox)])
