"""What a player keeps of a game, to hold the server to it later."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import Field

from whist.v1.events_pb2 import ACTOR_PLAYER
from whist.v1.proofs_pb2 import Commitment
from whist_audit.documents import Document, Hex, Id, KeyId, Number, Part, SealPart, read_bytes
from whist_audit.failure import ProofError
from whist_audit.verify import Verdict
from whist_protocol.events import MOVES, move_in


class CommitmentPart(Part):
    key_id: KeyId
    secret_hash: Hex
    signature: Hex

    @classmethod
    def of(cls, commitment: Commitment) -> Self:
        return cls.model_construct(
            key_id=commitment.key_id,
            secret_hash=commitment.secret_hash.hex(),
            signature=commitment.signature.hex(),
        )


class MovePart(Part):
    sequence: Number
    move: Annotated[str, Field(pattern=r"^[0-9A-Za-z]{1,8}$")]


class Receipt(Document):
    KIND = "receipt"

    game_id: Id
    seat: Number
    commitment: CommitmentPart
    """As it was received, before the randomness was drawn."""
    randomness: Hex
    """What was sent, if any was."""
    randomness_accepted: bool
    moves: list[MovePart]
    """Those that the server acknowledged."""
    seal: SealPart


def read_receipt(source: Path | bytes) -> Receipt:
    return Receipt.from_bytes(read_bytes(source))


def check_receipt(receipt: Receipt, verdict: Verdict) -> bool:
    """Raises if the record differs. True if the deals rest on this player's own randomness."""
    if receipt.game_id != verdict.opened.game_id:
        raise ProofError(f"the receipt is for another game, {receipt.game_id}")
    if receipt.commitment != CommitmentPart.of(verdict.opened.commitment):
        raise ProofError("the server swapped its secret: the receipt has another commitment", 1)
    is_in_the_shuffle = _check_randomness(receipt, verdict)
    for acknowledged in receipt.moves:
        _check_move(acknowledged, receipt.seat, verdict)
    if receipt.seal != SealPart.of(verdict.seal):
        raise ProofError("the game was rewritten: the receipt has another seal")
    return is_in_the_shuffle


def _check_randomness(receipt: Receipt, verdict: Verdict) -> bool:
    seat = receipt.seat
    answers = (event for event in verdict.events if event.HasField("randomness_added"))
    own = next((event for event in answers if event.randomness_added.seat == seat), None)
    if own and receipt.randomness and own.randomness_added.randomness.hex() == receipt.randomness:
        return True
    if not receipt.randomness_accepted:
        return False
    if own is None:
        raise ProofError(f"the server accepted seat {seat}'s randomness, and then left it out")
    raise ProofError(f"the server swapped seat {seat}'s randomness for other bytes", own.sequence)


def _check_move(acknowledged: MovePart, seat: int, verdict: Verdict) -> None:
    sequence, move = acknowledged.sequence, acknowledged.move
    for event in verdict.events[sequence - 1 : sequence]:
        if event.WhichOneof("kind") in MOVES and event.actor == ACTOR_PLAYER:
            mover, recorded = move_in(event)
            if (mover, str(recorded)) == (seat, move):
                return
    raise ProofError(f"seat {seat}'s move {move} was acknowledged, and is not here", sequence)
