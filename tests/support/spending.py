"""What callers are charged, and a way to have one overspend, with no flood and no timing."""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager

from tests.support.deployment import eventually
from whist_service.access.budgets import Budget, Budgets


class Spending:
    """Of every service and gateway in this process."""

    def __init__(self, monkeypatch):
        self._units, self._callers = Counter(), {}
        of, charge, refund = Budgets.of, Budget.charge, Budget.refund

        def noting_caller(budgets, caller):
            self._callers[budget := of(budgets, caller)] = caller
            return budget

        def noting(change, sign):
            def changed(budget, units):
                self._units[self._callers.get(budget)] += sign * units
                change(budget, units)

            return changed

        monkeypatch.setattr(Budgets, "of", noting_caller)
        monkeypatch.setattr(Budget, "charge", noting(charge, 1))
        monkeypatch.setattr(Budget, "refund", noting(refund, -1))

    async def on(self, work):
        """The units that each caller is charged meanwhile."""
        self._units.clear()
        await work
        return self._units.copy()

    @asynccontextmanager
    async def holding_up(self, caller, work):
        """Starts the work, which must join that caller's line. It stays there until the exit."""
        budgets = [budget for budget, each in self._callers.items() if each == caller]
        for budget in budgets:
            budget.charge(200)
            budget._waiting += 1
            await budget._front.acquire()

        async def is_in_line():
            return any(budget._waiting > 1 for budget in budgets) or task.done()

        task = asyncio.ensure_future(work)
        try:
            await eventually(is_in_line)
            yield task
            assert not task.done()
        finally:
            for budget in budgets:
                budget._waiting -= 1
                budget._front.release()
