"""What falls due in a game as time passes, and when the server must next look at it."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from whist.v1.events_pb2 import Event
from whist.v1.table_pb2 import PHASE_OVER
from whist_eventlog.store import Outage
from whist_protocol.events import milliseconds
from whist_rules import View, view_of
from whist_table.game.commands import CloseRandomness, ExtendClock
from whist_table.game.decisions import STAND_IN_BOT, TIME_TO_RECONNECT_MS
from whist_table.game.state import Countdown, GameState

MAX_EXTENSIONS: Final = 3
HOLD_MS: Final = 30_000
"""How long past its deadline a clock waits for an outage to end."""


class InService(NamedTuple):
    """A moment at which the heartbeat vouched for the service, and the last outage before it.

    Deadlines are judged against this and not the present, so a replica that wakes from a freeze
    times nobody out before it has learned whether that was an outage.
    """

    at_ms: int
    outage: Outage | None
    down_since_ms: int | None = None
    """If another is going on, which this replica has no part in."""


class AskBot(NamedTuple):
    """The bot's answer is the `ServerMove` that is due."""

    bot: str
    view: View


def what_is_due(
    state: GameState, service: InService, now_ms: int, pause_ms: int
) -> AskBot | CloseRandomness | ExtendClock | None:
    turn, countdown = state.turn, state.countdown
    if turn and not state.is_played_by_a_person(turn.seat):
        if now_ms < countdown.started_ms + pause_ms:
            return None
        return AskBot(state.seats[turn.seat].bot, view_of(state.game, turn.seat))
    outage = service.outage
    if service.down_since_ms:
        if service.at_ms < countdown.deadline_ms + HOLD_MS:
            return None
        outage = Outage(service.down_since_ms, service.at_ms)
    if outage and is_owed_a_fresh_clock(state, outage):
        return ExtendClock(outage)
    if service.at_ms < countdown.deadline_ms:
        return None
    return AskBot(STAND_IN_BOT, view_of(state.game, turn.seat)) if turn else CloseRandomness()


def due_ms(state: GameState, events: Sequence[Event], now_ms: int, pause_ms: int) -> int:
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
