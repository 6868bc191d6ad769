"""TableControlService: what the lobby asks of the table."""

from typing import Final

import structlog

from whist.v1 import table_control_pb2 as pb
from whist.v1.events_pb2 import GameSetup, Ruling, Seat
from whist_eventlog.records import Records
from whist_eventlog.schedule import Schedule
from whist_eventlog.writer import Addition
from whist_fairness.proofs import CHAIN_START
from whist_protocol.cards import decode_rules, encode_rules
from whist_protocol.errors import Reason, WhistError
from whist_service.inputs import (
    check_bot,
    check_id,
    check_ids,
    check_turn_timeout,
    check_visibility,
)
from whist_service.paging import Page
from whist_service.tokens import Caller
from whist_table.annulling import annul
from whist_table.games import Games
from whist_table.live_game import Replica
from whist_table.news import news_of
from whist_table.recording import first_event

log = structlog.get_logger()
MAX_GAME_IDS: Final = 200


class ControlApi:
    def __init__(
        self, replica: Replica, games: Games, schedule: Schedule, records: Records
    ) -> None:
        self._records = records
        self._games = games
        self._schedule = schedule
        self._replica = replica

    async def open_game(self, request: pb.OpenGameRequest, _: Caller) -> pb.OpenGameResponse:
        game_id, setup = check_id(request.game_id, "game_id"), _checked(request.setup)
        now_ms = self._replica.clock()
        deadline_ms = now_ms + self._replica.settings.randomness_timeout_s * 1000
        first = first_event(game_id, setup, self._replica.signer, now_ms, deadline_ms)
        if await self._replica.writer.append(Addition(game_id, CHAIN_START, [first], deadline_ms)):
            log.info("game opened", game_id=game_id, seats=len(setup.seats))
        else:  # An earlier call won, and only the secret that it stored counts.
            stored = await self._replica.log.game(game_id)
            if stored[0].event.game_opened.setup != setup:
                raise WhistError.of(Reason.GAME_EXISTS, "that id is taken by a different game")
        return pb.OpenGameResponse()

    async def find_ended_games(
        self, request: pb.FindEndedGamesRequest, _: Caller
    ) -> pb.FindEndedGamesResponse:
        game_ids = check_ids(request.game_ids, "game_ids", MAX_GAME_IDS)
        return pb.FindEndedGamesResponse(game_ids=await self._replica.log.ended_games(game_ids))

    async def find_live_games(
        self, request: pb.FindLiveGamesRequest, _: Caller
    ) -> pb.FindLiveGamesResponse:
        page = Page.parse("all live", request.page_size, request.page_token)
        openings, token = await self._schedule.openings(page)
        return pb.FindLiveGamesResponse(games=map(news_of, openings), next_page_token=token)

    async def end_game(self, request: pb.EndGameRequest, _: Caller) -> pb.EndGameResponse:
        game_id = check_id(request.game_id, "game_id")
        await self._games.void(game_id, _checked_ruling(request.ruling))
        log.info("game voided", game_id=game_id, act_id=request.ruling.act_id)
        return pb.EndGameResponse()

    async def append_annulment(
        self, request: pb.AppendAnnulmentRequest, _: Caller
    ) -> pb.AppendAnnulmentResponse:
        game_id = check_id(request.game_id, "game_id")
        await annul(game_id, _checked_ruling(request.ruling), self._replica, self._records)
        log.info("game annulled", game_id=game_id, act_id=request.ruling.act_id)
        return pb.AppendAnnulmentResponse()


def _checked_ruling(ruling: Ruling) -> Ruling:
    return Ruling(
        act_id=check_id(ruling.act_id, "act_id"),
        operator_id=check_id(ruling.operator_id, "operator_id"),
    )


def _checked(setup: GameSetup) -> GameSetup:
    """Built afresh, so that nothing this release does not understand is stored or shown."""
    rules = decode_rules(setup.rules, len(setup.seats))
    seats = [
        Seat(bot=check_bot(seat.bot))
        if seat.HasField("bot")
        else Seat(player_id=check_id(seat.player_id, "each seat's player_id"))
        for seat in setup.seats
    ]
    players = [seat.player_id for seat in seats if seat.player_id]
    if not players:
        raise WhistError.of(Reason.INVALID_VALUE, "a game needs at least one person")
    if len(set(players)) < len(players):
        raise WhistError.of(Reason.INVALID_VALUE, "a player may have only one seat")
    return GameSetup(
        seats=seats,
        rules=encode_rules(rules),
        visibility=check_visibility(setup.visibility),
        rated=setup.rated and len(players) == len(seats),
        turn_timeout=check_turn_timeout(setup.turn_timeout),
    )
