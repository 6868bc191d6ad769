"""Everyone who follows one game on this replica."""

from collections import Counter
from collections.abc import Sequence

from whist.v1.events_pb2 import Event
from whist.v1.table_pb2 import PHASE_OVER, Answer
from whist_protocol.errors import Reason, WhistError
from whist_service.counting import count_down
from whist_table.presence import Presence, seats_of
from whist_table.state import GameState
from whist_table.updates import updates_for
from whist_table.viewer import Viewer


class Audience:
    def __init__(self, game_id: str, presence: Presence, max_spectators: int) -> None:
        self._game_id = game_id
        self._presence = presence
        self._max_spectators = max_spectators
        self._viewers: set[Viewer] = set()
        self._streams_by_seat: Counter[int | None] = Counter()
        self.connected_seats = seats_of(presence.of(game_id))
        """On any replica."""

    @property
    def is_empty_everywhere(self) -> bool:
        return not self._viewers and not self._presence.of(self._game_id)

    def add(self, viewer: Viewer, state: GameState) -> None:
        if viewer.seat is None and self._streams_by_seat[None] >= self._max_spectators:
            message = f"this game has its limit of {self._max_spectators} spectators"
            raise WhistError.of(Reason.TOO_MANY_STREAMS, message, retry_after_s=5)
        self._streams_by_seat[viewer.seat] += 1
        self.check_presence(state)
        viewer.first.connected_seats[:] = self.connected_seats
        self._viewers.add(viewer)

    def remove(self, viewer: Viewer, state: GameState | None) -> None:
        self._viewers.discard(viewer)
        count_down(self._streams_by_seat, viewer.seat)
        self.check_presence(state)

    def check_presence(self, state: GameState | None) -> None:
        self._presence.set_here(self._game_id, frozenset(self._streams_by_seat))
        connected = seats_of(self._presence.of(self._game_id))
        if connected != self.connected_seats:
            self.connected_seats = connected
            self.send_heartbeat(state)

    def send_heartbeat(self, state: GameState | None) -> None:
        if state and state.phase != PHASE_OVER:
            self.tell(state, [])

    def tell(
        self,
        state: GameState,
        events: Sequence[Event],
        sender: Viewer | None = None,
        answer: Answer | None = None,
    ) -> None:
        if self._viewers:
            updates = updates_for(state, self.connected_seats, self._streams_by_seat, events)
            for viewer in self._viewers:
                viewer.tell(updates[viewer.seat], answer if viewer is sender else None)

    def dismiss(self, error: WhistError) -> None:
        for viewer in self._viewers:
            viewer.stream.end(error)
        self._viewers.clear()
