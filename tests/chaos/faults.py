"""The faults. Each does its damage, waits a while, and then repairs as a supervisor would."""

import asyncio
import shutil
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple

import psutil

from tests.chaos.players import REQUEST_ID_MARK
from tests.support.deployment import eventually
from tests.support.proxy import Proxy

LOST_REPLICA_TARGET_S = 2
SILENCE_TARGET_S = 10
LONGEST_HOLD_S = 12
"""Past every target, so that a repair cannot hide a miss."""


class Kind(NamedTuple):
    fire: Callable
    """Takes which of two replicas to hit. A promotion returns its time."""
    needs: frozenset[str] = frozenset()
    """Two faults that need the same thing cannot be fired together."""
    target_s: int | None = None


def kinds_of_fault(cluster, players, random):
    faults = _Faults(cluster, players, random)

    def kind(fire, *arguments, needs="", target_s=None):
        return Kind(partial(fire, *arguments), frozenset(needs.split()), target_s)

    kinds = {}
    for verb, fire in {"kill": faults.kill, "freeze": faults.freeze}.items():
        for service in cluster.replicas:
            kinds[f"{verb}-{service}"] = kind(fire, service, target_s=LOST_REPLICA_TARGET_S)
        for name in ("edge", "postgres", "nats"):
            kinds[f"{verb}-{name}"] = kind(fire, name, needs=name)
    silence = partial(kind, target_s=SILENCE_TARGET_S)
    kinds |= {
        "wipe-nats": kind(faults.wipe_nats, needs="nats"),
        "cut-commit": kind(faults.cut_commit),
        "split-games": kind(faults.split_games, needs="edge"),
        "rolling-restart": kind(faults.rolling_restart),
        "slow-postgres": kind(faults.slow_postgres),
        "silence-open-queries": silence(
            faults.silence_postgres, Proxy.freeze_open_connections, needs="postgres"
        ),
        "silence-table-postgres": silence(faults.silence_postgres, Proxy.freeze, needs="postgres"),
        "silence-edge-table": silence(faults.silence_edge),
        "silence-service-nats": silence(faults.silence_nats),
        "promote-after-kill": silence(faults.promote, faults.primary_killed, needs="postgres"),
        "promote-after-freeze": silence(faults.promote, faults.primary_frozen, needs="postgres"),
        "promote-after-silence": silence(faults.promote, faults.primary_silent, needs="postgres"),
    }
    if shutil.which("prlimit"):  # Linux only.
        kinds["fill-disk"] = kind(faults.fill_disk, needs="postgres")
    return kinds


class _Faults:
    def __init__(self, cluster, players, random):
        self._cluster, self._players, self._random = cluster, players, random

    async def kill(self, name, side):
        part = self._cluster.part(name, side)
        part.signal(signal.SIGKILL)
        await self._wait(0.2, 2)
        if name in self._cluster.replicas:
            await self._until_play_goes_on()
        await part.start()

    async def freeze(self, name, side):
        """Some end before the edge notices, and some outlast Postgres's patience with a lock."""
        async with _frozen(self._cluster.part(name, side)):
            await self._wait(0.5, 7)

    async def wipe_nats(self, _side):
        self._cluster.nats.signal(signal.SIGKILL)
        await self._cluster.nats.stop()
        self._cluster.wipe_nats_store()
        await self._wait(0.2, 2)
        await self._cluster.nats.start()

    async def cut_commit(self, _side):
        tables = self._cluster.replicas["table"]
        relays = [relay for table in tables for relay in table.to_postgres.values()]
        cuts = sum(relay.cuts for relay in relays)

        async def was_cut():
            return sum(relay.cuts for relay in relays) > cuts

        for relay in relays:
            relay.lose_the_reply_to(REQUEST_ID_MARK.encode())
        await eventually(was_cut)
        for relay in relays:
            relay.lose_the_reply_to(None)

    async def split_games(self, _side):
        """The first seats come back to one replica, while the others stay on theirs."""
        for table in self._cluster.replicas["table"]:
            await self._cluster.tell_edge(f"set server table/{table.name} state drain")
            self._players.send_first_seats_out_and_back()
            await self._wait(0.5, 1)
            await self._cluster.tell_edge(f"set server table/{table.name} state ready")

    async def rolling_restart(self, _side):
        async def restart(replica):
            process = replica.child.process
            process.terminate()
            assert await asyncio.to_thread(process.wait, 30) == 0, f"{replica.name} ended badly"
            await replica.start()

        for one_of_each in zip(*self._cluster.replicas.values(), strict=True):
            await asyncio.gather(*map(restart, one_of_each))
            await self._cluster.whole()

    async def slow_postgres(self, _side):
        """At its worst, a round trip takes longer than a replica's probe will wait."""
        relays = [r for each in self._cluster.every_replica() for r in each.to_postgres.values()]
        delay_s = self._random.choice([0.05, 0.2, 0.5, 1])
        for relay in relays:
            relay.delay_s = delay_s
        await self._wait(3, 6)
        for relay in relays:
            relay.delay_s = 0

    async def silence_postgres(self, silence, side):
        await self._partition(self._cluster.part("table", side).to_postgres.values(), silence)

    async def silence_edge(self, side):
        await self._partition(self._cluster.part("table", side).from_edge)

    async def silence_nats(self, side):
        service = self._random.choice(["lobby", "table", "ledger"])
        await self._partition([self._cluster.part(service, side).to_nats])

    async def promote(self, lose_the_primary, _side):
        postgres = self._cluster.postgres
        async with lose_the_primary(old := postgres.primary):
            await self._wait(0.2, 4)  # Some come before the replicas say that they are not ready.
            promoted_at = time.monotonic()
            await postgres.promote()
            await self._until_play_goes_on()
            old.signal(signal.SIGKILL)  # It must never be heard from again.
        await postgres.replace_standby()
        return promoted_at

    @asynccontextmanager
    async def primary_killed(self, primary):
        primary.signal(signal.SIGKILL)
        yield

    def primary_frozen(self, primary):
        return _frozen(primary)

    def primary_silent(self, primary):
        replicas = filter(lambda each: each.to_postgres, self._cluster.every_replica())
        return _silent([each.to_postgres[primary] for each in replicas], Proxy.freeze)

    async def fill_disk(self, _side):
        """With a file size limit of nothing, each of Postgres's writes fails."""
        postgres = self._cluster.postgres.primary
        for process in postgres.processes():
            with suppress(psutil.NoSuchProcess):
                # As Postgres's own user, since root in a container may not set another's limits.
                subprocess.run(
                    ["prlimit", f"--pid={process.pid}", "--fsize=0:"],
                    user=process.uids().real,
                    group=process.gids().real,
                    capture_output=True,
                    check=False,
                )

        async def a_write_has_failed():
            return not postgres.processes()  # It cannot go on without its write-ahead log.

        await eventually(a_write_has_failed)
        await self._wait(0.2, 2)
        await postgres.start()

    async def _partition(self, relays, silence=Proxy.freeze):
        async with _silent(relays, silence):
            await self._wait(2, 4)
            await self._until_play_goes_on()

    async def _until_play_goes_on(self):
        """So that what ends the pause is the server's own recovery, and not the repair."""
        if not self._cluster.sabotage:  # With which, it may never.
            with suppress(TimeoutError):
                await self._players.until_all_have_moved(LONGEST_HOLD_S)

    async def _wait(self, least_s, most_s):
        await asyncio.sleep(self._random.uniform(least_s, most_s))


@asynccontextmanager
async def _frozen(part):
    part.signal(signal.SIGSTOP, frozen := part.processes())
    try:
        yield
    finally:
        part.signal(signal.SIGCONT, frozen)


@asynccontextmanager
async def _silent(relays, silence):
    for relay in relays:
        silence(relay)
    try:
        yield
    finally:
        for relay in relays:
            relay.come_back()
