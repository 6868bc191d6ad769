"""What the server does by itself as time passes, and when it must next look."""

import asyncio
from collections.abc import Sequence
from random import SystemRandom
from typing import Final, NamedTuple

import structlog

from whist.v1 import events_pb2 as pb
from whist.v1.table_pb2 import PHASE_OVER
from whist_bots import STRATEGIES
from whist_eventlog.schedule import Outage
from whist_rules import MakeMove, Move, View, view_of
from whist_service.clock import to_timestamp
from whist_table.decisions import STAND_IN_BOT, by_the_rules, close_randomness
from whist_table.state import Countdown, GameState

log = structlog.get_logger()

MISSES_BEFORE_TAKEOVER: Final = 2
MAX_EXTENSIONS: Final = 3


class InService(NamedTuple):
    """A moment at which the heartbeat vouched for the service, and the last outage before it.

    Deadlines are judged against this and not the present, so a replica that wakes from a freeze
    times nobody out before it has learned whether that was an outage.
    """

    at_ms: int
    outage: Outage | None


async def decide_when_due(
    state: GameState, service: InService, now_ms: int, pause_ms: int
) -> list[pb.Event]:
    """The next thing that is due, if any is."""
    turn, countdown = state.turn, state.countdown
    if turn and not state.is_played_by_a_person(turn.seat):
        if now_ms < countdown.started_ms + pause_ms:
            return []
        return await _move(state, turn, state.seats[turn.seat].bot, pb.ACTOR_BOT, now_ms)
    if service.outage and is_owed_a_fresh_clock(state, service.outage):
        return [_fresh_clock(state, service.outage)]
    if service.at_ms < countdown.deadline_ms:
        return []
    if turn is None:
        events = close_randomness(state, state.randomness, now_ms)
        events[0].actor = pb.ACTOR_CLOCK
        return events
    events = await _move(state, turn, STAND_IN_BOT, pb.ACTOR_CLOCK, now_ms)
    if state.seats[turn.seat].missed_turns + 1 >= MISSES_BEFORE_TAKEOVER:
        taken_over = pb.SeatTakenOver(seat=turn.seat, bot=STAND_IN_BOT)
        events.insert(1, pb.Event(seat_taken_over=taken_over))
    return events


def due_ms(state: GameState, events: Sequence[pb.Event], now_ms: int, pause_ms: int) -> int:
    """When to look next, once these events are added. It may be early, and is never late."""
    turn, countdown = state.turn, state.countdown
    for event in events:
        match event.WhichOneof("kind"):
            case "turn_began":
                turn = event.turn_began
                countdown = Countdown(now_ms, turn.deadline.ToMilliseconds())
            case "seat_taken_over" | "seat_reclaimed" | "player_resigned" | "clock_extended":
                return now_ms  # These are rare, and simplest to work out from the new state.
            case _:
                pass
    if turn and not state.is_played_by_a_person(turn.seat):
        return countdown.started_ms + pause_ms
    return countdown.deadline_ms


def is_owed_a_fresh_clock(state: GameState, outage: Outage) -> bool:
    return (
        state.countdown.started_ms < outage.end_ms
        and state.countdown.extensions < MAX_EXTENSIONS
        and state.phase != PHASE_OVER
        and (state.turn is None or state.is_played_by_a_person(state.turn.seat))
    )


def _fresh_clock(state: GameState, outage: Outage) -> pb.Event:
    allowed_ms = state.countdown.deadline_ms - state.countdown.started_ms
    extended = pb.ClockExtended(
        turn=state.turn.number if state.turn else 0,
        deadline=to_timestamp(outage.end_ms + allowed_ms),
        outage_start=to_timestamp(outage.start_ms),
        outage_end=to_timestamp(outage.end_ms),
    )
    return pb.Event(clock_extended=extended)


async def _move(
    state: GameState, turn: pb.TurnBegan, bot: str, actor: pb.Actor.ValueType, now_ms: int
) -> list[pb.Event]:
    move = await asyncio.to_thread(_choose, bot, view_of(state.game, turn.seat))
    events = by_the_rules(state, MakeMove(turn.seat, turn.number, move), state.chance, now_ms)
    events[0].actor = actor
    return events


def _choose(bot: str, view: View) -> Move:
    """A broken bot must not stall a game. Its error's text is not logged: it may name a card."""
    try:
        move = STRATEGIES[bot](view, SystemRandom())
        if move in view.legal_moves:
            return move
        log.error("a bot chose an illegal move", bot=bot)
    except Exception as error:
        log.error("a bot failed", bot=bot, error=type(error).__name__)
    return view.legal_moves[0]
