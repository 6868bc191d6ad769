"""A stretch of the log, in the form that projections take."""

import asyncio
from dataclasses import dataclass, field
from typing import Final

from google.protobuf.message import DecodeError

from whist.v1.events_pb2 import Event
from whist.v1.ledger_pb2 import GAME_STATE_FINISHED, GameSummary
from whist_eventlog.reader import read_event
from whist_eventlog.records import Records
from whist_protocol.cards import decode_rules
from whist_protocol.errors import WhistError
from whist_protocol.replays import summarise
from whist_stats.outcomes import Outcome, outcomes_of

MILESTONES: Final = 200


class DamagedGameError(Exception):
    pass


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
            if not await records.annulled([game_id], annulled_through):
                message = (
                    f"game {game_id} is damaged, or from a newer release; restore it or annul it"
                )
                raise DamagedGameError(message) from error
    return batch


def _game(position: int, game_id: str, events: list[Event], annulled: bool) -> Game:
    summary = summarise(events[0], events[-1], annulled)
    if summary.game_id != game_id:
        raise ValueError("the first event does not open this game")
    decode_rules(summary.setup.rules, len(summary.setup.seats))
    counts = summary.state == GAME_STATE_FINISHED
    return Game(position, summary, events, outcomes_of(events) if counts else [])
