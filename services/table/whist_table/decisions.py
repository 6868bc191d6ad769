"""The table's decisions: which events a command, or the passing of time, leads to. No I/O."""

from collections.abc import Sequence

from whist.v1 import events_pb2 as pb
from whist.v1.table_pb2 import PHASE_RANDOMNESS
from whist_protocol.errors import Reason, WhistError
from whist_protocol.events import encode_event
from whist_rules import Chance, MakeMove, Refusal, Start, decide
from whist_table.commands import AddRandomness, Command, TakeTurn
from whist_table.state import GameState


def earlier_answer(state: GameState, seat: int, command: Command) -> int | None:
    """The sequence number that this command was given, if it has already been accepted."""
    accepted = state.accepted.get((seat, command.request_id))
    if accepted and accepted.action != command.action:
        message = "that request id was already used for a different command"
        raise WhistError.of(Reason.REQUEST_ID_REUSED, message)
    return accepted.sequence if accepted else None


def decide_command(state: GameState, seat: int, command: Command) -> list[pb.Event]:
    """The first event is the command's own. Raises if it is refused."""
    match command.action:
        case TakeTurn(turn, move):
            events = _by_the_rules(state, MakeMove(seat, turn, move), state.chance)
        case AddRandomness(randomness):
            events = _add_randomness(state, seat, randomness)
    events[0].actor = pb.ACTOR_PLAYER
    events[0].request_id = command.request_id
    return events


def decide_when_due(state: GameState, now_ms: int) -> list[pb.Event]:
    """What the server does by itself at this time; usually nothing."""
    deadline_ms = state.opened.randomness_deadline.ToMilliseconds()
    if state.phase != PHASE_RANDOMNESS or now_ms < deadline_ms:
        return []
    events = _close_randomness(state, state.randomness)
    events[0].actor = pb.ACTOR_CLOCK
    return events


def due_ms(state: GameState, events: Sequence[pb.Event] = ()) -> int:
    """When the server must next act by itself, once these events are added."""
    if state.phase == PHASE_RANDOMNESS:
        return state.opened.randomness_deadline.ToMilliseconds()
    return NEVER_MS


NEVER_MS = 253_370_764_800_000  # The year 9999.


def _add_randomness(state: GameState, seat: int, randomness: bytes) -> list[pb.Event]:
    if seat in state.randomness:
        raise WhistError.of(Reason.RANDOMNESS_ALREADY_ADDED, "this seat has already answered")
    if state.phase != PHASE_RANDOMNESS:
        raise WhistError.of(Reason.RANDOMNESS_CLOSED, "the cards have already been dealt")
    added = pb.RandomnessAdded(seat=seat, declined=not randomness, randomness=randomness)
    answers = {**state.randomness, seat: randomness}
    rest = _close_randomness(state, answers) if len(answers) == len(state.seats) else []
    return [pb.Event(randomness_added=added), *rest]


def _close_randomness(state: GameState, answers: dict[int, bytes]) -> list[pb.Event]:
    late = [seat for seat in state.seats.values() if seat not in answers]
    closed = pb.Event(randomness_closed=pb.RandomnessClosed(late_seats=late))
    return [closed, *_by_the_rules(state, Start(), state.chance_given(answers))]


def _by_the_rules(state: GameState, command: MakeMove | Start, chance: Chance) -> list[pb.Event]:
    decided = decide(state.game, command, chance)
    if isinstance(decided, Refusal):
        raise WhistError.of(Reason.Value(decided.name), decided.value)
    events = [encode_event(event) for event in decided]
    if events[-1].HasField("game_ended"):
        ended = events[-1].game_ended
        ended.secret = state.opened.secret
        ended.result.standings.extend(ended.result.places)
    return events
