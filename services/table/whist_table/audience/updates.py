"""The messages that tell a viewer about a game. Nothing else sends any of a game's state."""

from collections.abc import Iterable, Sequence

from whist.v1.events_pb2 import Event
from whist.v1.table_pb2 import PHASE_OVER, PlayResponse, Update
from whist_protocol.cards import ENCODED_MOVES
from whist_protocol.secrecy import looks_the_same_to_all, seen_by
from whist_protocol.views import encode_view
from whist_rules import view_of
from whist_table.game.state import GameState


def update_for(state: GameState, connected: Sequence[int], seat: int | None) -> Update:
    return _message_for(state, connected, seat, ()).update


def messages_for(
    state: GameState, connected: Sequence[int], seats: Iterable[int | None], events: Sequence[Event]
) -> dict[int | None, bytes]:
    """Each seat's update, ready to send. After most moves, all but one share a message.

    A `PlayResponse` with only an update has the same bytes as a `WatchGameResponse`.
    """
    message = _message_for(state, connected, None, events)
    messages = dict.fromkeys(seats, message.SerializeToString())
    private = [at for at, event in enumerate(events) if not looks_the_same_to_all(event)]
    for seat in messages:
        if seat is not None and (private or not state.turn or seat == state.turn.seat):
            own = PlayResponse()
            own.CopyFrom(message)
            for at in private:
                seen_by(events[at], seat, into=own.update.events[at])
            _add_prompt(own.update, state, seat)
            messages[seat] = own.SerializeToString()
    return messages


def snapshot_for(state: GameState, connected: Sequence[int], seat: int | None) -> Update:
    update = update_for(state, connected, seat)
    update.view.CopyFrom(encode_view(view_of(state.game, seat)))
    update.view.opened.CopyFrom(seen_by(state.opening, seat).game_opened)
    if state.phase == PHASE_OVER:
        update.view.ended.CopyFrom(seen_by(state.last.event, seat).game_ended)
    return update


def joined(messages: Iterable[bytes]) -> bytes:
    """One message that says all that several in a row do. None may have a view or an answer."""
    *earlier, whole = map(PlayResponse.FromString, messages)
    events = [event for message in (*earlier, whole) for event in message.update.events]
    del whole.update.events[:]
    whole.update.events.extend(events)
    return whole.SerializeToString()


def _message_for(
    state: GameState, connected: Sequence[int], seat: int | None, events: Iterable[Event]
) -> PlayResponse:
    """Filled in place, since protobuf copies a message that is put in another."""
    message = PlayResponse()
    update = message.update
    for event in events:
        seen_by(event, seat, into=update.events.add())
    update.sequence = state.sequence
    update.phase = state.phase
    update.controls.extend([each.control for each in state.seats])
    update.connected_seats.extend(connected)
    if state.turn:
        update.turn.CopyFrom(state.turn)
    if state.last.seal:
        update.seal.CopyFrom(state.last.seal)
    if seat is not None:
        _add_prompt(update, state, seat)
    return message


def _add_prompt(update: Update, state: GameState, seat: int) -> None:
    update.randomness_wanted = state.owes_randomness(seat)
    if state.is_played_by_a_person(seat):
        moves = view_of(state.game, seat).legal_moves
        update.legal_moves.extend([ENCODED_MOVES[move] for move in moves])
