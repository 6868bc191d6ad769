"""What counts as an outage: any part between players and the log falls silent. No I/O.

A part is a table replica, the edge as one replica hears it, a gateway or a lobby. Its pulse is the
last time at which it was known to work.
"""

from collections.abc import Collection, Mapping
from typing import Final

from whist_eventlog.store import Heartbeat, Outage

REPLACED_AFTER_MS: Final = 5_000
"""By then, a silent part's players have been sent to another of its kind."""
RETIRED_AFTER_MS: Final = 15 * 60_000
"""By then, even the last of its kind is taken to be gone on purpose."""


def after_beat(
    before: Heartbeat, now_ms: int, heard: Mapping[str, int], left: Collection[str], silence_ms: int
) -> Heartbeat:
    """Parts are named `KIND/ID`. Those that `left` said goodbye, and their players have moved."""
    # Nobody is given up for a time in which no table listened, but they must still seem silent.
    long_ms = silence_ms + REPLACED_AFTER_MS
    unheard_ms = max(now_ms - (before.at_ms or now_ms) - long_ms, 0)
    pulses = {name: at_ms + unheard_ms for name, at_ms in before.pulses.items()}
    pulses |= {name: max(at_ms, pulses.get(name, 0)) for name, at_ms in heard.items()}
    pulses = {name: at_ms for name, at_ms in pulses.items() if now_ms - at_ms < RETIRED_AFTER_MS}
    working = {name for name, at_ms in pulses.items() if now_ms - at_ms <= silence_ms}
    for name in left:
        if any(_kind(other) == _kind(name) for other in working.difference(left)):
            pulses.pop(name, None)
    latest_of_kind = {_kind(name): name for name in sorted(pulses, key=pulses.__getitem__)}
    awaited = [
        at_ms
        for name, at_ms in pulses.items()
        if name not in working
        and (now_ms - at_ms < REPLACED_AFTER_MS or name in latest_of_kind.values())
    ]
    last_signs = [before.at_ms, *(before.pulses.get(name) for name in working)]
    just_ended = [at_ms for at_ms in last_signs if at_ms and now_ms - at_ms > silence_ms]
    since_ms = min(filter(None, [before.down_since_ms, *awaited, *just_ended]), default=None)
    # One that has yet to end was noted by a replica of release 90cfda0, whose clock was wrong.
    outage = before.outage and Outage(*(min(at_ms, now_ms) for at_ms in before.outage))
    if since_ms and not awaited:
        outage, since_ms = Outage(since_ms, now_ms), None
    return Heartbeat(before.number + 1, now_ms, before.lead_ms, pulses, since_ms, outage)


def _kind(name: str) -> str:
    return name.partition("/")[0]
