"""Postgres's stand-in, and machines that each run a real replica of the table."""

import asyncio
from contextlib import suppress
from random import Random

from prometheus_client import CollectorRegistry

from tests.simulation.loop import Process, now
from tests.simulation.network import Link, RemoteBus, RemoteStore
from tests.support.forgery import KEY, START_MS
from tests.support.memory_store import MemoryStore
from whist.v1.events_pb2 import Actor
from whist_bots import STRATEGIES
from whist_fairness.proofs import Signer
from whist_protocol.errors import WhistError
from whist_service.process.readiness import DOWN_AFTER_S, PROBE_EVERY_S, PROBE_TIMEOUT_S
from whist_service.process.steady_clock import SteadyClock
from whist_service.process.tasks import BackgroundTasks
from whist_table.api import table_api
from whist_table.control_api import control_api, pulse_api
from whist_table.replica.environment import Environment
from whist_table.replica.replica import build_replica

DRAINING = "draining"


def true_ms():
    return START_MS + int(now() * 1000)


class Postgres(MemoryStore):
    def __init__(self, trace):
        super().__init__()
        self._trace = trace
        self.clock_error_ms = self.stops = 0
        self.landed_at = {}
        """The true time at which each event was stored, by game and sequence."""

    async def clock(self):
        return true_ms() + self.clock_error_ms

    def run(self, method, arguments, writer):
        """No method waits, so each is done in one step, as a transaction would be."""
        if self.stops:
            return ConnectionRefusedError()
        stored = len(self.log)
        try:
            method(*arguments).send(None)
        except StopIteration as done:
            for game_id, sequence in self.log[stored:]:
                self.landed_at[game_id, sequence] = now()
                event, _, chained, _ = self.records[game_id][sequence - 1]
                kind, actor = event.WhichOneof("kind"), Actor.Name(event.actor)
                seat = getattr(getattr(event, kind), "seat", "-")
                self._trace(
                    game_id, sequence, kind, actor, f"seat {seat}", writer, chained.hex()[:8]
                )
            return done.value
        except WhistError as error:
            return error


class Machine:
    """Outlives the replicas that run on it, and so do its faults."""

    def __init__(self, world, number):
        self.world, self.name = world, f"machine {number}"
        self.to_postgres, self.from_edge = Link(world.random), Link(world.random)
        self.cuts_from_the_bus = self.clock_error_ms = 0
        self.commit_mishaps = []
        """For each of the next commits: how late it lands, and whether its connection breaks."""
        self._monotonic = (0, world.random.uniform(0, 10**6), 1)
        self.dead_replicas = []
        """Kept, or their tasks would unwind whenever Python chose to collect them."""
        self.replica = Replica(self)

    def clock(self):
        return true_ms() + self.clock_error_ms

    def monotonic(self):
        since_s, then_s, rate = self._monotonic
        return int(1000 * (then_s + (now() - since_s) * rate))

    def tick_at(self, rate):
        since_s, then_s, old_rate = self._monotonic
        self._monotonic = (now(), then_s + (now() - since_s) * old_rate, rate)


class Replica:
    """One life of a table's process. It does for the table what `Host` does."""

    def __init__(self, machine):
        self.machine, self.process = machine, Process()
        self.is_dead = self.is_draining = False
        self.handlers, self.calls = {}, {}
        self._random = Random(machine.world.random.getrandbits(64))
        self._store, self._tasks = RemoteStore(machine.world.postgres, self), BackgroundTasks()
        self._clock = SteadyClock(machine.monotonic, machine.clock, CollectorRegistry())
        self._edge_heard_ms = self.table = None
        self._starting = self.process.spawn(self._start())

    def answer_the_edge(self):
        """Whether it is ready, or else that it drains."""
        if not self.handlers or self.is_dead:
            return False
        self._edge_heard_ms = self.machine.monotonic()
        if self.is_draining:
            return DRAINING
        return now() - self._reached_postgres_at < DOWN_AFTER_S

    def crash(self):
        """Nothing that it does from here on reaches anyone, so its tasks can unwind."""
        if not self.is_dead:
            self.is_dead = True
            self.machine.dead_replicas.append(self)
            self.machine.world.bus.replicas.pop(self, None)
            self.hang_up()
            self._starting.cancel()
            self.process.resume()
            self.process.spawn(self._tasks.stop())

    async def stop_in_good_order(self):
        self.is_draining = True
        await asyncio.sleep(1.5)
        self.hang_up()
        if self.table:
            with suppress(WhistError, TimeoutError):
                async with asyncio.timeout(PROBE_TIMEOUT_S):
                    await self._tasks.stop()
                    await self.table.time.leave()
        self.crash()

    def hang_up(self):
        for call in list(self.calls):
            call.cut()

    async def _start(self):
        while not self.table:
            with suppress(WhistError):
                await self._probe()
                if abs(self._clock() - true_ms()) > 1000:
                    self.machine.world.faults.mislead(after_s=0)
                self.table = await build_replica(self._environment(), CollectorRegistry())
                break
            await asyncio.sleep(1)
        for api in (table_api, control_api, pulse_api):
            routes = api(self.table).routes
            self.handlers |= {rpc.name: route.handler for rpc, route in routes.items()}
        self._tasks.repeat("probe", self._probe, PROBE_EVERY_S)
        self._tasks.start()

    def _environment(self):
        world = self.machine.world
        return Environment(
            store=self._store,
            bus=RemoteBus(world.bus, self),
            tasks=self._tasks,
            clock=self._clock,
            monotonic=self.machine.monotonic,
            edge_heard_ms=lambda: self._edge_heard_ms,
            random=self._random,
            ask_bot=self._ask_bot,
            signer=Signer(KEY),
            settings=world.settings,
        )

    async def _probe(self):
        asked_ms, postgres = self.machine.monotonic(), self.machine.world.postgres
        postgres_ms = await self._store.call(postgres.clock, timeout_s=PROBE_TIMEOUT_S)
        self._clock.follow(postgres_ms, asked_ms)
        self._reached_postgres_at = now()

    async def _ask_bot(self, bot, view):
        await asyncio.sleep(self._random.choice(self.machine.world.thinking_times_s))
        return STRATEGIES[bot](view, self._random)
