"""Puts the table service together."""

from functools import partial

from whist.v1 import table_control_pb2, table_pb2
from whist_eventlog import SCHEMA
from whist_eventlog.reader import EventLog, StoredEvent
from whist_eventlog.records import Records
from whist_eventlog.schedule import Schedule
from whist_eventlog.writer import Writer
from whist_fairness.proofs import Signer
from whist_service.bus import LOG_NOTICES
from whist_service.host import Host
from whist_service.keys import private_key
from whist_service.streams import HEARTBEAT_S
from whist_service.tokens import SERVICES
from whist_table import follower, news, notices, presence, timekeeper
from whist_table.audience import CHECKS_PER_HEARTBEAT
from whist_table.control_api import ControlApi
from whist_table.games import Games
from whist_table.live_game import Replica
from whist_table.metrics import TableMetrics
from whist_table.table_api import TableApi


async def build(host: Host) -> None:
    key = private_key(host.settings, "seal_key")
    bus = host.bus("table")
    # Two pools, so that a commit never waits behind a crowd of readers.
    for_reading, for_writing = await host.database("table", SCHEMA), await host.database("table")
    log, records = EventLog(for_reading), Records(for_reading)
    await records.add_key(key.public_key())
    relay = host.repeat(
        "relay news", partial(news.relay_news, log, bus), news.POLL_EVERY_S, news.REST_S
    )

    unannounced = notices.Notices(bus)
    announcing = host.repeat("publish notices", unannounced.publish, 60, notices.REST_S)

    def announce(game_id: str, last: StoredEvent) -> None:
        unannounced.note(game_id, last)
        announcing.wake()
        if last.seal or last.event.sequence == 1:
            relay.wake()

    connected = presence.Presence(bus, host.clock)
    writer = Writer(for_writing, announce, host.settings.max_waiting_for_database, host.metrics)
    metrics = TableMetrics(host.metrics)
    replica = Replica(log, writer, Signer(key), connected, metrics, host.clock, host.settings)
    games = Games(replica)
    host.keep_running("write the log", replica.writer.run)
    host.keep_running("own the games' work", games.cancel_work_on_stop)
    host.repeat("send heartbeats", games.send_heartbeats, HEARTBEAT_S / CHECKS_PER_HEARTBEAT)
    host.repeat("drop idle games", games.drop_idle_games, every_s=5)

    keeper = timekeeper.Timekeeper(
        games, Schedule(for_writing), metrics, host.clock, host.settings.outage_after_ms
    )
    host.repeat("keep time", keeper.poll, timekeeper.POLL_EVERY_S)

    others = follower.Follower(games, log, await log.head())
    host.repeat("poll the log", others.poll, follower.POLL_EVERY_S)
    catching_up = host.repeat("follow notices", others.catch_up, every_s=60)
    bus.listen(LOG_NOTICES, lambda notice: catching_up.wake() if others.hear(notice) else None)

    async def share_presence() -> None:
        games.check_presence(await connected.share())

    host.repeat("share presence", share_presence, presence.SHARE_EVERY_S)
    bus.listen(presence.TOPIC, lambda notice: games.check_presence(connected.hear(notice)))

    host.expose(table_pb2.DESCRIPTOR, TableApi(games, Schedule(for_reading), metrics))
    host.expose(
        table_control_pb2.DESCRIPTOR,
        ControlApi(replica, games, Schedule(for_reading), records),
        audience=SERVICES,
    )
