"""Four seats that play one game after another, as fast as they can or to a schedule."""

import asyncio
import time
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Final, NamedTuple

from whist.v1 import table_pb2 as pb
from whist_bench.seat import Seat
from whist_bench.timings import Timings
from whist_client.connection import new_request_id
from whist_protocol.errors import WhistError

SEATS: Final = 4
TURN_TIMEOUT_S: Final = 600
"""Long enough that the clock never moves for a seat."""
_LEAST_THOUGHT_S: Final = 0.001
"""A quicker pace is flat out, and would have more moves to skip than could be counted."""


@dataclass(slots=True)
class GameTally:
    """Each move that all the seats saw, to be looked for in the log afterwards."""

    id: str
    sequences: "array[int]" = field(default_factory=lambda: array("H"))
    moves: list[bytes] = field(default_factory=list)


class Terms(NamedTuple):
    private: bool
    rated: bool


class Table:
    def __init__(self, seats: Sequence[Seat], timings: Timings, terms: Terms) -> None:
        self.seats = seats
        self.games: list[GameTally] = []
        self.last_move_at = 0.0
        self.should_stop = False
        self.next_due_at = 0.0
        self._dealt_at = 0.0
        self._timings = timings
        self._terms = terms
        self._request_id_stem, self._requests = new_request_id()[:-8], count()

    async def deal(self) -> None:
        asked_at = time.monotonic()
        host, *guests = (seat.guest for seat in self.seats)
        room = await host.create_room(
            SEATS,
            turn_timeout_s=TURN_TIMEOUT_S,
            private=self._terms.private,
            rated=self._terms.rated,
        )
        for guest in guests:
            await (guest.join_by_code(room.code) if room.code else guest.join_room(room.id))
        self.games.append(game := GameTally(await host.start_game(room.id)))
        await asyncio.gather(*(self._take_seat(seat, game.id) for seat in self.seats))
        await self._all_read_to(max(seat.update.sequence for seat in self.seats))
        self._dealt_at = time.monotonic()
        self._timings.note_dealt(asked_at)

    async def play(self, first_at: float, pace_s: float) -> None:
        """With a pace, a move's time counts from when it was due, so a stall is not hidden."""
        for number in count():
            if self.seats[0].update.phase == pb.PHASE_OVER and not self.should_stop:
                await self.deal()
            self.next_due_at = due_at = first_at + number * pace_s if pace_s else time.monotonic()
            if pace_s >= _LEAST_THOUGHT_S and due_at < self._dealt_at:
                # People do not make up for a wait by playing its moves all at once.
                self._timings.note_skipped(due_at)
                continue
            if pace_s and due_at > time.monotonic():
                await asyncio.sleep(due_at - time.monotonic())
            if self.should_stop:
                return
            await self.move()
            self.last_move_at = time.monotonic()
            self._timings.note_landed(due_at)

    async def resign(self) -> None:
        """Leaves the last game for the bots to finish."""
        for seat in self.seats if self.games else ():
            await seat.resign(self._next_request_id())

    async def _take_seat(self, seat: Seat, game_id: str) -> None:
        added = pb.AddRandomness(randomness=await seat.sit(game_id))
        try:
            await seat.send(pb.Command(request_id=self._next_request_id(), add_randomness=added))
        except WhistError as error:
            if error.reason != "RANDOMNESS_CLOSED":
                raise
            self._timings.late_seats += 1
        while seat.update.phase == pb.PHASE_RANDOMNESS:
            await seat.read_to(seat.update.sequence + 1)

    async def move(self) -> None:
        turn = self.seats[0].update.turn
        mover = self.seats[turn.seat]
        moves = mover.update.legal_moves
        move = moves[turn.number % len(moves)]
        made = pb.MakeMove(turn=turn.number, move=move)
        sequence = await mover.send(pb.Command(request_id=self._next_request_id(), make_move=made))
        await self._all_read_to(sequence)
        self.games[-1].sequences.append(sequence)
        self.games[-1].moves.append(move.SerializeToString())

    async def _all_read_to(self, sequence: int) -> None:
        for seat in self.seats:
            await seat.read_to(sequence)

    def _next_request_id(self) -> str:
        return f"{self._request_id_stem}{next(self._requests):08x}"
