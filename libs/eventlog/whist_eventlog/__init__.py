"""The event log in Postgres: the one source of truth about games."""

from whist_service.postgres.schemas import Schema

SCHEMA = Schema("eventlog", __name__)
