"""TableService. Streamed and unary calls go through the same code."""

import asyncio
from contextlib import suppress
from typing import Final

import structlog

from whist.v1 import table_pb2 as pb
from whist_eventlog.schedule import Schedule
from whist_protocol.errors import Reason, WhistError
from whist_service.inputs import check_id
from whist_service.paging import Page
from whist_service.rpc import as_whist_error
from whist_service.shielding import shielded
from whist_service.streams import Stream
from whist_service.tokens import Caller
from whist_table.commands import Command, decode_command
from whist_table.games import Games
from whist_table.metrics import TableMetrics
from whist_table.viewer import SPECTATORS_PER_LOOP_TURN, Viewer

log = structlog.get_logger()
JOIN_WITHIN_S: Final = 10
LINGER_S: Final = 1
"""If a stream ends before its caller has finished sending, HAProxy cancels it, and the caller loses
whatever it has not read. A stream on a finished game would lose its only message."""


class TableApi:
    def __init__(self, games: Games, schedule: Schedule, metrics: TableMetrics) -> None:
        self._metrics = metrics
        self._games = games
        self._schedule = schedule
        self._turnstile = asyncio.Semaphore(SPECTATORS_PER_LOOP_TURN)

    async def play(self, stream: Stream) -> None:
        game_id, after = _checked(await _receive_join(stream))
        with self._games.use(game_id) as game:
            async with game.viewing(stream, after, to_play=True) as viewer:
                was_over = viewer.first.phase == pb.PHASE_OVER
                commands = self._games.spawn(self._take_commands(game_id, viewer))
                try:
                    # In a task of its own, so that each message does not wake every caller of this.
                    await asyncio.create_task(viewer.send_until_game_over(self._turnstile))
                    if was_over:
                        await asyncio.wait([commands], timeout=LINGER_S)
                finally:
                    viewer.has_left = True
                    if not viewer.is_submitting:
                        commands.cancel()

    async def watch_game(self, request: pb.WatchGameRequest, stream: Stream) -> None:
        game_id, after = _checked(request)
        with self._games.use(game_id) as game:
            async with game.viewing(stream, after, to_play=False) as viewer:
                await viewer.send_until_game_over(self._turnstile)

    async def submit_command(
        self, request: pb.SubmitCommandRequest, caller: Caller
    ) -> pb.SubmitCommandResponse:
        game_id, command = check_id(request.game_id, "game_id"), decode_command(request.command)
        submitting = self._games.spawn(self._submit(game_id, caller, command))
        return pb.SubmitCommandResponse(sequence=await shielded(submitting))

    async def get_game(self, request: pb.GetGameRequest, caller: Caller) -> pb.GetGameResponse:
        with self._games.use(check_id(request.game_id, "game_id")) as game:
            return pb.GetGameResponse(update=await game.snapshot(caller))

    async def list_live_games(
        self, request: pb.ListLiveGamesRequest, caller: Caller
    ) -> pb.ListLiveGamesResponse:
        page = Page.parse("live", request.page_size, request.page_token)
        game_ids, token = await self._schedule.games_of(caller.id, page)
        response = pb.ListLiveGamesResponse(next_page_token=token)
        for game_id in game_ids:
            with self._games.use(game_id) as game:
                if (update := await game.snapshot(caller)).phase != pb.PHASE_OVER:
                    response.games.append(update)
        return response

    async def _take_commands(self, game_id: str, viewer: Viewer) -> None:
        """Whatever is wrong with a message, it gets an answer and the stream stays open."""
        stream = viewer.stream
        while not viewer.has_left:
            request_id = ""
            try:
                request = await stream.receive(pb.PlayRequest)
                if request is None:
                    return
                if request.HasField("join"):
                    raise WhistError.of(Reason.JOIN_FIRST, "this stream has already joined a game")
                request_id = check_id(request.command.request_id, "request_id")
                stream.count_call()
                viewer.is_submitting = True
                await self._submit(game_id, stream.caller, decode_command(request.command), viewer)
            except Exception as exception:
                error = as_whist_error(exception, game_id=game_id, request_id=request_id)
                viewer.tell(answer=pb.Answer(request_id=request_id, error=error.to_proto()))
            viewer.is_submitting = False

    async def _submit(
        self, game_id: str, caller: Caller, command: Command, sender: Viewer | None = None
    ) -> int:
        who = {"game_id": game_id, "player_id": caller.id, "request_id": command.request_id}
        try:
            sequence = await self._games.submit(game_id, caller.id, command, sender)
        except WhistError as error:
            self._metrics.refusals.labels(error.reason).inc()
            log.info("command failed", reason=error.reason, **who)
            raise
        log.debug("command accepted", sequence=sequence, **who)
        return sequence


async def _receive_join(stream: Stream) -> pb.WatchGameRequest:
    with suppress(TimeoutError):
        async with asyncio.timeout(JOIN_WITHIN_S):
            request = await stream.receive(pb.PlayRequest)
        if request and request.HasField("join"):
            return request.join
    message = f"a Play stream must begin with a join, within {JOIN_WITHIN_S} seconds"
    raise WhistError.of(Reason.JOIN_FIRST, message)


def _checked(request: pb.WatchGameRequest) -> tuple[str, int | None]:
    if request.after_sequence < 0:
        raise WhistError.of(Reason.INVALID_VALUE, "after_sequence may not be negative")
    after = request.after_sequence if request.HasField("after_sequence") else None
    return check_id(request.game_id, "game_id"), after
