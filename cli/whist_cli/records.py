"""The record of a game that was played on a server."""

from collections.abc import Iterator, Sequence

from whist.v1.events_pb2 import Actor, Event
from whist.v1.ledger_pb2 import GetReplayResponse
from whist_protocol.cards import decode_rules
from whist_protocol.events import decode_event
from whist_rules import Record, game_record


def record_of(replay: GetReplayResponse) -> Record:
    game, seats = replay.game, replay.game.setup.seats
    names = {player.id: player.name for player in replay.players}
    played = filter(None, map(decode_event, replay.events))
    record = game_record(len(seats), decode_rules(game.setup.rules, len(seats)), played)
    _add_who_moved(record, replay.events)
    return {
        "game_id": game.game_id,
        **record,
        "standings": list(game.result.standings) or None,
        "voided": not game.HasField("result"),
        "players": [
            {
                "id": seat.player_id or None,
                "name": names.get(seat.player_id),
                "bot": seat.bot or None,
            }
            for seat in seats
        ],
        "resigned": [
            e.player_resigned.seat for e in replay.events if e.HasField("player_resigned")
        ],
        "rated": game.setup.rated,
        "turn_timeout_s": game.setup.turn_timeout.seconds,
        "opened_at": game.open_time.ToJsonString(),
        "ended_at": game.end_time.ToJsonString(),
    }


def _add_who_moved(record: Record, events: Sequence[Event]) -> None:
    def actors(*kinds: str) -> Iterator[str]:
        moves = (event for event in events if event.WhichOneof("kind") in kinds)
        return (Actor.Name(event.actor).removeprefix("ACTOR_").lower() for event in moves)

    plays, calls = actors("card_played", "knocked"), actors("trumps_called")
    for hand in record["hands"]:
        hand["called_by"] = None if hand["caller"] is None else next(calls)
        for trick in hand["tricks"]:
            for play in trick["plays"]:
                play["by"] = next(plays)
