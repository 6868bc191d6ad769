"""An event loop in virtual time, on which a process can be stopped between any two of its steps."""

import asyncio
from contextvars import Context, ContextVar, copy_context
from selectors import SelectSelector

import looptime

_RUNNING = ContextVar("process", default=None)
OUTSIDE = Context()
"""For what goes on whatever becomes of the process that set it off, as a packet does."""


class Process:
    """Owns the tasks and timers that are started through `spawn`, and those that they start."""

    def __init__(self):
        self.held = None
        """While it is paused, the steps that it would have taken."""
        self._context = Context()
        self._context.run(_RUNNING.set, self)
        self._interruptions = []

    def spawn(self, work):
        return asyncio.create_task(work, context=self._context.copy())

    def run_soon(self, callback, *arguments):
        asyncio.get_running_loop().call_soon(callback, *arguments, context=self._context.copy())

    def after_steps(self, count, interrupt):
        self._interruptions.append([count, interrupt])

    def pause(self):
        self.held = self.held or []

    def resume(self):
        held, self.held = self.held or [], None
        for step, context in held:
            asyncio.BaseEventLoop.call_soon(asyncio.get_running_loop(), step, context=context)

    def count_a_step(self):
        if waiting := self._interruptions:
            waiting[0][0] -= 1
            if waiting[0][0] <= 0:
                OUTSIDE.copy().run(waiting.pop(0)[1])


class _NoSockets(SelectSelector):
    def select(self, timeout=None):
        return []


class Loop(looptime.LoopTimeEventLoop, asyncio.SelectorEventLoop):
    def __init__(self):
        super().__init__(_NoSockets(), noop_cycles=0)

    def call_soon(self, callback, *arguments, context=None):
        return _gated(super().call_soon, (), callback, arguments, context)

    def call_at(self, when, callback, *arguments, context=None):
        return _gated(super().call_at, (when,), callback, arguments, context)


def _gated(schedule, when, callback, arguments, context):
    process = _RUNNING.get() if context is None else context.get(_RUNNING)
    if process is None:
        return schedule(*when, callback, *arguments, context=context)

    context = copy_context() if context is None else context

    def step():
        if process.held is not None:
            process.held.append((step, context))
        elif not handle.cancelled():
            callback(*arguments)
            process.count_a_step()

    handle = schedule(*when, step, context=context)
    return handle


def run_in_virtual_time(work):
    with asyncio.Runner(loop_factory=Loop) as runner:
        return runner.run(work)


def now():
    """True seconds since the round began."""
    return asyncio.get_running_loop().time()
