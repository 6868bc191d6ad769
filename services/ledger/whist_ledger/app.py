"""Puts the ledger service together."""

from typing import Final

import whist_eventlog
from whist.v1 import audit_pb2, ledger_control_pb2, ledger_pb2
from whist.v1.news_pb2 import LogNotice
from whist_eventlog.reader import EventLog
from whist_eventlog.records import Records
from whist_ledger import SCHEMA
from whist_ledger.audit_api import AuditApi
from whist_ledger.control_api import ControlApi
from whist_ledger.generations import Generations
from whist_ledger.lag import MEASURE_EVERY_S, Lag
from whist_ledger.ledger_api import LedgerApi
from whist_ledger.names import Names
from whist_ledger.projector import POLL_EVERY_S, REST_S, Projector
from whist_service.bus import LOG_NOTICES
from whist_service.host import Host
from whist_service.rate_limit import RateLimit
from whist_service.tokens import SERVICES

KEY_LISTINGS_PER_ADDRESS_PER_S: Final = 200


async def build(host: Host) -> None:
    names = Names(host.channel_to("lobby"))
    bus = host.bus("ledger")
    database = await host.database("ledger", whist_eventlog.SCHEMA, SCHEMA)
    log, records, generations = EventLog(database), Records(database), Generations(database)
    projector = Projector(database, records, generations)
    projecting = host.repeat("project the log", projector.catch_up, POLL_EVERY_S, REST_S)
    rebuilding = host.repeat("rebuild", projector.rebuild_if_asked, every_s=1)
    host.repeat("drop retired tables", generations.drop_retired, every_s=30)
    lag = Lag(database, generations, host.clock, host.metrics)
    host.repeat("measure the lag", lag.measure, MEASURE_EVERY_S)

    def hear(notice: bytes) -> None:
        if any(game.ended for game in LogNotice.FromString(notice).games):
            projecting.wake()

    bus.listen(LOG_NOTICES, hear)
    key_listings = RateLimit("key listings", KEY_LISTINGS_PER_ADDRESS_PER_S, host.clock)
    api = LedgerApi(log, records, projector, names, key_listings)
    host.expose(ledger_pb2.DESCRIPTOR, api, open_to_all=["ListKeys"])
    host.expose(audit_pb2.DESCRIPTOR, AuditApi(log, records, generations, projector))
    control = ControlApi(database, generations, rebuilding)
    host.expose(ledger_control_pb2.DESCRIPTOR, control, audience=SERVICES)
