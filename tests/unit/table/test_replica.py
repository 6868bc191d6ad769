"""A whole replica, handed an environment with no server, thread or real time in it."""

import asyncio
from collections import defaultdict
from random import Random

from prometheus_client import CollectorRegistry

from tests.support.forgery import KEY, KEYS, START_MS
from tests.support.memory_store import MemoryStore
from whist.v1.events_pb2 import GameSetup
from whist.v1.proofs_pb2 import Proof
from whist_audit import verify
from whist_bots import STRATEGIES
from whist_fairness.proofs import Signer
from whist_service.process.tasks import BackgroundTasks
from whist_service.settings import Settings
from whist_table.game.commands import PlayerCommand, Resign
from whist_table.replica.control import open_game
from whist_table.replica.environment import Environment
from whist_table.replica.playing import submit
from whist_table.replica.replica import build_replica

GAME_ID, ADA = (f"00000000-0000-4000-8000-00000000000{n}" for n in (1, 2))


class RecordingBus:
    def __init__(self):
        self.sent = defaultdict(asyncio.Event)

    def listen(self, topic, listener):
        pass

    async def publish(self, topic, *_):
        self.sent[topic].set()

    publish_news = publish


async def game_left_to_bots(seed):
    random, bus, store, tasks = Random(seed), RecordingBus(), MemoryStore(), BackgroundTasks()

    async def ask_bot(bot, view):
        return STRATEGIES[bot](view, random)

    env = Environment(store, bus, tasks, START_MS.__int__, random, ask_bot, Signer(KEY), Settings())
    replica = await build_replica(env, CollectorRegistry())
    setup = GameSetup(seats=[{"player_id": ADA}, {"bot": "easy"}], turn_timeout={"seconds": 30})
    tasks.start()
    await open_game(replica, GAME_ID, setup)
    await submit(replica, GAME_ID, PlayerCommand(ADA, "a request", Resign()))
    await bus.sent["games.ended"].wait()
    await tasks.stop()
    return await store.record(GAME_ID)


async def test_the_same_seed_gives_the_same_game_byte_for_byte():
    first, again, other = [await game_left_to_bots(seed) for seed in (1, 1, 2)]
    assert first == again != other
    assert verify(Proof(game=first), KEYS).events[-1].game_ended.result.standings == [2, 1]
