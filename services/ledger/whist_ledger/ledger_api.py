"""LedgerService."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Final

from google.protobuf.timestamp_pb2 import Timestamp

from whist.v1 import ledger_pb2 as pb
from whist.v1.players_pb2 import Player
from whist.v1.proofs_pb2 import Proof
from whist_eventlog.reader import EventLog, game_not_found, read_event
from whist_eventlog.records import Records
from whist_fairness.proofs import annulment_id
from whist_ledger.names import Names
from whist_ledger.projections import games, ratings, rivalries, totals
from whist_ledger.projector import Projector
from whist_protocol.errors import Reason, WhistError
from whist_protocol.events import player_ids
from whist_protocol.replays import replay_of
from whist_rules import HouseRules, InvalidRulesError
from whist_service.inputs import check_id
from whist_service.paging import Page
from whist_service.rate_limit import RateLimit
from whist_service.tokens import Caller

_OVER: Final = [pb.GAME_STATE_FINISHED, pb.GAME_STATE_VOIDED, pb.GAME_STATE_ANNULLED]


@dataclass
class LedgerApi:
    log: EventLog
    records: Records
    projector: Projector
    names: Names
    key_listings: RateLimit

    async def get_replay(
        self, request: pb.GetReplayRequest, caller: Caller
    ) -> pb.GetReplayResponse:
        # Straight from the log, which never changes and is never behind.
        game_id = check_id(request.game_id, "game_id")
        if not (stored := await self.log.game(game_id)):
            raise game_not_found()
        events, seal = [each.event for each in stored], stored[-1].seal
        caller.check_may_see(setup := events[0].game_opened.setup)
        if seal is None and not caller.sees_every_game:
            raise _not_finished()
        replay = replay_of(
            events,
            annulled=bool(await self.records.annulled([game_id])),
            seat=request.seat if request.HasField("seat") else None,
            at=request.at_sequence if request.HasField("at_sequence") else None,
        )
        players = await self.names.look_up(player_ids(setup), caller)
        replay.MergeFrom(pb.GetReplayResponse(seal=seal, players=players))
        return replay

    async def get_proof(self, request: pb.GetProofRequest, caller: Caller) -> pb.GetProofResponse:
        game_id = check_id(request.game_id, "game_id")
        found = await self.records.read([game_id, annulment_id(game_id)])
        if (game := found.get(game_id)) is None or (
            len(game.bodies) == 1 and game.HasField("seal")
        ):
            raise game_not_found()
        if not caller.sees_every_game:  # An auditor gets even a game that is too damaged to read.
            caller.check_may_see(read_event(game.bodies[0]).game_opened.setup)
        if not game.HasField("seal"):
            raise _not_finished()
        return pb.GetProofResponse(
            proof=Proof(game=game, annulment=found.get(annulment_id(game_id)))
        )

    async def list_keys(self, _: pb.ListKeysRequest, address: str) -> pb.ListKeysResponse:
        self.key_listings.spend(address)
        return pb.ListKeysResponse(keys=await self.records.keys())

    async def list_games(
        self, request: pb.ListGamesRequest, caller: Caller
    ) -> pb.ListGamesResponse:
        player_id = request.player_id and check_id(request.player_id, "player_id")
        page = Page.parse(f"games:{player_id}", request.page_size, request.page_token)
        search, tables = _search(request, caller), await self.projector.fresh_tables()
        found, token = await games.find(tables, search, player_id, page)
        everyone = (player for game in found for player in player_ids(game.setup))
        players = await self.names.look_up(everyone, caller)
        return pb.ListGamesResponse(games=found, players=players, next_page_token=token)

    async def get_player_stats(
        self, request: pb.GetPlayerStatsRequest, caller: Caller
    ) -> pb.GetPlayerStatsResponse:
        player_id = check_id(request.player_id or caller.id, "player_id")
        tables, rank = await self.projector.fresh_tables(), 0
        stats = (await totals.read(tables, [player_id]))[player_id]
        if rating := (await ratings.read(tables, [player_id])).get(player_id):
            stats.rating.CopyFrom(rating.to_proto())
            rank = await ratings.rank_of(tables, player_id)
        players = await self.names.look_up([player_id], caller)
        if players == [] and not stats.games:
            raise WhistError.of(Reason.PLAYER_NOT_FOUND, "no player has that id")
        player = players[0] if players else Player(id=player_id)
        return pb.GetPlayerStatsResponse(player=player, stats=stats, rank=rank)

    async def list_rating_changes(
        self, request: pb.ListRatingChangesRequest, caller: Caller
    ) -> pb.ListRatingChangesResponse:
        player_id = check_id(request.player_id or caller.id, "player_id")
        page = Page.parse(f"ratings:{player_id}", request.page_size, request.page_token)
        found, token = await ratings.changes_of(
            await self.projector.fresh_tables(), player_id, page
        )
        return pb.ListRatingChangesResponse(changes=found, next_page_token=token)

    async def list_rivalries(
        self, request: pb.ListRivalriesRequest, caller: Caller
    ) -> pb.ListRivalriesResponse:
        player_id = check_id(request.player_id or caller.id, "player_id")
        opponent_id = check_id(request.opponent_id, "opponent_id") if request.opponent_id else None
        page = Page.parse(f"rivals:{player_id}", request.page_size, request.page_token)
        tables = await self.projector.fresh_tables()
        found, token = await rivalries.of_player(tables, player_id, opponent_id, page)
        await self.names.fill_in([rivalry.opponent for rivalry in found], caller)
        return pb.ListRivalriesResponse(rivalries=found, next_page_token=token)

    async def list_leaders(
        self, request: pb.ListLeadersRequest, caller: Caller
    ) -> pb.ListLeadersResponse:
        page = Page.parse("leaders", request.page_size, request.page_token)
        found, token = await ratings.leaders(await self.projector.fresh_tables(), page)
        await self.names.fill_in([leader.player for leader in found], caller)
        return pb.ListLeadersResponse(leaders=found, next_page_token=token)


def _search(request: pb.ListGamesRequest, caller: Caller) -> games.Search:
    if request.state not in pb.GameState.values():
        raise WhistError.of(Reason.INVALID_ENUM, "state is unknown")
    try:
        rules = HouseRules.parse(request.rules).as_text()
    except InvalidRulesError as error:
        raise WhistError.of(Reason.INVALID_RULES, str(error)) from None
    has_end = request.HasField("end_time")
    return games.Search(
        states=[request.state] if request.state else [*_OVER],
        start=_moment(request.start_time),
        end=_moment(request.end_time) if has_end else datetime.max.replace(tzinfo=UTC),
        rules=[f"{name}={rules[name]}" for name in request.rules],
        viewer_id=None if caller.sees_every_game else caller.id,
    )


def _moment(time: Timestamp) -> datetime:
    try:
        return time.ToDatetime(UTC)
    except (ValueError, OverflowError):
        raise WhistError.of(Reason.INVALID_VALUE, "a time is outside the years 1 to 9999") from None


def _not_finished() -> WhistError:
    return WhistError.of(Reason.GAME_NOT_FINISHED, "the game is still being played")
