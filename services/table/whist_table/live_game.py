"""One game on one replica: a cached state, its viewers, and one change at a time.

The cache may be behind, since any replica can serve any game. Postgres settles every race.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from whist.v1.events_pb2 import Event
from whist.v1.table_pb2 import PHASE_OVER, Answer, Update
from whist_eventlog.reader import EventLog, StoredEvent, game_not_found
from whist_eventlog.writer import Addition, Writer
from whist_fairness.proofs import Signer
from whist_protocol.errors import Reason, WhistError
from whist_protocol.secrecy import check_may_see
from whist_service.clock import Clock
from whist_service.streams import Stream
from whist_table.commands import Command
from whist_table.decisions import decide_command, decide_when_due, due_ms, earlier_answer
from whist_table.recording import next_events
from whist_table.state import GameState
from whist_table.updates import snapshot_for, update_for, updates_for
from whist_table.viewer import Viewer


@dataclass(frozen=True, slots=True)
class Replica:
    """What the games on a replica share."""

    log: EventLog
    writer: Writer
    signer: Signer
    clock: Clock


class LiveGame:
    def __init__(self, game_id: str, replica: Replica) -> None:
        self.id = game_id
        self.state: GameState | None = None
        self.viewers: set[Viewer] = set()
        self._replica = replica
        self._lock = asyncio.Lock()

    async def submit(self, player_id: str, command: Command, sender: Viewer | None) -> int:
        """Store the command and return its sequence number, or raise why not."""
        async with self._lock:
            state = self.state or await self._refresh()
            seat = _own_seat(state, player_id)
            while True:
                seen = state.sequence
                try:
                    earlier = earlier_answer(state, seat, command)
                    events = [] if earlier else decide_command(state, seat, command)
                except WhistError:
                    # A refusal is definite, so it may not rest on a stale cache.
                    if (await self._refresh()).sequence == seen:
                        raise
                    continue
                answer = Answer(request_id=command.request_id, sequence=earlier or seen + 1)
                if earlier:
                    if sender:
                        sender.tell(answer=answer)
                    return earlier
                if await self._commit(state, events, self._now_ms(state), sender, answer):
                    return seen + 1

    async def act_if_due(self) -> None:
        """Do what time has made due, or else put off the next look until something will be."""
        async with self._lock:
            state = self.state or await self._refresh()
            while state.phase != PHASE_OVER:
                now_ms = self._now_ms(state)
                events = decide_when_due(state, now_ms)
                if await self._commit(state, events, now_ms) and not events:
                    return

    async def snapshot(self, player_id: str) -> Update:
        async with self._lock:
            state = await self._refresh()
            return snapshot_for(state, _seat_to_watch_from(state, player_id))

    async def add_viewer(self, stream: Stream, after: int | None, to_play: bool) -> Viewer:
        """Its first update is the current view, or else every event after the one named."""
        async with self._lock:
            state = await self._refresh()
            seat = (_own_seat if to_play else _seat_to_watch_from)(state, stream.caller.id)
            if after is None:
                first = snapshot_for(state, seat)
            else:
                first = update_for(state, seat, await self._events_after(state, after))
            viewer = Viewer(stream, seat)
            viewer.tell(first)
            self.viewers.add(viewer)
            return viewer

    async def catch_up_to(self, sequence: int) -> None:
        async with self._lock:
            if self.state and self.state.sequence < sequence:
                await self._refresh()

    def send_heartbeat(self) -> None:
        if self.state and self.state.phase != PHASE_OVER:
            self._tell_viewers(self.state, [])

    def _now_ms(self, state: GameState) -> int:
        # Replicas' clocks differ a little, and a game's times must not run backwards.
        return max(self._replica.clock(), state.last.event.time.ToMilliseconds())

    async def _commit(
        self,
        state: GameState,
        events: list[Event],
        now_ms: int,
        sender: Viewer | None = None,
        answer: Answer | None = None,
    ) -> bool:
        """False if another replica got there first, in which case the state has caught up."""
        last = state.last
        stored = next_events(self.id, last, events, self._replica.signer, now_ms)
        addition = Addition(self.id, last.hash, stored, due_ms(state, events))
        if await self._replica.writer.append(addition):
            self._advance(state, stored, sender, answer)
            return True
        if (await self._refresh()).last is last:
            raise self._forget("the log no longer matches this replica's copy of the game")
        return False

    async def _refresh(self) -> GameState:
        stored = await self._replica.log.game(self.id, self.state.sequence if self.state else 0)
        if self.state is None:
            if not stored:
                raise game_not_found()
            self.state = GameState(stored.pop(0))
        self._advance(self.state, stored)
        return self.state

    async def _events_after(self, state: GameState, after: int) -> list[Event]:
        if after > state.sequence:
            message = f"the game has {state.sequence} events; join again without after_sequence"
            raise WhistError.of(Reason.SEQUENCE_AHEAD, message)
        if after == state.sequence:
            return []
        stored = await self._replica.log.game(self.id, after)
        return [each.event for each in stored[: state.sequence - after]]

    def _advance(
        self,
        state: GameState,
        stored: Sequence[StoredEvent],
        sender: Viewer | None = None,
        answer: Answer | None = None,
    ) -> None:
        if not stored:
            return
        try:
            for each in stored:
                state.apply(each)
            self._tell_viewers(state, [each.event for each in stored], sender, answer)
        except Exception:
            self._forget("the server lost its place in this game")
            raise

    def _tell_viewers(
        self,
        state: GameState,
        events: list[Event],
        sender: Viewer | None = None,
        answer: Answer | None = None,
    ) -> None:
        if self.viewers:
            updates = updates_for(state, {viewer.seat for viewer in self.viewers}, events)
            for viewer in self.viewers:
                viewer.tell(updates[viewer.seat], answer if viewer is sender else None)

    def _forget(self, why: str) -> WhistError:
        """Drop a state that cannot be trusted. Viewers come back, and it is read afresh."""
        error = WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, f"{why}; join again")
        for viewer in self.viewers:
            viewer.stream.end(error)
        self.viewers.clear()
        self.state = None
        return error


def _own_seat(state: GameState, player_id: str) -> int:
    if player_id not in state.seats:
        raise WhistError.of(Reason.NOT_SEATED, "you have no seat in this game")
    return state.seats[player_id]


def _seat_to_watch_from(state: GameState, player_id: str) -> int | None:
    check_may_see(state.opened.setup, player_id)
    return state.seats.get(player_id)
