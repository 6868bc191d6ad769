"""The messages that tell a viewer about a game. Nothing else sends any of a game's state."""

from collections.abc import Iterable, Sequence

from whist.v1.events_pb2 import Event
from whist.v1.table_pb2 import PHASE_OVER, PHASE_PLAYING, Update
from whist_protocol.cards import ENCODED_MOVES
from whist_protocol.secrecy import looks_the_same_to_all, seen_by
from whist_protocol.views import encode_view
from whist_rules import view_of
from whist_table.state import GameState


def update_for(
    state: GameState, connected: Sequence[int], seat: int | None, events: Iterable[Event] = ()
) -> Update:
    update = Update(
        events=[seen_by(event, seat) for event in events],
        sequence=state.sequence,
        phase=state.phase,
        turn=state.turn,
        seal=state.seal,
        controls=[each.control for each in state.seats],
        connected_seats=connected,
    )
    return _with_prompt(update, state, seat)


def updates_for(
    state: GameState, connected: Sequence[int], seats: Iterable[int | None], events: Sequence[Event]
) -> dict[int | None, Update]:
    """The same as `update_for` each seat. After most moves, all but one can share a message."""
    if state.phase != PHASE_PLAYING or not all(map(looks_the_same_to_all, events)):
        return {seat: update_for(state, connected, seat, events) for seat in seats}
    public = update_for(state, connected, None, events)
    updates = dict.fromkeys(seats, public)
    if state.turn and state.turn.seat in updates:
        own = Update()
        own.CopyFrom(public)
        updates[state.turn.seat] = _with_prompt(own, state, state.turn.seat)
    return updates


def snapshot_for(state: GameState, connected: Sequence[int], seat: int | None) -> Update:
    update = update_for(state, connected, seat)
    update.view.CopyFrom(encode_view(view_of(state.game, seat)))
    update.view.opened.CopyFrom(seen_by(state.opening, seat).game_opened)
    if state.phase == PHASE_OVER:
        update.view.ended.CopyFrom(seen_by(state.last.event, seat).game_ended)
    return update


def joined(updates: Sequence[Update]) -> Update:
    """One update that says all that several in a row do. None may have a view."""
    whole = Update()
    whole.CopyFrom(updates[-1])
    del whole.events[:]
    for update in updates:
        whole.events.extend(update.events)
    return whole


def _with_prompt(update: Update, state: GameState, seat: int | None) -> Update:
    if seat is not None:
        update.randomness_wanted = state.owes_randomness(seat)
        if state.is_played_by_a_person(seat):
            moves = view_of(state.game, seat).legal_moves
            update.legal_moves.extend([ENCODED_MOVES[move] for move in moves])
    return update
