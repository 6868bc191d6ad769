"""Keeps what the user's shell holds for other programs away from our servers and connections."""

import os
from typing import Final
from urllib.parse import urlsplit

from whist_protocol.hosts import host_of, is_this_machine

BARE_ENVIRONMENT: Final = {"PATH": os.defpath, "LC_ALL": "C"}
"""All that Postgres, its tools and NATS are given."""


def ignore_postgres_variables(database_url: str | None = None) -> None:
    """asyncpg takes whatever a URL leaves out from `PG*`, and has no way to be told not to.

    `PGSSL*` stay where TLS may be meant, since dropping them could weaken it without a word.
    """
    url = urlsplit(database_url or "//localhost")
    is_here = all(is_this_machine(host_of(each)) for each in url.netloc.split(","))
    may_need_tls = not is_here or "sslmode=" in url.query
    for name in list(os.environ):
        if name.startswith("PG") and not (may_need_tls and name.startswith("PGSSL")):
            del os.environ[name]
    if database_url is None:
        os.environ["PGSSLMODE"] = "disable"  # Or it would load the certificates in ~/.postgresql.
