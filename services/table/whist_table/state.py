"""All that the table knows of one game: a fold over its stored events."""

from typing import NamedTuple

from whist.v1 import events_pb2 as pb
from whist.v1.proofs_pb2 import Seal
from whist.v1.table_pb2 import PHASE_OVER, PHASE_PLAYING, PHASE_RANDOMNESS, Phase
from whist_eventlog.reader import StoredEvent
from whist_fairness.shuffle import FairChance
from whist_protocol.cards import decode_card, decode_rules, decode_suit
from whist_protocol.events import decode_event
from whist_rules import KNOCK, evolve, new_game
from whist_table.commands import Action, AddRandomness, TakeTurn


class Accepted(NamedTuple):
    action: Action
    sequence: int


class GameState:
    def __init__(self, first: StoredEvent) -> None:
        self.opening = first.event
        self.opened = first.event.game_opened
        setup = self.opened.setup
        self.seats = {seat.player_id: n for n, seat in enumerate(setup.seats) if seat.player_id}
        self.game = new_game(len(setup.seats), decode_rules(setup.rules, len(setup.seats)))
        self.last = first
        self.phase: Phase.ValueType = PHASE_RANDOMNESS
        self.randomness: dict[int, bytes] = {}
        self.turn: pb.TurnBegan | None = None
        self.accepted: dict[tuple[int, str], Accepted] = {}
        """Players' commands, by seat and request id."""
        self._chance: FairChance | None = None

    @property
    def sequence(self) -> int:
        return self.last.event.sequence

    @property
    def seal(self) -> Seal | None:
        return self.last.seal

    @property
    def chance(self) -> FairChance:
        return self._chance or self.chance_given(self.randomness)

    def chance_given(self, randomness: dict[int, bytes]) -> FairChance:
        by_seat = [randomness.get(seat, b"") for seat in range(self.game.board.seats)]
        return FairChance(self.opened.secret, self.opened.game_id, by_seat)

    def owes_randomness(self, seat: int | None) -> bool:
        is_open = self.phase == PHASE_RANDOMNESS
        return is_open and seat in self.seats.values() and seat not in self.randomness

    def apply(self, stored: StoredEvent) -> None:
        event = stored.event
        if event.request_id:
            seat, action = self._command_behind(event)
            self.accepted[seat, event.request_id] = Accepted(action, event.sequence)
        match event.WhichOneof("kind"):
            case "turn_began":
                self.turn = event.turn_began
            case "randomness_added":
                self.randomness[event.randomness_added.seat] = event.randomness_added.randomness
            case "randomness_closed":
                self.phase, self._chance = PHASE_PLAYING, self.chance
            case "game_ended":
                self.phase, self.turn = PHASE_OVER, None
            case _:
                pass
        if played := decode_event(event):
            self.game = evolve(self.game, played)
        self.last = stored

    def _command_behind(self, event: pb.Event) -> tuple[int, Action]:
        turn = self.turn.number if self.turn else 0
        match event.WhichOneof("kind"):
            case "card_played":
                return event.card_played.seat, TakeTurn(turn, decode_card(event.card_played.card))
            case "knocked":
                return event.knocked.seat, TakeTurn(turn, KNOCK)
            case "trumps_called":
                called = event.trumps_called
                return called.seat, TakeTurn(turn, decode_suit(called.suit))
            case "randomness_added":
                added = event.randomness_added
                return added.seat, AddRandomness(added.randomness)
            case kind:
                raise ValueError(f"no command makes a {kind} event")
