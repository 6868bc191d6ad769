"""Puts the lobby service together."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from prometheus_client import Gauge

from whist_lobby import SCHEMA
from whist_lobby.accounts.api_tokens import end_expired_tokens
from whist_lobby.accounts.membership import follow_the_setting
from whist_lobby.accounts.name_claims import note_older_names
from whist_lobby.accounts.providers.flows import drop_expired_flows
from whist_lobby.accounts.resting import drop_ended_rests
from whist_lobby.accounts.sessions import drop_expired_sessions
from whist_lobby.api import (
    accounts,
    admin,
    api_tokens,
    chat,
    club,
    invitations,
    player,
    practice,
    providers,
    quick_match,
    reports,
    rooms,
    seasons,
    tournaments,
)
from whist_lobby.infrastructure.allowances import Allowances
from whist_lobby.infrastructure.changes import Changes
from whist_lobby.infrastructure.clients import Clients
from whist_lobby.infrastructure.environment import Environment
from whist_lobby.infrastructure.line import Line
from whist_lobby.infrastructure.passwords import PasswordHasher
from whist_lobby.infrastructure.uptime import Uptime
from whist_lobby.matching import matcher, queue
from whist_lobby.moderation.games import deliver_pending_acts
from whist_lobby.moderation.players import lift_ended_bans
from whist_lobby.notices import turns, watchers
from whist_lobby.players.personal_data import erase_lost_guests
from whist_lobby.players.reports import drop_expired_reports
from whist_lobby.practice.games import FixedSecrets
from whist_lobby.rewinding import Rewinder
from whist_lobby.rooms import games, listings, store
from whist_lobby.rooms.chat import drop_expired_messages
from whist_lobby.rooms.invitations import settle_overtaken_invitations
from whist_lobby.rooms.upkeep import Upkeep
from whist_lobby.tournaments import rounds
from whist_lobby.tournaments import store as tournament_store
from whist_protocol.topics import GAME_ENDED, LOG_NOTICES
from whist_service.access.keys import private_key, public_key
from whist_service.access.rate_limit import RateLimit
from whist_service.access.revocations import drop_old_revocations
from whist_service.access.tokens import pulse_token
from whist_service.bus import Bus
from whist_service.clock import to_datetime
from whist_service.process.host import Host
from whist_service.process.tasks import BackgroundTasks, Step
from whist_service.setup_errors import SetupError


async def build(host: Host, fixed_secrets: FixedSecrets | None = None) -> Environment:
    """Only a practice server is given `fixed_secrets`."""
    settings, clock, key = host.settings, host.clock, private_key(host.settings, "token_key")
    if key.public_key() != public_key(settings, "token_public_key"):
        raise SetupError("WHIST_TOKEN_PUBLIC_KEY is not the public half of WHIST_TOKEN_KEY")
    clients, bus = Clients(host, key), host.bus("lobby")
    database, spare = await host.database("lobby", SCHEMA), await host.database("lobby")
    env = Environment(
        settings=settings,
        now=lambda: to_datetime(clock()),
        database=database,
        allowances=Allowances(database, clock),
        clients=clients,
        openings=Line(host.tasks, games.AT_ONCE),
        room_changes=Changes(bus, "rooms.changed", partial(store.SQL.versions, database)),
        ticket_changes=Changes(bus, "tickets.changed", partial(queue.SQL.versions, database)),
        hasher=PasswordHasher(),
        token_key=key,
        enforce_revocations=host.enforce_revocations,
    )
    waiting = Gauge("whist_games_waiting", "Rooms in line for the table", registry=host.metrics)
    waiting.set_function(env.openings.__len__)
    await follow_the_setting(env)
    await note_older_names(database)
    # Calls that need no token have a pool of their own, so a flood of them holds up no others.
    for_strangers = replace(env, database=spare, allowances=Allowances(spare, clock))
    refreshes = RateLimit("refreshes", settings.max_refreshes_per_address_per_s, clock)
    accounts.add_signing_in(accounts_api := accounts.accounts_api(env), for_strangers, refreshes)
    host.expose(accounts_api, rooms.rooms_api(env, pages := listings.Listings(database)))
    host.expose(chat.chat_api(env), admin.admin_api(env))
    host.expose(club.club_api(env, for_strangers), reports.reports_api(env))
    deserted: dict[str, str] = {}
    host.expose(quick_match.quick_match_api(env, deserted))
    match = partial(matcher.match_players, env, Uptime(env.now), deserted)
    host.tasks.repeat("match players", match, every_s=0.5)
    host.expose(practice.practice_api(env, fixed_secrets))
    host.expose(api_tokens.api_tokens_api(env, for_strangers, refreshes))
    host.expose(providers.providers_api(env, for_strangers))
    listening, live = watchers.Watchers(database), turns.Turns(env)
    host.expose(invitations.invitations_api(env), player.player_api(env, listening, live))
    _keep_players_told(host.tasks, env, bus, listening, live)

    _run_tournaments(host, env, bus)

    hear = partial(games.hear_of_endings, env)
    host.tasks.repeat("consume results", partial(bus.consume_news, GAME_ENDED, hear))
    for name in ("first", "later"):
        refresh = partial(pages.refresh, first=name == "first")
        wake = host.tasks.repeat(f"refresh {name} pages of rooms", refresh, rest_s=listings.REST_S)
        env.room_changes.listeners.append(partial(_wake_if, bool, wake))
    _repeat_the_upkeep(host.tasks, env, Upkeep(env, listening.present))
    await host.send_pulses(pulse_token(key, "lobby"))  # With no lobby, players' tokens run out.
    return env


def _keep_players_told(
    tasks: BackgroundTasks,
    env: Environment,
    bus: Bus,
    listening: watchers.Watchers,
    live: turns.Turns,
) -> None:
    wake = tasks.repeat("wake players", listening.wake_those_concerned, rest_s=watchers.REST_S)
    env.room_changes.listeners.append(partial(_wake_if, listening.hear_of_room, wake))
    env.ticket_changes.listeners.append(listening.wake)
    tasks.repeat("poll players' notices", listening.poll, watchers.POLL_EVERY_S)
    wake = tasks.repeat("follow turns", live.catch_up, rest_s=turns.REST_S)
    bus.listen(LOG_NOTICES, partial(_wake_if, live.hear, wake))
    tasks.repeat("poll turns", live.poll, turns.POLL_EVERY_S)


def _run_tournaments(host: Host, env: Environment, bus: Bus) -> None:
    # Never announced. Polling alone keeps a board's watchers to one message a second.
    changes = Changes(
        bus, "tournaments.changed", partial(tournament_store.SQL.versions, env.database)
    )
    host.expose(tournaments.tournaments_api(env, changes), seasons.seasons_api(env))
    host.tasks.repeat("poll watched tournaments", changes.poll, every_s=1)
    host.tasks.repeat(
        "take in tournaments' results", partial(rounds.take_in_results, env), every_s=1
    )
    host.tasks.repeat("advance tournaments", partial(rounds.advance_those_due, env), every_s=0.5)


def _wake_if(matters: Callable[[Any], bool], wake: Callable[[], None], news: object) -> None:
    if matters(news):
        wake()


def _repeat_the_upkeep(tasks: BackgroundTasks, env: Environment, upkeep: Upkeep) -> None:
    async def drop_what_has_expired() -> None:
        await drop_expired_sessions(env)
        await drop_expired_flows(env)
        await drop_expired_messages(env)
        await drop_expired_reports(env)
        await drop_ended_rests(env.database, env.now())
        await env.allowances.drop_old()
        await drop_old_revocations(env.database, env.now())

    chores: list[tuple[str, Step, float]] = [
        ("follow a clock that was set back", Rewinder(env).run_once, 1),
        ("keep rooms tidy", upkeep.run_once, 1),
        ("retry openings", partial(games.retry_openings, env), 1),
        ("poll watched rooms", env.room_changes.poll, 1),
        ("poll watched tickets", env.ticket_changes.poll, 1),
        ("settle invitations", partial(settle_overtaken_invitations, env), 1),
        ("end expired API tokens", partial(end_expired_tokens, env), 1),
        ("lift ended bans", partial(lift_ended_bans, env), 1),
        ("ask about quiet games", partial(games.ask_about_quiet_games, env), 2),
        ("deliver operators' acts", partial(deliver_pending_acts, env), 2),
    ]
    # In turn, or each second they would take every connection of the pool at once.
    for place, (name, step, every_s) in enumerate(chores):
        tasks.repeat(name, step, every_s, after_s=place / len(chores))
    tasks.repeat("drop what has expired", drop_what_has_expired, every_s=30)
    names = partial(note_older_names, env.database)
    tasks.repeat("note older names", names, every_s=600, after_s=600)
    tasks.repeat("erase lost guests", partial(erase_lost_guests, env), every_s=3600)
