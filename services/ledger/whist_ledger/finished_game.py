"""What the ledger reads out of a finished game's events."""

from collections.abc import Sequence
from typing import NamedTuple

from whist.v1.events_pb2 import Event
from whist.v1.ledger_pb2 import GameSummary


class PlayerResult(NamedTuple):
    player_id: str
    standing: int
    hands: int
    tricks: int


def summarise(events: Sequence[Event]) -> GameSummary:
    first, last = events[0], events[-1]
    return GameSummary(
        game_id=first.game_opened.game_id,
        setup=first.game_opened.setup,
        result=last.game_ended.result if last.game_ended.HasField("result") else None,
        open_time=first.time,
        end_time=last.time,
    )


def player_results(events: Sequence[Event]) -> list[PlayerResult]:
    if events[-1].game_ended.HasField("voided"):
        return []
    deals = [event.hand_dealt for event in events if event.HasField("hand_dealt")]
    scores = [event.hand_ended for event in events if event.HasField("hand_ended")]
    return [
        PlayerResult(
            occupant.player_id,
            standing=events[-1].game_ended.result.standings[seat],
            hands=sum(deal.card_counts[seat] > 0 for deal in deals),
            tricks=sum(score.tricks_won[seat] for score in scores),
        )
        for seat, occupant in enumerate(events[0].game_opened.setup.seats)
        if occupant.player_id
    ]
