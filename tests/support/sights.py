"""Holds what a viewer was shown against the log, for the simulation and for chaos alike."""

from whist_protocol.replays import replay_of
from whist_protocol.secrecy import seen_by

GAP = "a stream had a gap or a repeat"
LEAK = "a stream showed what is hidden"


def check_sight(views, events, seat, stayed, log):
    """Yields complaints. `views` has the view that it began with, if any, and its sequence."""
    joined_at = views[0][0] if views else 0
    last = joined_at + len(events)
    if views[1:] or [event.sequence for event in events] != list(range(joined_at + 1, last + 1)):
        yield GAP
    elif stayed and last < len(log):
        yield "a stream stopped short"
    if any(_view_gives_away(view, seat, log[:at]) for at, view in views) or any(
        _gives_away(event, seat) for event in events
    ):
        yield LEAK
    if (
        last > len(log)
        or any(view != replay_of(log, False, seat, at).view for at, view in views[:1])
        or events != [seen_by(event, seat) for event in log[joined_at:last]]
    ):
        yield "a stream differs from the log"


def _view_gives_away(view, seat, log_so_far):
    deals = [event.hand_dealt for event in log_so_far if event.HasField("hand_dealt")]
    own = deals[-1].holdings[seat].cards if deals and seat is not None else []
    return view.opened.secret or any(card not in own for card in view.cards)


def _gives_away(event, seat):
    """Written apart from the server's own filter, so that a fault in that would show."""
    holdings = enumerate(event.hand_dealt.holdings)
    added = event.randomness_added
    return (
        any(holding.ByteSize() for owner, holding in holdings if owner != seat)
        or (added.randomness and added.seat != seat)
        or event.game_opened.secret
    )
