"""Annulling a finished game: a sealed record of its own, which leaves the game's untouched."""

from contextlib import suppress

from google.protobuf.message import DecodeError

from whist.v1.events_pb2 import Event, GameAnnulled, Ruling
from whist_eventlog.reader import game_not_found, read_event
from whist_eventlog.records import Records
from whist_eventlog.writer import Addition
from whist_fairness.proofs import CHAIN_START, annulment_id
from whist_protocol.errors import Reason, WhistError
from whist_table.live_game import Replica
from whist_table.recording import annulment


async def annul(game_id: str, ruling: Ruling, replica: Replica, records: Records) -> None:
    game = (await records.read([game_id])).get(game_id)
    if game is None:
        raise game_not_found()
    if not game.HasField("seal"):
        raise WhistError.of(Reason.GAME_NOT_FINISHED, "the game is still live; void it instead")
    with suppress(DecodeError):  # A damaged game may be the very one to annul.
        last = Event.FromString(game.bodies[-1])
        if last.HasField("game_annulled"):
            raise game_not_found()
        if last.game_ended.HasField("voided"):
            raise WhistError.of(Reason.GAME_VOIDED, "the game was voided, and counts for nobody")
    annulled = GameAnnulled(game_id=game_id, last_hash=game.seal.last_hash, ruling=ruling)
    record_id, now_ms = annulment_id(game_id), replica.clock()
    stored = annulment(annulled, replica.signer, now_ms)
    if not await replica.writer.append(Addition(record_id, CHAIN_START, [stored], now_ms)):
        earlier = (await records.read([record_id]))[record_id]
        if read_event(earlier.bodies[0]).game_annulled.ruling != ruling:
            raise WhistError.of(Reason.ALREADY_ANNULLED, "the game has already been annulled")
