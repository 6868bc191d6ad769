"""Replays and proofs. They come straight from the log, which never changes and is never behind."""

from functools import reduce

from google.protobuf.message import DecodeError

from whist.v1.ledger_pb2 import GetReplayResponse
from whist.v1.proofs_pb2 import Proof, SealedRecord
from whist_eventlog.records import Records
from whist_eventlog.store import game_not_found, read_event
from whist_fairness.proofs import CHAIN_START, annulment_id, chain_hash
from whist_protocol.errors import Reason, WhistError
from whist_protocol.replays import replay_of
from whist_service.access.tokens import Caller


async def read_replay(
    records: Records, game_id: str, caller: Caller, seat: int | None, at: int | None
) -> GetReplayResponse:
    game, annulment = await _read(records, game_id, caller)
    if not game.HasField("seal") and not caller.sees_every_game:
        raise _not_finished()
    _check_is_whole(game)
    replay = replay_of(list(map(read_event, game.bodies)), annulment is not None, seat, at)
    if game.HasField("seal"):
        replay.seal.CopyFrom(game.seal)
    return replay


async def read_proof(records: Records, game_id: str, caller: Caller) -> Proof:
    game, annulment = await _read(records, game_id, caller)
    if not game.HasField("seal"):
        raise _not_finished()
    return Proof(game=game, annulment=annulment)


async def _read(
    records: Records, game_id: str, caller: Caller
) -> tuple[SealedRecord, SealedRecord | None]:
    found = await records.read([game_id, annulment_id(game_id)])
    if (game := found.get(game_id)) is None or (len(game.bodies) == 1 and game.HasField("seal")):
        raise game_not_found()
    if not caller.sees_every_game:  # An auditor gets even a game that is too damaged to read.
        try:
            opening = read_event(game.bodies[0])
        except (DecodeError, WhistError):
            _check_is_whole(game)
            raise
        caller.check_may_see(opening.game_opened.setup)
    return game, found.get(annulment_id(game_id))


def _check_is_whole(game: SealedRecord) -> None:
    if reduce(chain_hash, game.bodies, CHAIN_START) != game.hashes[-1]:
        message = "the game's stored record is damaged; an auditor can still export it"
        raise WhistError.of(Reason.GAME_DAMAGED, message)


def _not_finished() -> WhistError:
    return WhistError.of(Reason.GAME_NOT_FINISHED, "the game is still being played")
