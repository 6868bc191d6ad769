"""The time, as services read it. It is passed in, so that tests can move it and need not sleep."""

import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Final

from google.protobuf.timestamp_pb2 import Timestamp

Clock = Callable[[], int]
"""Milliseconds since the Unix epoch."""

_EPOCH: Final = datetime.fromtimestamp(0, UTC)
_MILLISECOND: Final = timedelta(milliseconds=1)


def system_clock() -> int:
    return time.time_ns() // 1_000_000


def to_timestamp(time_ms: int) -> Timestamp:
    return Timestamp(seconds=time_ms // 1000, nanos=time_ms % 1000 * 1_000_000)


def set_time(field: Timestamp, time_ms: int) -> None:
    field.seconds, field.nanos = time_ms // 1000, time_ms % 1000 * 1_000_000


def to_datetime(time_ms: int) -> datetime:
    return _EPOCH + time_ms * _MILLISECOND


def to_ms(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND
