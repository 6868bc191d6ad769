"""A stretch of the log, in the form that projections take."""

import asyncio
import uuid
from dataclasses import dataclass, field
from functools import reduce
from typing import Final

import structlog
from google.protobuf.message import DecodeError

from whist.v1.events_pb2 import Event
from whist.v1.ledger_pb2 import GAME_STATE_FINISHED, GameSummary
from whist_eventlog.records import Records
from whist_eventlog.store import read_event
from whist_fairness.proofs import CHAIN_START, chain_hash
from whist_protocol.cards import decode_rules
from whist_protocol.errors import WhistError
from whist_protocol.events import player_ids
from whist_protocol.replays import summarise
from whist_stats.outcomes import Outcome, outcomes_of

log = structlog.get_logger()
MILESTONES: Final = 200


@dataclass(frozen=True, slots=True)
class Game:
    position: int
    """Of the last of its events."""
    summary: GameSummary
    events: list[Event]
    """Only the first, for a game that has just opened."""
    outcomes: list[Outcome]
    """Empty unless the game is finished and counts."""


@dataclass(slots=True)
class Batch:
    games: list[Game] = field(default_factory=list)
    """In log order. A game comes once as it opens, and again as it ends."""
    damaged: list[str] = field(default_factory=list)
    last_position: int = 0
    last_annulment: int = 0


async def read_batch(records: Records, after: int, annulled_through: int) -> Batch | None:
    milestones = await records.milestones(after, MILESTONES)
    if not milestones:
        return None
    ended = [game_id for _, game_id, bodies in milestones if len(bodies) > 1]
    annulled, batch = await records.annulled(ended, annulled_through), Batch()
    for position, game_id, bodies in milestones:
        batch.last_position = position
        await asyncio.sleep(0)  # Calls are answered while a rebuild runs.
        try:
            events = list(map(read_event, bodies))
            if events[0].HasField("game_annulled"):
                batch.last_annulment = position
            else:
                batch.games.append(_game(position, game_id, events, game_id in annulled))
        except (DecodeError, IndexError, ValueError, WhistError) as error:
            if (
                isinstance(error, WhistError)
                and error.retryable
                and await _is_whole(records, game_id)
            ):
                raise  # A newer release wrote it, and a newer ledger must count it.
            log.error("a damaged game is left out of the figures", game_id=game_id)
            if len(bodies) > 1:
                batch.damaged.append(game_id)
    return batch


async def _is_whole(records: Records, game_id: str) -> bool:
    record = (await records.read([game_id]))[game_id]
    return reduce(chain_hash, record.bodies, CHAIN_START) == record.hashes[-1]


def _game(position: int, game_id: str, events: list[Event], annulled: bool) -> Game:
    summary = summarise(events[0], events[-1], annulled)
    _check_can_be_stored(summary, game_id)
    counts = summary.state == GAME_STATE_FINISHED
    return Game(position, summary, events, outcomes_of(events) if counts else [])


def _check_can_be_stored(summary: GameSummary, game_id: str) -> None:
    """One game that failed in a projection would hold up all the games after it."""
    seats, people = len(summary.setup.seats), set(map(uuid.UUID, player_ids(summary.setup)))
    decode_rules(summary.setup.rules, seats)
    for time in (summary.open_time, summary.end_time):
        time.ToDatetime()
    if (
        summary.game_id != game_id
        or len(people) < len(player_ids(summary.setup))
        or not all(1 <= standing <= seats for standing in summary.result.standings)
    ):
        raise ValueError("the game's first or last event is malformed")
