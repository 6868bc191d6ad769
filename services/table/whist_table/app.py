"""Puts the table service together. Here alone does a replica meet Postgres, NATS and threads."""

from random import SystemRandom

from whist_eventlog import SCHEMA
from whist_eventlog.postgres import PostgresStore
from whist_eventlog.records import Records
from whist_fairness.proofs import Signer
from whist_service.access.keys import private_key
from whist_service.process.host import Host
from whist_table.api import table_api
from whist_table.bots import Bots
from whist_table.control_api import control_api, pulse_api
from whist_table.replica.environment import Environment
from whist_table.replica.replica import build_replica


async def build(host: Host) -> None:
    key, bus = private_key(host.settings, "seal_key"), host.bus("table")
    store = PostgresStore(await host.database("table", SCHEMA), await host.database("table"))
    await Records(store.reading).add_key(key.public_key())
    env = Environment(
        store=store,
        bus=bus,
        tasks=host.tasks,
        clock=host.clock,
        monotonic=host.monotonic,
        edge_heard_ms=lambda: host.readiness.edge_heard_ms,
        random=SystemRandom(),
        ask_bot=Bots().ask,
        signer=Signer(key),
        settings=host.settings,
    )
    replica = await build_replica(env, host.metrics)
    host.expose(table_api(replica), control_api(replica), pulse_api(replica))
    host.at_the_end(replica.time.leave)
