"""A checkpoint binds a server to every seal that it had made, so it cannot drop or redo one."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final, NamedTuple

from whist.v1.proofs_pb2 import SealedRecord
from whist_audit.documents import Document, Hex, Number, read_bytes
from whist_fairness.framing import frame

_MAX_DIFFERENCES: Final = 10_000


class SealLine(NamedTuple):
    record_id: str
    last_hash: str

    @classmethod
    def of(cls, record: SealedRecord) -> "SealLine":
        return cls(record.id, record.seal.last_hash.hex())

    def __str__(self) -> str:
        return f"{self.record_id} {self.last_hash}"


class Checkpoint(Document):
    KIND = "checkpoint"

    seals: Number = 0
    hash: Hex = bytes(32).hex()

    def after(self, seal: SealLine) -> "Checkpoint":
        message = frame("whist/checkpoint/1", self.hash, *seal)
        return Checkpoint(seals=self.seals + 1, hash=hashlib.sha256(message).hexdigest())


def read_checkpoint(source: Path | bytes) -> Checkpoint:
    return Checkpoint.from_bytes(read_bytes(source))


def seal_list_beside(checkpoint_file: Path) -> Path:
    """The checkpoint shows that something changed. This list, if it was kept, says what."""
    return checkpoint_file.with_name(f"{checkpoint_file.name}.seals")


def read_seal_list(file: Path) -> Iterator[SealLine]:
    with file.open(encoding="utf-8-sig", errors="replace") as lines:
        while line := lines.readline(200):
            record_id, _, last_hash = line.strip().partition(" ")
            if record_id:
                yield SealLine(record_id, last_hash)


def is_list_of(checkpoint: Checkpoint, seals: Iterable[SealLine]) -> bool:
    reached = Checkpoint()
    for seal in seals:
        reached = reached.after(seal)
    return reached == checkpoint


def differences(then: Iterable[SealLine], now: Iterable[SealLine]) -> Iterator[str]:
    """The lists are read side by side, so only the lines that are out of step are held."""
    missing: dict[str, str] = {}
    extra: dict[str, str] = {}
    later = iter(now)

    def pair_off(seal: SealLine, own: dict[str, str], other: dict[str, str]) -> Iterator[str]:
        if seal.record_id not in other:
            own[seal.record_id] = seal.last_hash
        elif other.pop(seal.record_id) != seal.last_hash:
            yield f"game {seal.record_id} has been rewritten since the checkpoint"

    for old in then:
        yield from pair_off(old, missing, extra)
        if new := next(later, None):
            yield from pair_off(new, extra, missing)
        if len(missing) > _MAX_DIFFERENCES:
            yield f"over {_MAX_DIFFERENCES:,} games are gone or out of place"
            return
    for new in later:
        if new.record_id in missing:
            yield from pair_off(new, extra, missing)
    for record_id in missing:
        yield f"game {record_id} has been dropped since the checkpoint"
    for record_id in extra if not missing else ():
        yield f"game {record_id} has been slipped in before the checkpoint"
