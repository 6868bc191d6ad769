"""Puts the ledger service together."""

import whist_eventlog
from whist.v1 import ledger_pb2
from whist.v1.news_pb2 import LogNotice
from whist_eventlog.reader import EventLog
from whist_ledger import SCHEMA
from whist_ledger.ledger_api import LedgerApi
from whist_ledger.names import Names
from whist_ledger.projector import POLL_EVERY_S, Projector
from whist_service.bus import LOG_NOTICES
from whist_service.host import Host


async def build(host: Host) -> None:
    names = Names(host.channel_to("lobby"))
    bus = host.bus("ledger")
    database = await host.database("ledger", whist_eventlog.SCHEMA, SCHEMA)
    log = EventLog(database)
    projector = Projector(database, log)
    projecting = host.repeat("project the log", projector.catch_up, POLL_EVERY_S)

    def hear(notice: bytes) -> None:
        if any(game.ended for game in LogNotice.FromString(notice).games):
            projecting.wake()

    bus.listen(LOG_NOTICES, hear)
    api = LedgerApi(database, log, projector, names)
    host.expose(ledger_pb2.DESCRIPTOR, api)
