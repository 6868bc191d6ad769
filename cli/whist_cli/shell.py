"""Drops what the user's shell holds for other programs, before any library can read it."""

import os
import re
from typing import Final

_FOR_OTHER_PROGRAMS: Final = re.compile(
    r"GRPC_|PROMETHEUS_|prometheus_|PROTOCOL_BUFFERS_|WEB_CONCURRENCY$|SSLKEYLOGFILE$"
)
_KEPT: Final = re.compile(r"GRPC_.*(VERBOSITY|SSL|PROXY|DNS)")
"""A client may need these to reach a distant server, or to learn why it cannot."""


def ignore_other_programs_variables() -> None:
    """Some would stop us starting, and gRPC's traces would put hidden cards in the log."""
    for name in list(os.environ):
        if _FOR_OTHER_PROGRAMS.match(name) and not _KEPT.match(name):
            del os.environ[name]
