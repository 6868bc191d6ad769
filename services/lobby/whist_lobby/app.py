"""Puts the lobby service together."""

from functools import partial

from whist.v1 import accounts_pb2, admin_pb2, chat_pb2, lobby_pb2, quick_match_pb2
from whist_lobby import SCHEMA
from whist_lobby.accounts.api import OPEN_TO_ALL, AccountApi
from whist_lobby.accounts.entrance import Entrance
from whist_lobby.accounts.erasing import erase_lost_guests
from whist_lobby.accounts.sessions import Sessions
from whist_lobby.admin.acts import Acts
from whist_lobby.admin.api import AdminApi
from whist_lobby.allowances import drop_old_allowances
from whist_lobby.changes import POLL_EVERY_S, Changes
from whist_lobby.links import Links
from whist_lobby.matching import matcher, queue
from whist_lobby.rooms import listings, store, upkeep
from whist_lobby.rooms.api import LobbyApi
from whist_lobby.rooms.chat import Chat
from whist_lobby.rooms.games import RoomGames
from whist_lobby.rooms.seating import Seating
from whist_service.bus import Bus
from whist_service.host import Host
from whist_service.keys import private_key, public_key
from whist_service.revocations import drop_old_revocations
from whist_service.settings import SetupError


async def build(host: Host) -> None:
    settings, clock = host.settings, host.clock
    key = private_key(settings, "token_key")
    if key.public_key() != public_key(settings, "token_public_key"):
        raise SetupError("WHIST_TOKEN_PUBLIC_KEY is not the public half of WHIST_TOKEN_KEY")
    links, bus = Links(host, key), host.bus("lobby")
    # Calls that need no token have a pool of their own, so a flood of them holds up no others.
    database, for_strangers = await host.database("lobby", SCHEMA), await host.database("lobby")

    changes = Changes(database, bus, "rooms.changed", store.SQL["versions"])
    rooms = store.RoomStore(database, changes, settings, clock)
    _build_rooms_and_matching(host, bus, rooms, links)
    chat = Chat(rooms, settings, clock)
    host.expose(chat_pb2.DESCRIPTOR, chat)

    acts = Acts(database, links, clock)
    host.repeat("deliver operators' acts", acts.deliver_pending, every_s=2)
    admin = AdminApi(database, acts, rooms, links, clock, host.enforce_revocations)
    host.expose(admin_pb2.DESCRIPTOR, admin)

    sessions = Sessions(for_strangers, key, settings.token_lifetime_s, clock)
    entrance = Entrance(for_strangers, sessions, settings, clock)
    accounts = AccountApi(
        database, entrance, sessions, rooms, chat, acts, clock, host.enforce_revocations
    )
    host.expose(accounts_pb2.DESCRIPTOR, accounts, open_to_all=OPEN_TO_ALL)

    async def drop_what_has_expired() -> None:
        await sessions.drop_expired()
        await chat.drop_expired()
        await drop_old_allowances(database, clock)
        await drop_old_revocations(database)

    host.repeat("erase lost guests", partial(erase_lost_guests, rooms), every_s=3600)
    host.repeat("drop what has expired", drop_what_has_expired, every_s=30)


def _build_rooms_and_matching(host: Host, bus: Bus, rooms: store.RoomStore, links: Links) -> None:
    games = RoomGames(rooms, links)
    host.repeat("poll watched rooms", rooms.changes.poll, POLL_EVERY_S)
    host.repeat("keep rooms tidy", upkeep.Upkeep(rooms).run_once, upkeep.EVERY_S)
    host.repeat("retry openings", games.retry_openings, every_s=1)
    host.repeat("ask about quiet games", games.ask_about_quiet_games, every_s=2)
    host.keep_running("consume results", partial(games.consume_results, bus))

    pages = listings.Listings(rooms)
    for name, refresh in (("first", pages.refresh_first), ("later", pages.refresh_later)):
        chore = host.repeat(
            f"refresh {name} pages of rooms", refresh, listings.POLL_EVERY_S, listings.REST_S
        )
        rooms.changes.listeners.append(chore.wake)
    seating = Seating(rooms, host.settings, host.clock)
    host.expose(lobby_pb2.DESCRIPTOR, LobbyApi(rooms, seating, games, pages))

    tickets = Changes(rooms.database, bus, "tickets.changed", queue.SQL["versions"])
    host.repeat("poll watched tickets", tickets.poll, POLL_EVERY_S)
    matching = matcher.Matcher(rooms, games, tickets, host.settings.match_bots_after_s)
    host.repeat("match players", matching.run_once, matcher.EVERY_S)
    waiting = queue.Queue(rooms, games, tickets, links, seating.new_rooms, host.settings)
    host.expose(quick_match_pb2.DESCRIPTOR, waiting)
