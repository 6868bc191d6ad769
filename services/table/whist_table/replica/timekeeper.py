"""Keeps the time in games, which all replicas share through the heartbeat, and never runs back.

It is the time of day, unless that was set back. Games then run on ahead of it, and lose 1% of their
speed until the two agree.
"""

from collections.abc import Collection
from typing import Final

import structlog

from whist_eventlog.store import Addition, Heartbeat
from whist_protocol.events import milliseconds
from whist_service.calls.paging import Page
from whist_service.clock import PULSE_EVERY_MS
from whist_table.game.deadlines import InService
from whist_table.replica.environment import Environment
from whist_table.replica.outages import REPLACED_AFTER_MS, after_beat
from whist_table.replica.stalls import Stalls

log = structlog.get_logger()
CATCH_UP_ONE_PART_IN: Final = 100


class Timekeeper:
    def __init__(self, env: Environment, replica_id: str) -> None:
        self.stalls = Stalls(env.monotonic)
        self._env = env
        self._id = replica_id
        self._silence_ms = env.settings.outage_after_ms
        self._offset_ms = self._followed_ms = 0
        self._latest = Heartbeat()
        self._heard: dict[str, int] = {}
        self._left: set[str] = set()

    def now(self) -> int:
        return self._env.monotonic() + self._offset_ms

    def lead_s(self) -> float:
        return self._latest.lead_ms / 1000

    def hear(self, service: str, process_id: str, is_leaving: bool) -> None:
        """A pulse is good until the next is due."""
        self._heard[name := f"{service}/{process_id}"] = self.now() + PULSE_EVERY_MS
        if is_leaving:
            self._left.add(name)

    async def start(self) -> None:
        """Takes up the time where the other replicas have it, or where the last one left it."""
        store = self._env.store
        while True:
            before = await store.heartbeat()
            wall_ms = self._env.clock()
            now_ms, last_ms = wall_ms + before.lead_ms, before.at_ms or 0
            if now_ms < last_ms - PULSE_EVERY_MS:  # It was set back, so a gap cannot be measured.
                now_ms = last_ms + min(self._silence_ms, REPLACED_AFTER_MS) + 1
            is_alone = now_ms - last_ms > self._silence_ms
            if now_ms > wall_ms and is_alone and not (await store.openings(Page("live", 1)))[0]:
                before, now_ms = Heartbeat(before.number), wall_ms  # No game needs the lead.
            self._followed_ms = self._env.monotonic()
            self._offset_ms = now_ms - self._followed_ms
            if await self._beat_after(before):
                return

    async def vouch(self) -> InService:
        """Beats first, if a beat is due."""
        while abs((now_ms := self.now()) - (self._latest.at_ms or 0)) >= PULSE_EVERY_MS:
            if await self._beat_after(await self._env.store.heartbeat()):
                now_ms = self._latest.at_ms or 0
                break
        # A part whose pulse is late may be at the start of an outage.
        in_doubt = [
            at_ms + PULSE_EVERY_MS
            for at_ms in self._latest.pulses.values()
            if now_ms - at_ms <= min(self._silence_ms, REPLACED_AFTER_MS) + PULSE_EVERY_MS
        ]
        return InService(min([now_ms, *in_doubt]), self._latest.outage, self._latest.down_since_ms)

    async def leave(self) -> None:
        self._left.update(self._own_pulses())
        while not await self._beat_after(await self._env.store.heartbeat()):
            pass

    async def append(self, batch: Collection[Addition]) -> set[str]:
        """A commit that lands long after it was decided would begin a turn that is already late."""
        times = (milliseconds(each.events[0].event.time) for each in batch if each.events)
        by_ms = min(times, default=self.now()) + max(self._silence_ms, REPLACED_AFTER_MS)
        with self.stalls.watch("write"):
            return await self._env.store.append(batch, by_ms)

    async def _beat_after(self, before: Heartbeat) -> bool:
        """False if another replica beat first."""
        now_ms = self._follow(before)
        heard, left = self._heard | self._own_pulses(), {*self._left}
        after = after_beat(before, now_ms, heard, left, self._silence_ms)
        after = after._replace(lead_ms=max(now_ms - self._env.clock(), 0))
        if not await self._env.store.beat(after):
            return False
        if after.outage and after.outage != before.outage:
            log.warning("an outage is over", seconds=(now_ms - after.outage.start_ms) / 1000)
        self._latest, self._left = after, self._left - left
        self._heard = {name: at for name, at in self._heard.items() if at != heard.get(name)}
        return True

    def _follow(self, before: Heartbeat) -> int:
        monotonic_ms = self._env.monotonic()
        slowed_ms = (monotonic_ms - self._followed_ms) // CATCH_UP_ONE_PART_IN
        own_ms = monotonic_ms + self._offset_ms - slowed_ms
        now_ms = max(own_ms, self._env.clock(), before.at_ms or 0)
        self._offset_ms, self._followed_ms = now_ms - monotonic_ms, monotonic_ms
        return now_ms

    def _own_pulses(self) -> dict[str, int]:
        # The edge sends players to a replica that is stalled, so it must never seem long gone.
        stalled_ms = min(self.stalls.longest_ms(), self._silence_ms + PULSE_EVERY_MS)
        pulses = {f"table/{self._id}": self.now() - stalled_ms}
        if (heard_ms := self._env.edge_heard_ms()) is not None:
            pulses[f"edge/{self._id}"] = heard_ms + self._offset_ms + PULSE_EVERY_MS
        return pulses
