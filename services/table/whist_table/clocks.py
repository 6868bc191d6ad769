"""What the server does by itself as time passes, and when it must next look."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from whist.v1 import events_pb2 as pb
from whist.v1.table_pb2 import PHASE_OVER
from whist_eventlog.schedule import Outage
from whist_protocol.events import milliseconds
from whist_rules import MakeMove, view_of
from whist_service.clock import Clock, to_timestamp
from whist_table.decisions import STAND_IN_BOT, by_the_rules, close_randomness
from whist_table.state import Countdown, GameState
from whist_table.thinking import ask_bot

MISSES_BEFORE_TAKEOVER: Final = 2
MAX_EXTENSIONS: Final = 3
TIME_TO_RECONNECT_MS: Final = 5_000


class InService(NamedTuple):
    """A moment at which the heartbeat vouched for the service, and the last outage before it.

    Deadlines are judged against this and not the present, so a replica that wakes from a freeze
    times nobody out before it has learned whether that was an outage.
    """

    at_ms: int
    outage: Outage | None


async def decide_when_due(
    state: GameState, service: InService, clock: Clock, pause_ms: int
) -> tuple[list[pb.Event], int]:
    """The next thing that is due, if any is, and the time at which it happens."""
    turn, countdown, now_ms = state.turn, state.countdown, clock()
    if turn and not state.is_played_by_a_person(turn.seat):
        if now_ms < countdown.started_ms + pause_ms:
            return [], now_ms
        return await _move(state, turn, state.seats[turn.seat].bot, pb.ACTOR_BOT, clock)
    if service.outage and is_owed_a_fresh_clock(state, service.outage):
        return [_fresh_clock(state, service.outage)], now_ms
    if service.at_ms < countdown.deadline_ms:
        return [], now_ms
    if turn is None:
        events = close_randomness(state, state.randomness, now_ms)
        events[0].actor = pb.ACTOR_CLOCK
        return events, now_ms
    events, now_ms = await _move(state, turn, STAND_IN_BOT, pb.ACTOR_CLOCK, clock)
    if state.seats[turn.seat].missed_turns + 1 >= MISSES_BEFORE_TAKEOVER:
        taken_over = pb.SeatTakenOver(seat=turn.seat, bot=STAND_IN_BOT)
        events.insert(1, pb.Event(seat_taken_over=taken_over))
    return events, now_ms


def due_ms(state: GameState, events: Sequence[pb.Event], now_ms: int, pause_ms: int) -> int:
    """When to look next, once these events are added. It may be early, and is never late."""
    turn, countdown = state.turn, state.countdown
    for event in events:
        match event.WhichOneof("kind"):
            case "turn_began":
                turn = event.turn_began
                countdown = Countdown(now_ms, milliseconds(turn.deadline))
            case "seat_taken_over" | "seat_reclaimed" | "player_resigned" | "clock_extended":
                return now_ms  # These are rare, and simplest to work out from the new state.
            case _:
                pass
    if turn and not state.is_played_by_a_person(turn.seat):
        return countdown.started_ms + pause_ms
    return countdown.deadline_ms


def is_owed_a_fresh_clock(state: GameState, outage: Outage) -> bool:
    started_ms, deadline_ms, extensions = state.countdown
    return (
        (started_ms < outage.end_ms or deadline_ms < outage.end_ms + TIME_TO_RECONNECT_MS)
        and extensions < MAX_EXTENSIONS
        and state.phase != PHASE_OVER
        and (state.turn is None or state.is_played_by_a_person(state.turn.seat))
    )


def _fresh_clock(state: GameState, outage: Outage) -> pb.Event:
    allowed_ms = state.countdown.deadline_ms - state.countdown.started_ms
    extended = pb.ClockExtended(
        turn=state.turn.number if state.turn else 0,
        deadline=to_timestamp(outage.end_ms + max(allowed_ms, TIME_TO_RECONNECT_MS)),
        outage_start=to_timestamp(outage.start_ms),
        outage_end=to_timestamp(outage.end_ms),
    )
    return pb.Event(clock_extended=extended)


async def _move(
    state: GameState, turn: pb.TurnBegan, bot: str, actor: pb.Actor.ValueType, clock: Clock
) -> tuple[list[pb.Event], int]:
    move = await ask_bot(bot, view_of(state.game, turn.seat))
    now_ms = clock()  # Read afresh, or the next player's clock would pay for the thinking.
    events, _ = by_the_rules(state, MakeMove(turn.seat, turn.number, move), state.chance, now_ms)
    events[0].actor = actor
    return events, now_ms
