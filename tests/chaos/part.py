"""One server, as processes that can be signalled, stopped and started again."""

from contextlib import AsyncExitStack, suppress

import psutil


class Part:
    """One server. `run` gives a context that starts it, and yields its `Child`."""

    def __init__(self, run):
        self._run, self._running = run, AsyncExitStack()

    async def start(self):
        await self._running.aclose()
        self.child = await self._running.enter_async_context(self._run())

    async def stop(self):
        await self._running.aclose()

    def processes(self):
        with suppress(psutil.NoSuchProcess):
            if self.child.process.poll() is None:
                first = psutil.Process(self.child.process.pid)
                return [first, *first.children(recursive=True)]
        return []

    def signal(self, number, processes=None):
        for process in processes or self.processes():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
