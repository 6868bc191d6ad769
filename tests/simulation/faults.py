"""The faults. They come in storms, overlap at random, and each repairs itself after a while."""

import asyncio
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from math import inf

from tests.simulation.loop import now
from tests.simulation.servers import Replica
from whist_service.process.steady_clock import BELIEVE_A_JUMP_AFTER_MS

DAY_S = 86_400
BELIEVED_AFTER_S = BELIEVE_A_JUMP_AFTER_MS / 1000


@dataclass
class Spell:
    """A time in which a fault may have kept a player from the log."""

    start: float
    is_an_outage: bool
    """If it lasts. Otherwise it only slows things."""
    end: float = inf


class Faults:
    def __init__(self, world):
        self.spells, self.fired = [], []
        self.misled_at = self.forgotten_at = inf
        """From when no replica could know the true time, and when faults had no more effect."""
        self._clocks_change_until = 0
        self._world, self._random = world, world.random
        kinds = [getattr(self, name) for name in KINDS if world.gateway or "gateway" not in name]
        # Each round leaves some out, so that no common fault always hides a rare one.
        self._kinds = self._random.sample(kinds, self._random.randint(3, len(kinds)))

    async def fire(self, count):
        random = self._random
        while left := count - len(self.fired):
            async with asyncio.TaskGroup() as storm:
                for kind in random.choices(self._kinds, k=min(random.randint(1, 7), left)):
                    self.fired.append(kind.__name__)
                    storm.create_task(self._fire(kind, random.randrange(len(self._world.machines))))
                    await asyncio.sleep(random.expovariate(1))
            await asyncio.sleep(random.uniform(0, 8))

    def mislead(self, after_s):
        self.misled_at = min(self.misled_at, now() + after_s)

    async def until_forgotten(self):
        for machine in self._world.machines:
            machine.commit_mishaps.clear()
        await asyncio.sleep(max(self._clocks_change_until + BELIEVED_AFTER_S + 10 - now(), 10))
        self.forgotten_at = now()

    async def crash_replica(self, machine):
        replica = await self._between_two_steps(machine)
        replica.process.resume()
        async with self._spell():
            replica.crash()
            await self._a_while()
            await self._restart(machine)

    async def restart_replica(self, machine):
        async with self._spell():
            await machine.replica.process.spawn(machine.replica.stop_in_good_order())
            await self._restart(machine)

    async def pause_replica(self, machine, rate=1):
        replica = await self._between_two_steps(machine)
        async with self._spell():
            machine.tick_at(rate)
            await self._a_while()
            machine.tick_at(1)
            replica.process.resume()

    async def suspend_machine(self, machine):
        """A pause that the machine's monotonic clock misses."""
        self.mislead(after_s=0)
        await self.pause_replica(machine, rate=0)
        self._clocks_change_until = max(self._clocks_change_until, now())

    async def partition_postgres(self, machine):
        await self._cut(self._either_or_both(machine.to_postgres))

    async def partition_edge(self, machine):
        await self._cut(self._either_or_both(machine.from_edge))

    async def partition_bus(self, machine):
        await self._raise(machine, "cuts_from_the_bus", is_an_excuse=False)

    async def garble_notices(self, _):
        await self._raise(self._world.bus, "disorder", is_an_excuse=False)

    async def stop_postgres(self, _):
        await self._raise(self._world.postgres, "stops")

    async def slow_postgres(self, machine):
        delay_s = self._random.uniform(0.05, 3)
        await self._raise(machine.to_postgres.back, "extra_delay_s", delay_s, is_an_outage=False)

    async def lose_a_commits_answer(self, machine):
        await self._spoil_a_commit(machine, late_s=0.001)

    async def land_a_commit_late(self, machine):
        await self._spoil_a_commit(machine, late_s=self._random.uniform(0.01, 20))

    async def crash_edge(self, _):
        for machine in self._world.machines:
            machine.replica.hang_up()
        await self._raise(self._world.edge, "stops")

    async def pause_edge(self, _):
        links = [machine.from_edge for machine in self._world.machines]
        await self._cut([wire for link in links for wire in (link.out, link.back)])

    async def crash_gateway(self, _):
        async with self._spell():
            self._world.gateway.crash()
            await self._a_while()
            self._world.gateway.id = self._world.gateway.id or self._world.new_id()

    async def pause_gateway(self, _):
        async with self._spell():
            self._world.gateway.is_running.clear()
            await self._a_while()
            self._world.gateway.is_running.set()

    async def drift_a_clock(self, machine):
        machine.tick_at(self._random.uniform(0.995, 1.005))

    async def jump_a_clock(self, machine):
        machine.clock_error_ms += (error_ms := self._clock_error_ms())
        await self._a_while()
        machine.clock_error_ms -= error_ms

    async def jump_every_clock(self, _):
        """As on a single machine."""
        self._jump([self._world.postgres, *self._world.machines])

    async def jump_postgres_clock(self, _):
        self._jump([self._world.postgres])

    def _jump(self, everyone):
        """Sometimes it is put right late, and sometimes never."""
        error_ms, wait_s = self._clock_error_ms(), self._random.choice((1, 1, 10, 10, 100, None))

        def set_clocks(by_ms):
            for each in everyone:
                each.clock_error_ms += by_ms

        set_clocks(error_ms)
        self._clocks_change_until = max(self._clocks_change_until, now() + (wait_s or 0))
        if (wait_s or inf) > BELIEVED_AFTER_S:
            self.mislead(BELIEVED_AFTER_S)
        if wait_s:
            asyncio.get_running_loop().call_later(wait_s, set_clocks, -error_ms)

    async def _fire(self, kind, number):
        self._world.trace(f"FAULT {kind.__name__} on machine {number}")
        await kind(self._world.machines[number])
        self._world.trace(f"FAULT {kind.__name__} on machine {number} is over")

    def _clock_error_ms(self):
        return 1000 * self._random.choice((-1, 1)) * self._random.choice((1, 7, 3600, DAY_S))

    def _either_or_both(self, link):
        return self._random.choice(([link.out], [link.back], [link.out, link.back]))

    async def _a_while(self):
        await asyncio.sleep(self._random.uniform(0, self._random.choice((2, 6, 12, 12))))

    @asynccontextmanager
    async def _spell(self, is_an_outage=True):
        self.spells.append(spell := Spell(now(), is_an_outage))
        yield
        spell.end = now()

    async def _cut(self, wires):
        async with self._spell():
            for wire in wires:
                wire.cut()
            await self._a_while()
            for wire in wires:
                wire.mend()

    async def _raise(self, part, trouble, by=1, is_an_outage=True, is_an_excuse=True):
        """Trouble on the bus is no excuse for a lost turn, since replicas also poll the log."""
        async with self._spell(is_an_outage) if is_an_excuse else nullcontext():
            setattr(part, trouble, getattr(part, trouble) + by)
            await self._a_while()
            setattr(part, trouble, getattr(part, trouble) - by)

    async def _spoil_a_commit(self, machine, late_s):
        """Its connection breaks, or else goes silent."""
        machine.commit_mishaps.append((late_s, self._random.random() < 0.5))

    async def _between_two_steps(self, machine):
        """Pauses the replica soon, in the thick of its work."""
        replica, has_stopped = machine.replica, asyncio.Event()

        def stop():
            if not (has_stopped.is_set() or replica.is_dead):
                replica.process.pause()
            has_stopped.set()

        replica.process.after_steps(self._random.randint(1, 100), stop)
        asyncio.get_running_loop().call_later(2, stop)
        await has_stopped.wait()
        return replica

    async def _restart(self, machine):
        if machine.replica.is_dead:
            machine.replica = Replica(machine)


_NO_FAULTS = ("_", "fire", "mislead", "until_forgotten")
KINDS = [name for name in vars(Faults) if not name.startswith(_NO_FAULTS)]
