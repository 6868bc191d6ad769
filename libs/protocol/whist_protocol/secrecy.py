"""What a viewer may see of an event.

Events are rebuilt from a list of public fields, so a new field is secret until it is listed here.
"""

from typing import Any, Final

from whist.v1 import events_pb2 as pb

PUBLIC_FIELDS: Final[dict[str, tuple[str, ...]]] = {
    "game_opened": (
        "game_id",
        "format_version",
        "rules_version",
        "setup",
        "commitment",
        "randomness_deadline",
    ),
    "randomness_added": ("seat", "declined"),
    "randomness_closed": ("late_seats",),
    "hand_dealt": ("hand", "size", "dealer", "dogs", "card_counts", "turn_up"),
    "turn_began": ("number", "seat", "kind", "deadline"),
    "trumps_called": ("seat", "suit"),
    "card_played": ("seat", "card"),
    "knocked": ("seat",),
    "trick_taken": ("seat",),
    "hand_ended": ("tricks_won", "new_dogs", "knocked_out", "contenders"),
    "cut_made": ("cards", "contenders"),
    "game_ended": ("result", "secret", "voided"),
    "seat_taken_over": ("seat", "bot"),
    "seat_reclaimed": ("seat",),
    "player_resigned": ("seat", "bot"),
    "clock_extended": ("turn", "deadline", "outage_start", "outage_end"),
    "game_annulled": ("game_id", "last_hash", "ruling"),
}

_KINDS_WITH_A_PRIVATE_PART: Final = ("hand_dealt", "randomness_added")

_ENVELOPE: Final = {
    field.name for field in pb.Event.DESCRIPTOR.fields if not field.containing_oneof
}
_COPIED_WHOLE: Final = frozenset(
    kind
    for kind, public in PUBLIC_FIELDS.items()
    if set(public) == set(getattr(pb.Event(), kind).DESCRIPTOR.fields_by_name)
    and {"sequence", "time", "actor", "request_id"} == _ENVELOPE
)
"""Kinds with no field that is unlisted. Copying one is several times faster than rebuilding it."""


def seen_by(event: pb.Event, seat: int | None, into: pb.Event | None = None) -> pb.Event:
    """The event as a seat sees it, or as a spectator does if the seat is None."""
    shown = pb.Event() if into is None else into
    kind = event.WhichOneof("kind")
    assert kind, "the table loads no game that has an event of a kind it does not know"
    if kind in _COPIED_WHOLE:
        shown.CopyFrom(event)
        shown.ClearField("request_id")
        shown.DiscardUnknownFields()
        return shown
    public = PUBLIC_FIELDS[kind]
    body = {
        field.name: value
        for field, value in getattr(event, kind).ListFields()
        if field.name in public
    }
    if kind == "hand_dealt":
        holdings = enumerate(event.hand_dealt.holdings)
        body["holdings"] = [cards if owner == seat else pb.Holding() for owner, cards in holdings]
    elif kind == "randomness_added" and event.randomness_added.seat == seat:
        body["randomness"] = event.randomness_added.randomness
    fields: dict[str, Any] = {kind: body}
    shown.CopyFrom(pb.Event(sequence=event.sequence, time=event.time, actor=event.actor, **fields))
    return shown


def looks_the_same_to_all(event: pb.Event) -> bool:
    return event.WhichOneof("kind") not in _KINDS_WITH_A_PRIVATE_PART
