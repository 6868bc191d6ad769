"""Puts the table service together. Here alone does a replica meet Postgres, NATS and threads."""

from collections.abc import Mapping
from functools import partial
from random import SystemRandom
from typing import Final

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from whist_eventlog import SCHEMA
from whist_eventlog.postgres import PostgresStore
from whist_eventlog.records import Records
from whist_eventlog.seal_tree import SealTree
from whist_fairness.practice import PRACTICE_KEY
from whist_fairness.proofs import Signer
from whist_service.access.keys import seal_key, seal_key_vouchers
from whist_service.process.host import Host
from whist_table.api import table_api
from whist_table.bots import Bots
from whist_table.control_api import control_api, pulse_api
from whist_table.practice.runner import PracticeRunner
from whist_table.replica.environment import Environment
from whist_table.replica.replica import NewRunner, build_replica
from whist_table.replica.runner import GameRunner

SIGNING_REST_S: Final = 0.25


async def build(host: Host) -> None:
    await _build(host, seal_key(host.settings), GameRunner, fixed_secrets={})


async def build_for_practice(host: Host, fixed_secrets: Mapping[str, bytes]) -> None:
    """It signs with the published key, whatever the settings say."""
    await _build(host, PRACTICE_KEY, partial(PracticeRunner, Bots()), fixed_secrets)


async def _build(
    host: Host, key: Ed25519PrivateKey, new_runner: NewRunner, fixed_secrets: Mapping[str, bytes]
) -> None:
    bus = host.bus("table")
    store = PostgresStore(await host.database("table", SCHEMA), await host.database("table"))
    await Records(store.reading).add_key(key.public_key(), seal_key_vouchers(host.settings))
    grow = partial(SealTree(store.reading).grow, signer := Signer(key))
    env = Environment(
        store=store,
        bus=bus,
        tasks=host.tasks,
        clock=host.clock,
        monotonic=host.monotonic,
        edge_heard_ms=lambda: host.readiness.edge_heard_ms,
        random=SystemRandom(),
        ask_bot=Bots().ask,
        signer=signer,
        settings=host.settings,
        fixed_secrets=fixed_secrets,
        after_seal=host.tasks.repeat("sign a checkpoint", grow, every_s=1, rest_s=SIGNING_REST_S),
    )
    replica = await build_replica(env, host.metrics, new_runner)
    host.expose(table_api(replica), control_api(replica), pulse_api(replica))
    host.at_the_end(replica.time.leave)
