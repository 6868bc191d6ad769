"""Puts the lobby service together."""

from functools import partial

from whist.v1 import accounts_pb2, lobby_pb2
from whist_lobby import SCHEMA
from whist_lobby.accounts import Accounts
from whist_lobby.changes import POLL_EVERY_S, Changes
from whist_lobby.lobby_api import LobbyApi
from whist_lobby.room_games import RoomGames
from whist_lobby.rooms import Rooms
from whist_lobby.table_link import TableLink
from whist_service.host import Host
from whist_service.keys import private_key, public_key
from whist_service.settings import SetupError


async def build(host: Host) -> None:
    settings, clock = host.settings, host.clock
    key = private_key(settings, "token_key")
    if key.public_key() != public_key(settings, "token_public_key"):
        raise SetupError("WHIST_TOKEN_PUBLIC_KEY is not the public half of WHIST_TOKEN_KEY")
    table = TableLink(host.channel_to("table"), key, clock)
    bus = host.bus("lobby")
    database = await host.database("lobby", SCHEMA)

    accounts = Accounts(database, key, settings, clock)
    changes = Changes(database, bus)
    rooms = Rooms(database, changes, clock, settings.max_open_rooms_per_player)
    games = RoomGames(database, changes, table, clock)

    host.repeat("drop expired sessions", accounts.drop_expired_sessions, every_s=600)
    host.repeat("poll watched rooms", changes.poll, POLL_EVERY_S)
    host.repeat("retry openings", games.retry_openings, every_s=1)
    host.repeat("ask about quiet games", games.ask_about_quiet_games, every_s=2)
    host.keep_running("consume results", partial(games.consume_results, bus))

    host.expose(
        accounts_pb2.DESCRIPTOR.services_by_name["AccountService"],
        accounts,
        open_to_all=("SignInAsGuest", "RefreshSession"),
    )
    lobby = LobbyApi(rooms, games, changes)
    host.expose(lobby_pb2.DESCRIPTOR.services_by_name["LobbyService"], lobby)
