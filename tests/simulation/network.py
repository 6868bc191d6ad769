"""Stand-ins for the ways from a replica to the event store and to the bus."""

import asyncio
from collections import defaultdict
from functools import partial

from tests.simulation.loop import OUTSIDE
from whist_protocol.errors import Reason, WhistError
from whist_service.postgres.database import TIMEOUT_S


def unavailable():
    return WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, "no answer")


class Wire:
    """One direction of a connection. As with TCP, a partition holds messages up, in order."""

    def __init__(self, random):
        self.extra_delay_s = 0
        self._random = random
        self._loop = asyncio.get_running_loop()
        self._cuts, self._held, self._last_at = 0, [], 0

    def send(self, deliver, *arguments):
        if self._cuts:
            self._held.append((deliver, *arguments))
            return
        at = self._loop.time() + self.extra_delay_s + self._random.uniform(0.0002, 0.003)
        self._last_at = max(at, self._last_at + 0.00001)
        self._loop.call_at(self._last_at, deliver, *arguments, context=OUTSIDE)

    def cut(self):
        self._cuts += 1

    def mend(self):
        self._cuts -= 1
        held, self._held = self._held, []
        for message in held:
            self.send(*message)


class Link:
    def __init__(self, random):
        self.out, self.back = Wire(random), Wire(random)


def settle(future, outcome):
    if not future.done():
        (future.set_exception if isinstance(outcome, Exception) else future.set_result)(outcome)


class RemoteStore:
    """Has every method of the store at the far end of its link."""

    def __init__(self, postgres, replica):
        self._postgres, self._replica, self._link = postgres, replica, replica.machine.to_postgres

    def __getattr__(self, method):
        return partial(self.call, getattr(self._postgres, method))

    async def call(self, method, *arguments, timeout_s=TIMEOUT_S):
        loop = asyncio.get_running_loop()
        answer = loop.create_future()
        # As they are now, since the caller may change them while they travel.
        arguments = [set(each) if isinstance(each, set) else each for each in arguments]
        mishaps = self._replica.machine.commit_mishaps
        is_commit = method.__name__ == "append" and any(each.events for each in arguments[0])

        def arrive(is_answered=True):
            outcome = self._postgres.run(method, arguments, self._replica.machine.name)
            if is_answered:
                self._link.back.send(settle, answer, outcome)

        if self._replica.is_dead:
            raise unavailable()
        if is_commit and mishaps:
            late_s, breaks = mishaps.pop(0)
            loop.call_later(late_s, arrive, False, context=OUTSIDE)
            if breaks:
                self._link.back.send(settle, answer, ConnectionResetError())
        else:
            self._link.out.send(arrive)
        try:
            async with asyncio.timeout(timeout_s):
                return await answer
        except OSError as error:
            raise unavailable() from error


class Bus:
    """While it is in disorder, it loses, repeats and delays messages."""

    def __init__(self, random):
        self.disorder = 0
        self.replicas = {}
        self.news = defaultdict(set)
        """The games that each topic has told of."""
        self._random = random

    def carry(self, topic, data):
        random, loop = self._random, asyncio.get_running_loop()
        for replica, listeners in self.replicas.items():
            for _ in range(random.choice((0, 0, 1, 2)) if self.disorder else 1):
                if topic in listeners and not replica.machine.cuts_from_the_bus:
                    delay_s = random.uniform(0, 4 if self.disorder else 0.003)
                    deliver = replica.process.run_soon, listeners[topic], data
                    loop.call_later(delay_s, *deliver, context=OUTSIDE)


class RemoteBus:
    def __init__(self, bus, replica):
        self._bus, self._replica = bus, replica

    def listen(self, topic, listener):
        if not self._replica.is_dead:
            self._bus.replicas.setdefault(self._replica, {})[topic] = listener

    async def publish(self, topic, data):
        if self._is_connected():
            self._bus.carry(topic, data)

    async def publish_news(self, topic, data, unique_id):
        if not self._is_connected():
            raise unavailable()
        self._bus.news[topic].add(unique_id.partition(".")[0])
        await asyncio.sleep(0.001)

    def _is_connected(self):
        return not (self._replica.is_dead or self._replica.machine.cuts_from_the_bus)
