"""One open stream on a game. Telling it something never waits, so it cannot hold up the others."""

import asyncio
from collections.abc import Callable
from typing import Final

from google.protobuf.message import Message

from whist.v1.table_pb2 import PHASE_OVER, Answer, Update
from whist_protocol.errors import Reason, WhistError
from whist_service.streams import Stream
from whist_table.updates import joined

MAX_UNSENT_MESSAGES: Final = 256
SPECTATORS_PER_LOOP_TURN: Final = 2


class Viewer:
    def __init__(self, stream: Stream, seat: int | None, first: Update) -> None:
        self.stream = stream
        self.seat = seat
        self.first = first
        self._outbox: asyncio.Queue[tuple[Update | None, Answer | None]]
        self._outbox = asyncio.Queue(MAX_UNSENT_MESSAGES)

    def tell(self, update: Update | None = None, answer: Answer | None = None) -> None:
        try:
            self._outbox.put_nowait((update, answer))
        except asyncio.QueueFull:
            message = f"{MAX_UNSENT_MESSAGES} messages went unread; join again to resume"
            self.stream.end(WhistError.of(Reason.SLOW_READER, message, retry_after_s=0))

    async def send_until_game_over(
        self,
        wrap: Callable[[Update | None, Answer | None], Message],
        turnstile: asyncio.Semaphore,
    ) -> None:
        update: Update | None = self.first
        await self.stream.send(wrap(update, None))
        while not (update and update.phase == PHASE_OVER):
            update, answer = await self._outbox.get()
            if update and self.seat is None:
                update = await self._after_the_players(update, turnstile)
            await self.stream.send(wrap(update, answer))

    async def _after_the_players(self, update: Update, turnstile: asyncio.Semaphore) -> Update:
        """Spectators go a few at a time, so that a move never queues behind hundreds of writes.

        What happens while one waits is sent in the same message.
        """
        async with turnstile:
            await asyncio.sleep(0)
        later = [self._outbox.get_nowait()[0] for _ in range(self._outbox.qsize())]
        return joined([update, *filter(None, later)]) if later else update
