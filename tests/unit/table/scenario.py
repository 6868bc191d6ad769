"""Given these events, when this command, then these events. An event is a line of text.

Seat 0 is the player "0", and so on. The last seat deals, and times are seconds into the game.
"""

from tests.support.forgery import KEY
from tests.support.table_top import StackedPacks
from whist.v1 import events_pb2 as pb
from whist_fairness.proofs import Signer
from whist_protocol.cards import decode_card, decode_suit
from whist_protocol.errors import WhistError
from whist_protocol.events import milliseconds
from whist_rules import parse_move
from whist_table.game import commands
from whist_table.game.decisions import decide
from whist_table.game.recording import first_event, next_events
from whist_table.game.state import GameState

TWO_CARDS = "AS 2H | KS 3H | 9C"
"""Each seat's cards, and then the turn-up."""


def player(seat, action, request_id="a request"):
    return commands.PlayerCommand(str(seat), request_id, action)


def plays(seat, move, turn):
    return player(seat, commands.TakeTurn(turn, parse_move(move)), f"for turn {turn}")


def adds_randomness(seat, randomness=b"r" * 32):
    return player(seat, commands.AddRandomness(randomness), "randomness")


def resigns(seat):
    return player(seat, commands.Resign(), "resignation")


def reclaims(seat):
    return player(seat, commands.ReclaimSeat(), "reclaim")


def server_plays(move):
    return commands.ServerMove(parse_move(move))


class _StackedState(GameState):
    def chance_given(self, randomness):
        return self.packs


class Given:
    """A game that has just opened, with ten seconds for randomness."""

    def __init__(self, *deals, bots=(), turn_s=30):
        *holdings, _ = (deals := deals or (TWO_CARDS,))[0].split("|")
        seats = [
            {"bot": "easy"} if n in bots else {"player_id": str(n)} for n in range(len(holdings))
        ]
        rules = {"starting_cards": len(holdings[0].split())}
        setup = pb.GameSetup(seats=seats, rules=rules, turn_timeout={"seconds": turn_s})
        self.state = _StackedState(first_event("id", setup, bytes(32), Signer(KEY), 0, 10_000))
        self.state.packs = StackedPacks(deals, cuts=(), dealer=len(holdings) - 1)

    def dealt(self):
        return self.after(*map(adds_randomness, self.state.seat_of.values()))

    def after(self, *earlier, at_s=0):
        """The events of these commands are in the log."""
        for command in earlier:
            events = decide(self.state, command, at_s * 1000)
            self.state.evolve(next_events(self.state, events, Signer(KEY), at_s * 1000))
        return self

    def when(self, command, at_s=0):
        """Its events, or the reason for which it is refused."""
        before = self._snapshot()
        try:
            return list(map(text_of, decide(self.state, command, at_s * 1000)))
        except WhistError as refusal:
            return refusal.reason
        finally:
            assert self._snapshot() == before, "deciding changed the state"

    def _snapshot(self):
        return repr(vars(self.state))


def text_of(event):
    kind = event.WhichOneof("kind")
    it = getattr(event, kind)
    by = {pb.ACTOR_CLOCK: " by the clock", pb.ACTOR_BOT: " by a bot"}.get(event.actor, "")
    match kind:
        case "card_played":
            return f"{it.seat} plays {decode_card(it.card)}{by}"
        case "trumps_called":
            return f"{it.seat} calls {decode_suit(it.suit)}{by}"
        case "turn_began":
            return f"turn {it.number} is {it.seat}'s until {milliseconds(it.deadline) / 1000:g}"
        case "clock_extended":
            return f"turn {it.turn} is extended to {milliseconds(it.deadline) / 1000:g}"
        case "randomness_closed":
            return f"randomness closed{by}, late: {list(it.late_seats)}"
        case "game_ended" if it.HasField("result"):
            return f"{it.result.winner} wins, standings: {list(it.result.standings)}"
        case "game_ended":
            return "game voided"
    return kind.replace("_", " ") + (f": {it.seat}" if hasattr(it, "seat") else "")
