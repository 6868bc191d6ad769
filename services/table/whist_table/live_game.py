"""One game on one replica: a cached state, its audience, and one change at a time.

The cache may be behind, since any replica can serve any game. Postgres settles every race.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

import structlog

from whist.v1.events_pb2 import Event, Ruling
from whist.v1.table_pb2 import PHASE_OVER, Answer, Update
from whist_eventlog.reader import EventLog, StoredEvent, game_not_found
from whist_eventlog.writer import Addition, Writer
from whist_fairness.proofs import Signer
from whist_protocol.errors import Reason, WhistError
from whist_protocol.events import milliseconds
from whist_protocol.secrecy import seen_by
from whist_rules import Game
from whist_service.clock import Clock, set_time
from whist_service.settings import Settings
from whist_service.streams import Stream
from whist_service.tokens import Caller
from whist_table.audience import Audience
from whist_table.clocks import InService, decide_when_due, due_ms
from whist_table.commands import Command
from whist_table.decisions import decide_command, decide_void, earlier_answer
from whist_table.metrics import TableMetrics
from whist_table.presence import Presence
from whist_table.recording import next_events
from whist_table.state import GameState
from whist_table.updates import snapshot_for, update_for
from whist_table.viewer import Viewer

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Replica:
    """What the games on a replica share."""

    log: EventLog
    writer: Writer
    signer: Signer
    presence: Presence
    metrics: TableMetrics
    clock: Clock
    settings: Settings


class LiveGame:
    def __init__(self, game_id: str, replica: Replica) -> None:
        self.id = game_id
        self.state: GameState | None = None
        self.audience = Audience(
            game_id, replica.presence, replica.settings.max_spectators_per_game
        )
        self._replica = replica
        self._lock = asyncio.Lock()
        self._looking = asyncio.Lock()
        self._looks_begun = self._last_look_done = 0

    async def submit(self, player_id: str, command: Command, sender: Viewer | None) -> int:
        """Store the command and return its sequence number, or raise why not."""
        async with self._lock:
            state = self.state or await self._refresh()
            seat = _own_seat(state, player_id)
            while True:
                seen, now_ms = state.sequence, self._now_ms(state)
                try:
                    if earlier := earlier_answer(state, seat, command):
                        break
                    events, game = decide_command(state, seat, command, now_ms)
                except WhistError:
                    # A refusal is definite, so it may not rest on a stale cache.
                    if (await self._refresh()).sequence == seen:
                        raise
                    continue
                answer = Answer(request_id=command.request_id, sequence=seen + 1)
                addition = self._addition(state, events, now_ms, postpones=False)
                if await self._commit(state, addition, game, sender, answer):
                    return seen + 1
            if sender:
                sender.tell(answer=Answer(request_id=command.request_id, sequence=earlier))
            return earlier

    async def act_if_due(self, service: InService) -> bool:
        """Do one thing that time has made due, and set the next look. True if that is now."""
        async with self._lock:
            state = self.state or await self._refresh()
            if state.phase == PHASE_OVER:
                return False
            clock, pause_ms = partial(self._now_ms, state), self._bot_pause_ms(state)
            events, now_ms = await decide_when_due(state, service, clock, pause_ms)
            addition = self._addition(state, events, now_ms, postpones=True)
            if not await self._commit(state, addition):
                return True
            return bool(events) and addition.due_ms <= now_ms

    async def void(self, ruling: Ruling) -> None:
        async with self._lock:
            state = self.state or await self._refresh()
            while events := decide_void(state, ruling):
                now_ms = self._now_ms(state)
                await self._commit(state, self._addition(state, events, now_ms, postpones=False))

    async def snapshot(self, caller: Caller) -> Update:
        state = await self._current_state()
        seat = _seat_to_watch_from(state, caller)
        update = snapshot_for(state, self.audience.connected_seats, seat)
        set_time(update.server_time, self._now_ms(state))
        return update

    @asynccontextmanager
    async def viewing(
        self, stream: Stream, after: int | None, to_play: bool
    ) -> AsyncIterator[Viewer]:
        """Its first update is the current view, or else every event after the one named."""
        state = await self._current_state()
        caller = stream.caller
        seat = _own_seat(state, caller.id) if to_play else _seat_to_watch_from(state, caller)
        if after is not None and after > state.last_shared_sequence:
            message = "the game does not have all those events; join again without after_sequence"
            raise WhistError.of(Reason.SEQUENCE_AHEAD, message)
        first = (snapshot_for if after is None else update_for)(state, (), seat)
        set_time(first.server_time, self._now_ms(state))
        self.audience.add(viewer := Viewer(stream, seat, first))
        try:
            if after is not None and after < first.sequence:
                # Anything later is already on its way to the viewer's outbox.
                missed = (await self._replica.log.game(self.id, after))[: first.sequence - after]
                first.events.extend(seen_by(each.event, seat) for each in missed)
            yield viewer
        finally:
            self.audience.remove(viewer)

    async def catch_up_to(self, sequence: int) -> None:
        if self.state is None or self.state.sequence < sequence:
            async with self._lock:  # Its holder may be loading or committing those very events.
                if self.state and self.state.sequence < sequence:
                    await self._refresh()

    def _now_ms(self, state: GameState) -> int:
        # Replicas' clocks differ a little, and a game's times must not run backwards.
        return max(self._replica.clock(), milliseconds(state.last.event.time))

    def _bot_pause_ms(self, state: GameState) -> int:
        """The same before every move, so that it tells nothing; and none if nobody would see it."""
        if self.audience.is_empty_everywhere and not any(
            map(state.is_played_by_a_person, state.game.board.seats_in)
        ):
            return 0
        return self._replica.settings.bot_pause_ms

    def _addition(
        self, state: GameState, events: list[Event], now_ms: int, postpones: bool
    ) -> Addition:
        stored = next_events(self.id, state.last, events, self._replica.signer, now_ms)
        due = due_ms(state, events, now_ms, self._bot_pause_ms(state))
        return Addition(self.id, state.last.hash, stored, due, postpones)

    async def _commit(
        self,
        state: GameState,
        addition: Addition,
        foreseen: Game | None = None,
        sender: Viewer | None = None,
        answer: Answer | None = None,
    ) -> bool:
        """False if another replica got there first, in which case the state has caught up."""
        if await self._replica.writer.append(addition):
            self._advance(state, addition.events, foreseen, sender, answer)
            self._replica.metrics.count(addition.events)
            if state.phase == PHASE_OVER:
                log.info("game ended", game_id=self.id, request_id=state.last.event.request_id)
            return True
        if (await self._refresh()).last.hash == addition.expected_hash:
            raise self._forget("the log no longer matches this replica's copy of the game")
        return False

    async def _current_state(self) -> GameState:
        """Readers who arrive together share one look at the log, begun after they all came."""
        needed = self._looks_begun + 1
        async with self._looking:
            while self._last_look_done < needed or self.state is None:
                self._looks_begun += 1
                await self._look_at_the_log()
                self._last_look_done = self._looks_begun
            return self.state

    async def _look_at_the_log(self) -> None:
        """It takes the game's lock only if there is news, so readers delay no move."""
        if self.state:
            await self.catch_up_to(await self._replica.log.last_sequence(self.id))
        else:
            async with self._lock:
                await self._refresh()

    async def _refresh(self) -> GameState:
        stored = await self._replica.log.game(self.id, self.state.sequence if self.state else 0)
        if self.state is None:
            if not stored:
                raise game_not_found()
            self.state = GameState(stored.pop(0))
        self._advance(self.state, stored)
        return self.state

    def _advance(
        self,
        state: GameState,
        stored: Sequence[StoredEvent],
        foreseen: Game | None = None,
        sender: Viewer | None = None,
        answer: Answer | None = None,
    ) -> None:
        if not stored:
            return
        try:
            for each in stored:
                state.apply(each, foreseen)
            self.audience.tell(state, [each.event for each in stored], sender, answer)
        except Exception:
            self._forget("the server lost its place in this game")
            raise

    def _forget(self, why: str) -> WhistError:
        """Drop a state that cannot be trusted. Viewers come back, and it is read afresh."""
        error = WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, f"{why}; join again")
        self.audience.dismiss(error)
        self.state = None
        return error


def _own_seat(state: GameState, player_id: str) -> int:
    if player_id not in state.seat_of:
        raise WhistError.of(Reason.NOT_SEATED, "you have no seat in this game")
    return state.seat_of[player_id]


def _seat_to_watch_from(state: GameState, caller: Caller) -> int | None:
    caller.check_may_see(state.opened.setup)
    return state.seat_of.get(caller.id)
