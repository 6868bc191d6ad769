"""Which events a player's command leads to, or why it is refused. No I/O."""

from typing import Final, NamedTuple

from whist.v1 import events_pb2 as pb
from whist.v1.table_pb2 import CONTROL_RESIGNED, CONTROL_TAKEN_OVER, PHASE_OVER, PHASE_RANDOMNESS
from whist_protocol.errors import Reason, WhistError
from whist_protocol.events import encode_event
from whist_rules import Chance, Game, MakeMove, Refusal, Start, advance, standings
from whist_service.clock import set_time
from whist_table.commands import AddRandomness, Command, ReclaimSeat, Resign, TakeTurn
from whist_table.state import GameState

STAND_IN_BOT: Final = "normal"
"""Moves for a player who is out of time, and plays a seat that its player has left."""


class Decided(NamedTuple):
    events: list[pb.Event]
    game: Game | None = None
    """As the events leave it, if deciding has worked that out already."""


def earlier_answer(state: GameState, seat: int, command: Command) -> int | None:
    """The sequence number that this command was given, if it has already been accepted."""
    accepted = state.accepted.get((seat, command.request_id))
    if accepted and accepted.action != command.action:
        message = "that request id was already used for a different command"
        raise WhistError.of(Reason.REQUEST_ID_REUSED, message)
    return accepted.sequence if accepted else None


def decide_command(state: GameState, seat: int, command: Command, now_ms: int) -> Decided:
    """The first event is the command's own. Raises if it is refused."""
    if state.phase == PHASE_OVER:
        raise _refused(Refusal.GAME_OVER)
    game = None
    match command.action:
        case TakeTurn(turn, move):
            _check_not_resigned(state, seat)
            if state.seats[seat].control == CONTROL_TAKEN_OVER:
                raise WhistError.of(Reason.SEAT_TAKEN_OVER, "a bot has your seat; reclaim it first")
            events, game = by_the_rules(state, MakeMove(seat, turn, move), state.chance, now_ms)
        case AddRandomness(randomness):
            events = _add_randomness(state, seat, randomness, now_ms)
        case ReclaimSeat():
            events = [_reclaim(state, seat)]
        case Resign():
            events = [_resign(state, seat), *_deal_if_last(state, seat, state.randomness, now_ms)]
    events[0].actor = pb.ACTOR_PLAYER
    events[0].request_id = command.request_id
    if events[-1].HasField("game_ended"):
        events[-1].request_id = command.request_id
    return Decided(events, game)


def decide_void(state: GameState, ruling: pb.Ruling) -> list[pb.Event]:
    """Nothing, if this very ruling has already ended the game."""
    if state.phase != PHASE_OVER:
        ended = pb.GameEnded(secret=state.opened.secret, voided=ruling)
        return [pb.Event(actor=pb.ACTOR_OPERATOR, request_id=ruling.act_id, game_ended=ended)]
    if state.last.event.game_ended.voided.act_id != ruling.act_id:
        raise _refused(Refusal.GAME_OVER)
    return []


def by_the_rules(
    state: GameState, command: MakeMove | Start, chance: Chance, now_ms: int
) -> Decided:
    """The rules' events, with what only the table knows: the deadline, or how the game ends."""
    step = advance(state.game, command, chance)
    if isinstance(step, Refusal):
        raise _refused(step)
    events = list(map(encode_event, step.events))
    last = events[-1]
    if last.HasField("turn_began"):
        deadline_ms = now_ms + state.opened.setup.turn_timeout.seconds * 1000
        set_time(last.turn_began.deadline, deadline_ms)
    else:
        last.game_ended.secret = state.opened.secret
        result = last.game_ended.result
        result.standings.extend(standings(result.places, state.resigned))
    return Decided(events, step.game)


def close_randomness(state: GameState, answers: dict[int, bytes], now_ms: int) -> list[pb.Event]:
    late = [seat for seat in state.seat_of.values() if seat not in answers]
    closed = pb.Event(randomness_closed=pb.RandomnessClosed(late_seats=late))
    return [closed, *by_the_rules(state, Start(), state.chance_given(answers), now_ms).events]


def _add_randomness(state: GameState, seat: int, randomness: bytes, now_ms: int) -> list[pb.Event]:
    _check_not_resigned(state, seat)
    if seat in state.randomness:
        raise WhistError.of(Reason.RANDOMNESS_ALREADY_ADDED, "this seat has already answered")
    if state.phase != PHASE_RANDOMNESS:
        raise WhistError.of(Reason.RANDOMNESS_CLOSED, "the cards have already been dealt")
    added = pb.RandomnessAdded(seat=seat, declined=not randomness, randomness=randomness)
    answers = {**state.randomness, seat: randomness}
    return [pb.Event(randomness_added=added), *_deal_if_last(state, seat, answers, now_ms)]


def _deal_if_last(
    state: GameState, seat: int, answers: dict[int, bytes], now_ms: int
) -> list[pb.Event]:
    """Deal, if this seat is the last that the deal was waiting for."""
    awaited = [each for each in state.seat_of.values() if state.owes_randomness(each)]
    return close_randomness(state, answers, now_ms) if awaited == [seat] else []


def _reclaim(state: GameState, seat: int) -> pb.Event:
    _check_not_resigned(state, seat)
    if state.seats[seat].control != CONTROL_TAKEN_OVER:
        raise WhistError.of(Reason.SEAT_NOT_TAKEN_OVER, "you already have your seat")
    return pb.Event(seat_reclaimed=pb.SeatReclaimed(seat=seat))


def _resign(state: GameState, seat: int) -> pb.Event:
    _check_not_resigned(state, seat)
    if seat not in state.game.board.seats_in:
        raise WhistError.of(Reason.ALREADY_KNOCKED_OUT, "you are out, and your place is settled")
    return pb.Event(player_resigned=pb.PlayerResigned(seat=seat, bot=STAND_IN_BOT))


def _check_not_resigned(state: GameState, seat: int) -> None:
    if state.seats[seat].control == CONTROL_RESIGNED:
        raise WhistError.of(Reason.ALREADY_RESIGNED, "you have resigned from this game")


def _refused(refusal: Refusal) -> WhistError:
    return WhistError.of(Reason.Value(refusal.name), refusal.value)
