"""A game as a list of events: when each happened, who did it, and against what deadline."""

from collections.abc import Iterator, Sequence
from typing import Final

from whist.v1 import events_pb2 as pb
from whist_protocol.cards import decode_card
from whist_protocol.events import move_in
from whist_rules import Record, Suit

_SETS_A_DEADLINE: Final = ("game_opened", "turn_began", "clock_extended")


def timeline_of(events: Sequence[pb.Event], names: Sequence[str]) -> Iterator[Record]:
    deadline = events[0].game_opened.randomness_deadline
    for event in events:
        kind = str(event.WhichOneof("kind"))
        if kind in ("turn_began", "clock_extended"):
            deadline = getattr(event, kind).deadline
        is_timed = event.actor != pb.ACTOR_SERVER or kind in _SETS_A_DEADLINE
        yield {
            "sequence": event.sequence,
            "time": event.time.ToJsonString(),
            "deadline": deadline.ToJsonString() if is_timed else None,
            "by": actor_of(event),
            "kind": kind,
            "text": _describe(event, names),
        }


def actor_of(event: pb.Event) -> str:
    return pb.Actor.Name(event.actor).removeprefix("ACTOR_").lower()


def _describe(event: pb.Event, names: Sequence[str]) -> str:
    def listed(seats: Sequence[int]) -> str:
        return ", ".join(names[seat] for seat in seats) or "nobody"

    match event.WhichOneof("kind"):
        case "game_opened":
            return "The server commits to its secret"
        case "randomness_added":
            added = event.randomness_added
            return (
                f"{names[added.seat]} {'declines to add' if added.declined else 'adds'} randomness"
            )
        case "randomness_closed":
            return f"The shuffle is fixed; late: {listed(event.randomness_closed.late_seats)}"
        case "hand_dealt":
            return f"{names[event.hand_dealt.dealer]} deals hand {event.hand_dealt.hand}"
        case "turn_began":
            return f"Turn {event.turn_began.number}: {names[event.turn_began.seat]}"
        case "card_played" | "trumps_called":
            seat, move = move_in(event)
            did = f"calls {move.name.lower()}" if isinstance(move, Suit) else f"plays {move}"
            return f"{names[seat]} {did}"
        case "knocked":
            return f"{names[event.knocked.seat]} knocks"
        case "trick_taken":
            return f"{names[event.trick_taken.seat]} takes the trick"
        case "hand_ended":
            return f"The hand ends; out: {listed(event.hand_ended.knocked_out)}"
        case "cut_made":
            cuts = (f"{names[cut.seat]} {decode_card(cut.card)}" for cut in event.cut_made.cards)
            return f"Cut: {', '.join(cuts)}"
        case "seat_taken_over":
            return f"A bot takes over from {names[event.seat_taken_over.seat]}"
        case "seat_reclaimed":
            return f"{names[event.seat_reclaimed.seat]} takes the seat back"
        case "player_resigned":
            return f"{names[event.player_resigned.seat]} resigns"
        case "clock_extended":
            outage = event.clock_extended.outage_start, event.clock_extended.outage_end
            return (
                f"A fresh clock, for an outage from {' to '.join(t.ToJsonString() for t in outage)}"
            )
        case "game_ended" if event.game_ended.voided.after_restore:
            return "The game is voided, since the server was restored from a backup"
        case "game_ended" if event.game_ended.HasField("voided"):
            return "The game is voided, and the secret revealed"
        case "game_ended":
            return f"{names[event.game_ended.result.winner]} wins, and the secret is revealed"
        case _:
            return "Something that this release does not know"
