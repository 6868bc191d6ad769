"""Replays and proofs. They come straight from the log, which never changes and is never behind."""

from whist.v1.ledger_pb2 import GetReplayResponse
from whist.v1.proofs_pb2 import Proof
from whist_eventlog.records import Records
from whist_eventlog.store import EventStore, game_not_found, read_event
from whist_fairness.proofs import annulment_id
from whist_protocol.errors import Reason, WhistError
from whist_protocol.replays import replay_of
from whist_service.access.tokens import Caller


async def read_replay(
    store: EventStore, game_id: str, caller: Caller, seat: int | None, at: int | None
) -> GetReplayResponse:
    if not (stored := await store.game(game_id)):
        raise game_not_found()
    events, seal = [each.event for each in stored], stored[-1].seal
    caller.check_may_see(events[0].game_opened.setup)
    if seal is None and not caller.sees_every_game:
        raise _not_finished()
    replay = replay_of(events, bool(await store.record(annulment_id(game_id))), seat, at)
    replay.MergeFrom(GetReplayResponse(seal=seal))
    return replay


async def read_proof(records: Records, game_id: str, caller: Caller) -> Proof:
    found = await records.read([game_id, annulment_id(game_id)])
    if (game := found.get(game_id)) is None or (len(game.bodies) == 1 and game.HasField("seal")):
        raise game_not_found()
    if not caller.sees_every_game:  # An auditor gets even a game that is too damaged to read.
        caller.check_may_see(read_event(game.bodies[0]).game_opened.setup)
    if not game.HasField("seal"):
        raise _not_finished()
    return Proof(game=game, annulment=found.get(annulment_id(game_id)))


def _not_finished() -> WhistError:
    return WhistError.of(Reason.GAME_NOT_FINISHED, "the game is still being played")
