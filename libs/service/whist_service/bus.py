"""NATS. It carries news and never the truth, so a service starts and works without it."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from itertools import cycle
from typing import Final

import nats.errors
import structlog
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import JetStreamContext
from nats.js.errors import NotFoundError

from whist_protocol.errors import Reason, WhistError
from whist_service.settings import Settings

log = structlog.get_logger()

NEWS_MAX_AGE_S: Final = 7 * 24 * 3600
NEWS_MAX_BYTES: Final = 256 * 1024 * 1024
_TIMEOUT_S: Final = 2
_MAX_PENDING_MESSAGES: Final = 10_000
_NEWS_AT_ONCE: Final = 200
_BACKLOG_WITHIN_S: Final = 0.5


class Bus:
    def __init__(self, settings: Settings, service: str) -> None:
        self._stream = f"{settings.nats_prefix.upper()}_GAMES"
        self._settings = settings
        urls = settings.required("nats_url").split(",")
        self._urls = cycle(random.sample(urls, len(urls)))
        self._password = settings.required("nats_password")
        self._service = service
        self._client = Client()
        self._listeners: dict[str, Callable[[Msg], Awaitable[None]]] = {}
        self._news_stream_checked = False
        self._trouble_reported = False

    @property
    def is_connected(self) -> bool:
        return self._client.is_connected

    def listen(self, topic: str, listener: Callable[[bytes], None]) -> None:
        """Hear what others publish. Call this while the service is being put together."""

        async def deliver(message: Msg) -> None:
            listener(message.data)

        self._listeners[topic] = deliver

    async def publish(self, topic: str, data: bytes) -> None:
        """Never waits for the server. What is lost, readers find when they next poll."""
        if self._client.is_connected:
            try:
                await self._client.publish(self._subject(topic), data)
            except nats.errors.Error as error:
                await self._report(error)

    async def publish_news(self, topic: str, data: bytes, unique_id: str) -> None:
        """Returns once JetStream has it. That drops repeats of an id that come close together."""
        async with self._jetstream() as jetstream:
            await jetstream.publish(self._subject(topic), data, headers={"Nats-Msg-Id": unique_id})

    async def consume_news(
        self, topic: str, handle: Callable[[list[bytes]], Awaitable[None]]
    ) -> None:
        """Runs until NATS fails. The consumer is durable, and shared by a service's replicas."""
        async with self._jetstream() as jetstream:
            news = await jetstream.pull_subscribe(self._subject(topic), self._service, self._stream)
            try:
                while True:
                    try:
                        messages = await news.fetch(1, timeout=5)
                    except TimeoutError:
                        await news.consumer_info()  # Quiet, or has NATS lost the consumer?
                        continue
                    # Asking for more than there are would wait for them.
                    if backlog := min(messages[0].metadata.num_pending, _NEWS_AT_ONCE):
                        with suppress(TimeoutError):  # Another replica has taken them.
                            messages += await news.fetch(backlog, timeout=_BACKLOG_WITHIN_S)
                    await handle([message.data for message in messages])
                    for message in messages:
                        await message.ack()
            finally:
                with suppress(nats.errors.Error):
                    await news.unsubscribe()

    @asynccontextmanager
    async def _jetstream(self) -> AsyncIterator[JetStreamContext]:
        """Waits for a connection, and makes the news stream again if NATS has lost it."""
        while not self._client.is_connected:  # noqa: ASYNC110 - the client has no event for this.
            await asyncio.sleep(0.05)
        try:
            jetstream = self._client.jetstream(timeout=_TIMEOUT_S)
            if not self._news_stream_checked:
                await self._make_news_stream(jetstream)
            yield jetstream
        except (nats.errors.Error, TimeoutError) as error:
            self._news_stream_checked = False
            raise WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, "NATS is not answering") from error

    async def keep_connected(self) -> None:
        """nats-py closes for good on most server errors, so each connection is a new client."""
        while True:
            self._client = client = Client()
            closed = asyncio.Event()
            try:
                await self._connect(client, closed)
                await closed.wait()
                await self._report(nats.errors.ConnectionClosedError())
            except (nats.errors.Error, OSError) as error:
                await self._report(error)
            finally:
                if client.is_connected:
                    with suppress(nats.errors.Error, OSError):
                        await asyncio.wait_for(client.close(), _TIMEOUT_S)
            await asyncio.sleep(0.5)

    async def _connect(self, client: Client, closed: asyncio.Event) -> None:
        async def on_closed() -> None:
            closed.set()

        await client.connect(
            next(self._urls),
            user=self._settings.nats_user,
            password=self._password,
            name=f"whist-{self._service}",
            no_echo=True,
            allow_reconnect=False,
            ping_interval=5,
            connect_timeout=_TIMEOUT_S,
            pending_size=0,
            error_cb=self._report,
            closed_cb=on_closed,
        )
        for topic, deliver in self._listeners.items():
            await client.subscribe(
                self._subject(topic), cb=deliver, pending_msgs_limit=_MAX_PENDING_MESSAGES
            )
        log.info("connected to NATS", service=self._service)
        self._news_stream_checked = self._trouble_reported = False

    def _subject(self, topic: str) -> str:
        return f"{self._settings.nats_prefix}.{topic}"

    async def _make_news_stream(self, jetstream: JetStreamContext) -> None:
        try:
            await jetstream.stream_info(self._stream)
        except NotFoundError:
            await jetstream.add_stream(
                name=self._stream,
                subjects=[self._subject("games.*")],
                max_age=NEWS_MAX_AGE_S,
                max_bytes=NEWS_MAX_BYTES,
                num_replicas=self._settings.nats_replicas,
            )
        self._news_stream_checked = True

    async def _report(self, error: Exception) -> None:
        if not self._trouble_reported:
            log.warning("trouble with NATS", service=self._service, cause=repr(error))
        self._trouble_reported = True
