"""Puts a replica together from its environment."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from prometheus_client import CollectorRegistry

from whist_eventlog.store import Addition, StoredEvent
from whist_eventlog.writer import Writer
from whist_protocol.topics import LOG_NOTICES, PRESENCE
from whist_service.calls.streams import HEARTBEAT_S
from whist_table.audience.audience import CHECKS_PER_HEARTBEAT
from whist_table.audience.presence import SHARE_EVERY_S, Presence
from whist_table.audience.viewer import SPECTATORS_PER_LOOP_TURN
from whist_table.replica import news, notices, scheduler
from whist_table.replica.cache import GameCache
from whist_table.replica.environment import Environment
from whist_table.replica.intake import Intake
from whist_table.replica.metrics import TableMetrics
from whist_table.replica.runner import GameRunner
from whist_table.replica.timekeeper import Timekeeper

NewRunner = Callable[[Environment, Timekeeper, Writer, Presence, str], GameRunner]


@dataclass(slots=True)
class Replica:
    env: Environment
    time: Timekeeper
    games: GameCache
    writer: Writer
    metrics: TableMetrics
    turnstile: asyncio.Semaphore
    """For spectators."""
    intake: Intake = field(default_factory=Intake)
    waiting_commands: Counter[tuple[str, str]] = field(default_factory=Counter)


async def build_replica(
    env: Environment, registry: CollectorRegistry, new_runner: NewRunner = GameRunner
) -> Replica:
    """It runs once its environment's tasks are started."""
    repeat, metrics = env.tasks.repeat, TableMetrics(registry)
    replica_id = env.random.randbytes(8).hex()
    await (time := Timekeeper(env, replica_id)).start()
    metrics.lead.set_function(time.lead_s)
    grown: dict[str, StoredEvent] = {}
    relay_news = partial(news.relay_news, env, metrics)
    relay = repeat("relay news", relay_news, news.POLL_EVERY_S, news.REST_S)
    announce = repeat("send notices", partial(notices.announce, env.bus, grown), 60, notices.REST_S)

    def after_commit(added: Addition) -> None:
        grown[added.game_id] = last = added.events[-1]
        metrics.count(added.events)
        announce()
        if last.seal or last.event.sequence == 1:
            relay()
        if last.seal:
            env.after_seal()

    writer = Writer(time.append, after_commit, env.settings.max_waiting_for_database, registry)
    presence = Presence(replica_id, partial(env.bus.publish, PRESENCE), env.monotonic)
    games = GameCache(partial(new_runner, env, time, writer, presence), env.monotonic)
    repeat("write the log", writer.run)
    repeat("drop idle games", games.drop_idle_games, every_s=5)
    due_games = scheduler.Scheduler(env, time, games, metrics)
    repeat("attend to due games", due_games.poll, scheduler.EVERY_S)

    others = notices.Follower(games, env.store, await env.store.head())
    repeat("poll the log", others.poll, notices.POLL_EVERY_S)
    catch_up = repeat("follow notices", others.catch_up, every_s=60)
    env.bus.listen(LOG_NOTICES, lambda notice: catch_up() if others.hear(notice) else None)

    _keep_audiences_informed(env, games, presence)
    return Replica(env, time, games, writer, metrics, asyncio.Semaphore(SPECTATORS_PER_LOOP_TURN))


def _keep_audiences_informed(env: Environment, games: GameCache, presence: Presence) -> None:
    def check_presence(game_ids: Iterable[str]) -> None:
        for runner in filter(None, map(games.runners.get, game_ids)):
            runner.audience.check_presence(runner.state)

    async def share_presence() -> None:
        check_presence(await presence.share())

    async def send_heartbeats() -> None:
        for runner in list(games.runners.values()):
            if runner.audience.is_owed_a_heartbeat():
                runner.audience.send_heartbeat(runner.state)
                await asyncio.sleep(0)  # Moves go on while thousands of games are gone through.

    env.tasks.repeat("send heartbeats", send_heartbeats, HEARTBEAT_S / CHECKS_PER_HEARTBEAT)
    env.tasks.repeat("share presence", share_presence, SHARE_EVERY_S)
    env.bus.listen(PRESENCE, lambda notice: check_presence(presence.hear(notice)))
