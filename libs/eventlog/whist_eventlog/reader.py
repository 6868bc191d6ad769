"""Reading the log: by game, or across all games by position."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from whist.v1.events_pb2 import Event, GameOpened
from whist.v1.proofs_pb2 import Seal
from whist_protocol.errors import Reason, WhistError
from whist_protocol.events import FORMAT_VERSION
from whist_rules import RULES_VERSION
from whist_service.database import Database, load_queries

SQL: Final = load_queries("whist_eventlog")


class StoredEvent(NamedTuple):
    event: Event
    body: bytes
    hash: bytes
    seal: Seal | None


class Milestone(NamedTuple):
    """A game's first event, or its last; or an annulment, which has nothing in `opened`."""

    position: int
    opened: GameOpened
    event: Event


class EventLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def game(self, game_id: str, after_sequence: int = 0) -> list[StoredEvent]:
        rows = await self._database.fetch(SQL["game_events"], game_id, after_sequence)
        stored = [
            StoredEvent(read_event(body), body, hash_, seal and Seal.FromString(seal))
            for body, hash_, seal in rows
        ]
        return [] if stored and stored[0].event.HasField("game_annulled") else stored

    async def last_sequence(self, game_id: str) -> int:
        ((sequence,),) = await self._database.fetch(SQL["last_sequence"], game_id)
        return int(sequence)

    async def head(self) -> int:
        ((position,),) = await self._database.fetch(SQL["head"])
        return int(position)

    async def progress(self, after_position: int) -> tuple[dict[str, int], int]:
        """The latest sequence of each game that has grown since a position, and the new head."""
        rows = await self._database.fetch(SQL["progress"], after_position)
        head = max((position for _, _, position in rows), default=after_position)
        return {game_id: sequence for game_id, sequence, _ in rows}, head

    async def milestones(self, after_position: int, limit: int) -> list[Milestone]:
        rows = await self._database.fetch(SQL["milestones"], after_position, limit)
        return [
            Milestone(
                row["position"], read_event(row["opening"]).game_opened, read_event(row["body"])
            )
            for row in rows
        ]

    async def ended_games(self, game_ids: Sequence[str]) -> list[str]:
        return [game_id for (game_id,) in await self._database.fetch(SQL["ended_games"], game_ids)]

    async def news_checkpoint(self) -> int:
        ((position,),) = await self._database.fetch(SQL["news_checkpoint"])
        return int(position)

    async def advance_news_checkpoint(self, position: int) -> None:
        await self._database.fetch(SQL["advance_news_checkpoint"], position)


def game_not_found() -> WhistError:
    return WhistError.of(Reason.GAME_NOT_FOUND, "no game has that id")


def read_event(body: bytes) -> Event:
    """Half understanding a game would be worse than leaving it to a newer replica."""
    event = Event.FromString(body)
    opened = event.game_opened
    is_newer = opened.format_version > FORMAT_VERSION or opened.rules_version > RULES_VERSION
    if is_newer or event.WhichOneof("kind") is None:
        message = "this game was written by a newer release than this replica's"
        raise WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, message)
    return event
