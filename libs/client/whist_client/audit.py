"""Audits a whole server. It needs an auditor's rights, and takes nothing on trust."""

import asyncio
from collections.abc import Callable, Sequence

import grpc

from whist.v1 import audit_pb2 as pb
from whist.v1.audit_pb2_grpc import AuditServiceStub
from whist.v1.ledger_pb2 import GAME_STATE_ANNULLED, ListGamesRequest
from whist_audit import Keys, Receipt
from whist_audit.checkpoint import Checkpoint, SealLine
from whist_audit.log_audit import LogAudit
from whist_client.connection import Connection
from whist_protocol.errors import WhistError

Progress = Callable[[int, int], object]
"""Told how far along the log the work is, and where the log ends."""


class Auditor:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._service = AuditServiceStub(connection.channel)

    async def wait_for_rebuild(self, progress: Progress = lambda *_: None) -> list[str]:
        """Waits until the figures follow every annulment. Returns games too damaged to count."""
        request = pb.GetRebuildRequest()
        while (rebuild := await self._connection.call(self._service.GetRebuild, request)).running:
            progress(rebuild.position, rebuild.head_position)
            await asyncio.sleep(0.2)
        return list(rebuild.damaged_game_ids)

    async def audit(
        self,
        keys: Keys,
        earlier: Checkpoint | None = None,
        receipts: Sequence[Receipt] = (),
        note_seal: Callable[[SealLine], object] = lambda _: None,
        progress: Progress = lambda *_: None,
    ) -> LogAudit:
        await self.wait_for_rebuild()
        page = await self._figures_after("")
        annulled = self._connection.paged(
            self._connection.ledger.ListGames,
            ListGamesRequest(state=GAME_STATE_ANNULLED),
            lambda found: [game.game_id for game in found.games],
        )
        audit = LogAudit(keys, [id_ async for id_ in annulled], earlier, receipts, note_seal)
        generation, after_id = page.generation, ""
        # Play goes on meanwhile, so each page is set beside a count up to its own position.
        while True:
            await self._read_log(audit, page.position, progress)
            audit.report.complain(audit.recount.compare(page.figures, after_id))
            if not page.figures:
                break
            page = await self._figures_after(after_id := page.figures[-1].player_id)
            if page.generation != generation:
                message = "the ledger was rebuilt during the audit; run it again"
                raise WhistError(grpc.StatusCode.ABORTED, "REBUILT", message)
        await self._read_log(audit, (await self._stretch(audit.position)).head_position, progress)
        audit.finish()
        return audit

    async def _read_log(self, audit: LogAudit, up_to: int, progress: Progress) -> None:
        while audit.position < up_to:
            stretch = await self._stretch(audit.position, up_to)
            if stretch.last_position <= audit.position:
                gone = f"the log ends at {audit.position}, and the ledger has counted up to {up_to}"
                audit.report.complain([gone])
                audit.position = up_to
                return
            audit.read(stretch)
            progress(audit.position, stretch.head_position)

    async def _stretch(self, after: int, up_to: int = 0) -> pb.ReadLogResponse:
        request = pb.ReadLogRequest(after_position=after, up_to_position=up_to)
        return await self._connection.call(self._service.ReadLog, request)

    async def _figures_after(self, player_id: str) -> pb.ListFiguresResponse:
        request = pb.ListFiguresRequest(after_player_id=player_id)
        return await self._connection.call(self._service.ListFigures, request)
