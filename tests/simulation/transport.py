"""Stand-ins for gRPC, the edge and the web gateways."""

import asyncio
import zlib
from contextlib import suppress

from google.protobuf.message_factory import GetMessageClass

from tests.simulation.loop import now
from tests.simulation.network import settle, unavailable
from tests.simulation.servers import DRAINING
from whist.v1 import table_control_pb2, table_pb2
from whist_protocol.errors import WhistError
from whist_service.access.budgets import Budget, Budgets, callers_budget
from whist_service.access.tokens import PLAYERS, Caller
from whist_service.calls.router import as_whist_error
from whist_service.clock import PULSE_EVERY_MS

RPCS = {
    rpc.name: rpc
    for module in (table_pb2, table_control_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for rpc in service.methods
}
CHECK_EVERY_S, CHECK_AGAIN_S, CHECK_TIMEOUT_S = 0.2, 0.05, 0.45


class Call:
    """The client's end has `write`, `read` and `cut`. To its handler, it is the `Stream`."""

    def __init__(self, replica, name, caller_id, request, gateway=None):
        self.caller = Caller(caller_id, PLAYERS, 0)
        self.budget = Budget(Budgets(replica.machine.world.settings))
        self._replica, self._rpc, self._link = replica, RPCS[name], replica.machine.from_edge
        self._gateway = gateway
        self._requests, self._responses = asyncio.Queue(), asyncio.Queue()
        self._handling = self._ended_by = None
        self._is_cut = False
        replica.calls[self] = None
        self._link.out.send(self._begin)
        self.write(request)

    def write(self, request):
        self._link.out.send(self._requests.put_nowait, request)

    async def read(self):
        """None at the end of a stream."""
        response = await self._responses.get()
        if self._gateway:
            await self._gateway.is_running.wait()
        if isinstance(response, WhistError):
            raise response
        output = GetMessageClass(self._rpc.output_type)
        return None if response is None else output.FromString(response)

    def cut(self):
        """What was already on its way to the handler still gets there."""
        if not self._is_cut:
            self._is_cut = True
            self._responses.put_nowait(unavailable())
            del self._replica.calls[self]
            if self._gateway:
                self._gateway.calls.pop(self, None)
            self._link.out.send(self.end, unavailable())

    async def send(self, message):
        await self.send_encoded(message.SerializeToString())

    async def send_encoded(self, message):
        self._answer(message)

    def count_call(self):
        pass

    def end(self, error):
        if self._handling and not self._ended_by:
            self._ended_by = error
            self._handling.cancel()

    def _answer(self, response):
        if not self._is_cut:
            self._link.back.send(self._responses.put_nowait, response)

    def _begin(self):
        if self._replica.is_dead or not self._replica.handlers:
            self.cut()
        else:
            self._handling = self._replica.process.spawn(self._handle())

    async def _handle(self):
        handler, receive = self._replica.handlers[self._rpc.name], self._requests.get
        callers_budget.set(self.budget)
        try:
            request = receive if self._rpc.client_streaming else await receive()
            if self._rpc.server_streaming:
                self._answer(await handler(request, self))
            else:
                await self.send(await handler(request, self.caller))
        except asyncio.CancelledError:
            self._answer(self._ended_by)
        except Exception as error:
            self._answer(as_whist_error(error))


class Edge:
    """Checks on the replicas and picks among them as deploy/haproxy.cfg has HAProxy do."""

    def __init__(self, world):
        self.stops = 0
        self._world, self._up = world, {}
        for machine in world.machines:
            world.spawn(self._keep_checking(machine))

    def call(self, name, caller_id, request, game_id=None, gateway=None):
        """With no game's id, it goes to any replica."""
        up = [machine for machine in self._world.machines if machine in self._up]
        if self.stops or not up:
            raise unavailable()
        turn = zlib.crc32(game_id.encode()) if game_id else self._world.random.getrandbits(16)
        return Call(up[turn % len(up)].replica, name, caller_id, request, gateway)

    async def _keep_checking(self, machine):
        failures = 0
        while True:
            answer = not self.stops and await self._is_ready(machine)
            failures = 0 if answer else failures + 1
            if answer is True:
                self._up[machine] = None
            elif answer == DRAINING or failures >= 2:
                self._up.pop(machine, None)
            if failures == 2:
                machine.replica.hang_up()
            await asyncio.sleep(CHECK_AGAIN_S if failures == 1 else CHECK_EVERY_S)

    async def _is_ready(self, machine):
        answer, link = asyncio.get_running_loop().create_future(), machine.from_edge
        asked_at = now()

        def reply():
            if now() - asked_at < CHECK_TIMEOUT_S:
                link.back.send(settle, answer, machine.replica.answer_the_edge())

        # A check opens a connection of its own, which takes a round trip.
        link.back.send(link.out.send, lambda: machine.replica.process.run_soon(reply))
        with suppress(TimeoutError):
            async with asyncio.timeout(CHECK_TIMEOUT_S):
                return await answer


class Gateway:
    def __init__(self, world):
        self.is_running, self.calls = asyncio.Event(), {}
        self.is_running.set()
        self.id = world.new_id()
        """None while it is dead."""
        self._world = world
        world.spawn(self._pulse())

    async def call(self, *details):
        await self.is_running.wait()
        if self.id is None:
            raise unavailable()
        self.calls[call := self._world.edge.call(*details, gateway=self)] = None
        return call

    def crash(self):
        self.id = None
        for call in list(self.calls):
            call.cut()

    async def _pulse(self):
        while True:
            with suppress(WhistError, TimeoutError):
                request = table_control_pb2.PulseRequest(process_id=self.id)
                await ask(await self.call("Pulse", "web", request), PULSE_EVERY_MS / 1000)
            await asyncio.sleep(PULSE_EVERY_MS / 1000)


async def ask(call, timeout_s):
    """The answer to a unary call."""
    try:
        async with asyncio.timeout(timeout_s):
            return await call.read()
    finally:
        call.cut()
