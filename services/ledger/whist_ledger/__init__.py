"""The ledger: reads the event log, and serves replays and stats of finished games."""

from whist_service.postgres.schemas import Schema

SCHEMA = Schema("ledger", __name__)
