"""What the table counts for its operators."""

from collections.abc import Sequence
from typing import Final

import structlog
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from whist.v1 import events_pb2 as pb
from whist_eventlog.store import StoredEvent
from whist_protocol.events import MOVES

log = structlog.get_logger()
_MOVERS: Final = {pb.ACTOR_PLAYER: "player", pb.ACTOR_CLOCK: "clock", pb.ACTOR_BOT: "bot"}


class TableMetrics:
    def __init__(self, registry: CollectorRegistry) -> None:
        moves = Counter("whist_moves", "Moves stored", ["actor"], registry=registry)
        self._moves = {actor: moves.labels(name) for actor, name in _MOVERS.items()}
        self._games_ended = Counter("whist_games_ended", "Games sealed", registry=registry)
        self.refusals = Counter(
            "whist_refusals", "Commands that were not accepted", ["reason"], registry=registry
        )
        self._set_aside = Counter(
            "whist_games_set_aside", "Times that a game could not be read", registry=registry
        )
        self.lead = Gauge(
            "whist_games_ahead_seconds", "How far games are ahead of the time", registry=registry
        )
        self.clock_delay = Histogram(
            "whist_clock_delay_seconds",
            "How long a game had been due when the table looked at it",
            buckets=(0.25, 0.5, 1, 2, 5, 30),
            registry=registry,
        )

    def set_aside(self, game_id: str, error: Exception) -> None:
        self._set_aside.inc()
        log.error("a game is set aside", game_id=game_id, exc_info=error)

    def count(self, commit: Sequence[StoredEvent]) -> None:
        """A move is always the first event of its commit."""
        if commit[0].event.WhichOneof("kind") in MOVES:
            self._moves[commit[0].event.actor].inc()
        if commit[-1].event.HasField("game_ended"):
            self._games_ended.inc()
