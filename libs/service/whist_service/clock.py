"""The time, as services read it. It is passed in, so that tests can move it and need not sleep."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Final

from google.protobuf.timestamp_pb2 import Timestamp

Clock = Callable[[], int]
"""Milliseconds since the Unix epoch; or for a monotonic clock, since some moment."""

PULSE_EVERY_MS: Final = 500
"""How often the edge, each gateway and each table show that they work."""

_EPOCH: Final = datetime.fromtimestamp(0, UTC)
_MILLISECOND: Final = timedelta(milliseconds=1)


def system_clock() -> int:
    return time.time_ns() // 1_000_000


def monotonic_clock() -> int:
    return time.monotonic_ns() // 1_000_000


def to_timestamp(time_ms: int) -> Timestamp:
    return Timestamp(seconds=time_ms // 1000, nanos=time_ms % 1000 * 1_000_000)


def set_time(field: Timestamp, time_ms: int) -> None:
    field.seconds, field.nanos = time_ms // 1000, time_ms % 1000 * 1_000_000


def to_datetime(time_ms: int) -> datetime:
    return _EPOCH + time_ms * _MILLISECOND


def to_ms(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND
