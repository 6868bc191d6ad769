"""The faults. Each does its damage, waits a while, and then repairs as a supervisor would."""

import asyncio
import shutil
import signal
import subprocess
from contextlib import suppress
from functools import partial
from itertools import islice

import psutil

from tests.chaos.players import REQUEST_ID_MARK
from tests.support.deployment import eventually


class Faults:
    def __init__(self, cluster, players, random):
        self._cluster, self._players, self._random = cluster, players, random
        parts = {**cluster.replicas, "edge": [cluster.edge], "postgres": [cluster.postgres]}
        parts["nats"] = [cluster.nats]
        self.by_name = {
            **{f"kill-{name}": partial(self._kill, each) for name, each in parts.items()},
            **{f"freeze-{name}": partial(self._freeze, each) for name, each in parts.items()},
            "wipe-nats": self._wipe_nats,
            "cut-commit": self._cut_commit,
            "split-games": self._split_games,
            "rolling-restart": self._rolling_restart,
        }
        if shutil.which("prlimit"):  # Linux only.
            self.by_name["fill-disk"] = self._fill_disk

    def plan(self, count, kinds):
        """Dealt like cards, so that every kind comes up before any comes twice."""

        def deal():
            while True:
                yield from self._random.sample(kinds, len(kinds))

        return list(islice(deal(), count))

    async def _wait(self, least_s, most_s):
        await asyncio.sleep(self._random.uniform(least_s, most_s))

    async def _kill(self, candidates):
        part = self._random.choice(candidates)
        part.signal(signal.SIGKILL)
        await self._wait(0.2, 2)
        await part.start()

    async def _freeze(self, candidates):
        """Some end before the edge notices, and some outlast Postgres's patience with a lock."""
        part = self._random.choice(candidates)
        part.signal(signal.SIGSTOP, frozen := part.processes())
        try:
            await self._wait(0.5, 7)
        finally:
            part.signal(signal.SIGCONT, frozen)

    async def _wipe_nats(self):
        self._cluster.nats.signal(signal.SIGKILL)
        await self._cluster.nats.stop()
        self._cluster.wipe_nats_store()
        await self._wait(0.2, 2)
        await self._cluster.nats.start()

    async def _cut_commit(self):
        relay = self._cluster.relay
        cuts = relay.cuts
        relay.lose_the_reply_to(REQUEST_ID_MARK.encode())

        async def was_cut():
            return relay.cuts > cuts

        await eventually(was_cut)

    async def _split_games(self):
        """The first seats come back to one replica, while the others stay on theirs."""
        for table in self._cluster.replicas["table"]:
            await self._cluster.tell_edge(f"set server table/{table.name} state drain")
            self._players.send_first_seats_out_and_back()
            await self._wait(0.5, 1)
            await self._cluster.tell_edge(f"set server table/{table.name} state ready")

    async def _rolling_restart(self):
        async def restart(replica):
            process = replica.child.process
            process.terminate()
            assert await asyncio.to_thread(process.wait, 30) == 0, f"{replica.name} ended badly"
            await replica.start()

        for one_of_each in zip(*self._cluster.replicas.values(), strict=True):
            await asyncio.gather(*map(restart, one_of_each))
            await self._cluster.whole()

    async def _fill_disk(self):
        """With a file size limit of nothing, each of Postgres's writes fails."""
        postgres = self._cluster.postgres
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
