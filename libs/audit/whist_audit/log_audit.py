"""Checks a server's log, a stretch at a time. It holds only players and games in play."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Final

from whist.v1.audit_pb2 import LogRows, ReadLogResponse
from whist.v1.proofs_pb2 import Proof, SealedRecord
from whist_audit.checkpoint import Checkpoint, SealLine
from whist_audit.failure import ProofError
from whist_audit.keys import Keys
from whist_audit.receipt import Receipt, check_receipt, check_signatures
from whist_audit.recount import Recount
from whist_audit.verify import Verdict, verify, verify_annulment
from whist_fairness.proofs import annulment_id

MAX_PROBLEMS_KEPT: Final = 100


@dataclass
class Report:
    events: int = 0
    finished: int = 0
    voided: int = 0
    annulled: int = 0
    live: int = 0
    games_with_late_randomness: int = 0
    late_seats: int = 0
    declined_seats: int = 0
    games_with_no_randomness: int = 0
    receipts_checked: int = 0
    problem_count: int = 0
    problems: list[str] = field(default_factory=list)

    def complain(self, problems: Iterable[str]) -> None:
        for problem in problems:
            self.problem_count += 1
            if len(self.problems) < MAX_PROBLEMS_KEPT:
                self.problems.append(problem)


class LogAudit:
    def __init__(
        self,
        keys: Keys,
        annulled: Iterable[str],
        earlier: Checkpoint | None,
        receipts: Iterable[Receipt],
        note_seal: Callable[[SealLine], object],
    ) -> None:
        """`annulled` is the games that the ledger leaves out. The log must bear that out."""
        self.report = Report()
        self.recount = Recount()
        self.position = 0
        self.checkpoint = Checkpoint()
        self.extends_earlier = earlier in (None, self.checkpoint)
        self._keys = keys
        self._left_out = set(annulled)
        self._awaiting_annulment: dict[str, SealLine] = {}
        self._failed: set[str] = set()
        self._earlier = earlier
        self._receipts: dict[str, list[Receipt]] = {}
        for receipt in receipts:
            check_signatures(receipt, keys)
            self._receipts.setdefault(receipt.game_id, []).append(receipt)
        self._note_seal = note_seal
        self._rows_seen: Counter[str] = Counter()
        """For each record that has begun and is not yet sealed."""

    def read(self, stretch: ReadLogResponse) -> None:
        self.report.complain(self._holes_in(stretch))
        for rows in stretch.records:
            self._check_order(rows)
            if rows.HasField("sealed"):
                self._check_sealed(rows.sealed, self._rows_seen.pop(rows.record_id, 0))
        self.position = stretch.last_position

    def finish(self) -> None:
        self.report.live = len(self._rows_seen)
        self.report.complain(
            f"game {game_id} has been dropped: a receipt bears the server's signature on it"
            for game_id, receipts in self._receipts.items()
            if game_id not in self._rows_seen or any(receipt.seal for receipt in receipts)
        )
        self.report.complain(
            f"game {game_id} is left out of the stats, and the log has no annulment of it"
            for game_id in self._left_out
        )

    def _holes_in(self, stretch: ReadLogResponse) -> Iterable[str]:
        positions = sorted(position for rows in stretch.records for position in rows.positions)
        self.report.events += len(positions)
        expected = self.position + 1
        for position in [*positions, stretch.last_position + 1]:
            if position > expected:
                yield f"the log has a hole: positions {expected} to {position - 1} are missing"
            elif position < expected:
                yield f"the log has position {position} twice, or out of order"
            expected = position + 1

    def _check_order(self, rows: LogRows) -> None:
        first = self._rows_seen[rows.record_id] + 1
        for expected, sequence in enumerate(rows.sequences, first):
            if sequence != expected:
                self._fault(rows.record_id, f"event {sequence} lies where {expected} should")
                break
        self._rows_seen[rows.record_id] = max(rows.sequences, default=first - 1)
        if rows.abandoned:
            self._fault(rows.record_id, "it has no seal, and is not in play: its end was removed")

    def _check_sealed(self, record: SealedRecord, rows_seen: int) -> None:
        self.checkpoint = self.checkpoint.after(seal := SealLine.of(record))
        self.extends_earlier |= self.checkpoint == self._earlier
        self._note_seal(seal)
        receipts = self._receipts.pop(record.id, [])
        try:
            if len(record.bodies) == 1:
                return self._check_annulment(record)
            verdict = verify(Proof(game=record), self._keys)
            self._count(verdict, seal)
            for receipt in receipts:
                check_receipt(receipt, verdict, self._keys)
                self.report.receipts_checked += 1
            if rows_seen != len(record.bodies):
                raise ProofError("its seal lies in the log before some of its events")
        except ProofError as error:
            self._failed.add(record.id)
            self._fault(record.id, str(error))

    def _check_annulment(self, record: SealedRecord) -> None:
        annulment = verify_annulment(record, self._keys)
        game_id, sealed = annulment.game_id, self._awaiting_annulment.pop(record.id, None)
        self.report.annulled += sealed is not None
        if game_id not in self._left_out and game_id not in self._failed:
            self._fault(game_id, "it is annulled, and the ledger does not say so")
        elif sealed and sealed.last_hash != annulment.last_hash.hex():
            self._fault(game_id, "its annulment is of a different record")
        self._left_out.discard(game_id)

    def _count(self, verdict: Verdict, seal: SealLine) -> None:
        report, found = self.report, verdict.findings
        report.games_with_late_randomness += bool(found.late)
        report.late_seats += len(found.late)
        report.declined_seats += len(found.declined)
        report.games_with_no_randomness += bool(found.deals and not found.added_randomness)
        self.recount.list_game(verdict.opened.setup)
        if found.voided:
            report.voided += 1
            return
        report.finished += 1
        if seal.record_id in self._left_out:
            self._awaiting_annulment[annulment_id(seal.record_id)] = seal
        else:
            self.recount.add(verdict.events)

    def _fault(self, game_id: str, why: str) -> None:
        self.report.complain([f"game {game_id}: {why}"])
