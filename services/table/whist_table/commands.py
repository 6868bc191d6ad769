"""What a player can ask for, checked as it comes off the wire."""

from dataclasses import dataclass, field

from whist.v1 import table_pb2 as pb
from whist_fairness.shuffle import RANDOMNESS_BYTES
from whist_protocol.cards import decode_move
from whist_protocol.errors import Reason, WhistError
from whist_rules import Move
from whist_service.inputs import check_id


@dataclass(frozen=True, slots=True)
class AddRandomness:
    randomness: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class TakeTurn:
    turn: int
    move: Move = field(repr=False)


@dataclass(frozen=True, slots=True)
class ReclaimSeat:
    pass


@dataclass(frozen=True, slots=True)
class Resign:
    pass


Action = AddRandomness | TakeTurn | ReclaimSeat | Resign


@dataclass(frozen=True, slots=True)
class Command:
    request_id: str
    action: Action


def decode_command(command: pb.Command) -> Command:
    return Command(check_id(command.request_id, "request_id"), _decode_action(command))


def _decode_action(command: pb.Command) -> Action:
    match command.WhichOneof("kind"):
        case "make_move":
            if not command.make_move.turn:
                raise WhistError.of(Reason.MISSING_FIELD, "a move must quote its turn's number")
            return TakeTurn(command.make_move.turn, decode_move(command.make_move.move))
        case "add_randomness":
            randomness = command.add_randomness.randomness
            if len(randomness) not in (0, RANDOMNESS_BYTES):
                message = f"randomness must be {RANDOMNESS_BYTES} bytes, or none to decline"
                raise WhistError.of(Reason.INVALID_VALUE, message)
            return AddRandomness(randomness)
        case "reclaim_seat":
            return ReclaimSeat()
        case "resign":
            return Resign()
        case None:
            raise WhistError.of(Reason.MISSING_FIELD, "the command is of no kind known here")
