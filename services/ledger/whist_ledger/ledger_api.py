"""LedgerService."""

from whist.v1 import ledger_pb2 as pb
from whist.v1.players_pb2 import Player
from whist_eventlog.reader import EventLog, game_not_found
from whist_ledger.finished_game import summarise
from whist_ledger.names import Names
from whist_ledger.projector import SQL, Projector
from whist_protocol.errors import Reason, WhistError
from whist_protocol.events import player_ids
from whist_rules import MAX_SEATS
from whist_service.database import Database
from whist_service.inputs import check_id
from whist_service.paging import Page
from whist_service.tokens import Caller


class LedgerApi:
    def __init__(
        self, database: Database, log: EventLog, projector: Projector, names: Names
    ) -> None:
        self._database = database
        self._log = log
        self._projector = projector
        self._names = names

    async def get_replay(
        self, request: pb.GetReplayRequest, caller: Caller
    ) -> pb.GetReplayResponse:
        # Straight from the log, which never changes and is never behind.
        stored = await self._log.game(check_id(request.game_id, "game_id"))
        if not stored:
            raise game_not_found()
        events = [each.event for each in stored]
        setup = events[0].game_opened.setup
        caller.check_may_see(setup)
        if stored[-1].seal is None:
            raise WhistError.of(Reason.GAME_NOT_FINISHED, "the game is still being played")
        return pb.GetReplayResponse(
            game=summarise(events),
            events=events,
            seal=stored[-1].seal,
            players=await self._names.look_up(player_ids(setup), caller),
        )

    async def list_games(
        self, request: pb.ListGamesRequest, caller: Caller
    ) -> pb.ListGamesResponse:
        player_id = check_id(request.player_id or caller.id, "player_id")
        page = Page.parse(f"games:{player_id}", request.page_size, request.page_token)
        await self._projector.catch_up_for_a_reader()
        found = await self._database.fetch(
            SQL["games_of_player"], player_id, caller.id, page.below, page.rows_to_fetch
        )
        rows, token = page.split(found, "position")
        games = [pb.GameSummary.FromString(row["summary"]) for row in rows]
        everyone = (player for game in games for player in player_ids(game.setup))
        players = await self._names.look_up(everyone, caller)
        return pb.ListGamesResponse(games=games, players=players, next_page_token=token)

    async def get_player_stats(
        self, request: pb.GetPlayerStatsRequest, caller: Caller
    ) -> pb.GetPlayerStatsResponse:
        player_id = check_id(request.player_id or caller.id, "player_id")
        players = await self._names.look_up([player_id], caller)
        if players == []:
            raise WhistError.of(Reason.PLAYER_NOT_FOUND, "no player has that id")
        await self._projector.catch_up_for_a_reader()
        stats = pb.PlayerStats(places=[0] * MAX_SEATS)
        for standing, games, hands, tricks in await self._database.fetch(SQL["totals"], player_id):
            stats.places[standing - 1] = games
            stats.games += games
            stats.hands += hands
            stats.tricks += tricks
        stats.wins = stats.places[0]
        player = players[0] if players else Player(id=player_id)
        return pb.GetPlayerStatsResponse(player=player, stats=stats)
