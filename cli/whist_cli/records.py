"""The record of a game that was played on a server."""

from whist.v1.ledger_pb2 import GetReplayResponse
from whist_protocol.cards import decode_rules
from whist_protocol.events import decode_event
from whist_rules import Record, game_record


def record_of(replay: GetReplayResponse) -> Record:
    game, seats = replay.game, replay.game.setup.seats
    names = {player.id: player.name for player in replay.players}
    played = filter(None, map(decode_event, replay.events))
    return {
        "game_id": game.game_id,
        **game_record(len(seats), decode_rules(game.setup.rules, len(seats)), played),
        "standings": list(game.result.standings),
        "players": [{"id": seat.player_id, "name": names.get(seat.player_id)} for seat in seats],
        "opened_at": game.open_time.ToJsonString(),
        "ended_at": game.end_time.ToJsonString(),
    }
