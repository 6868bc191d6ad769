"""The lobby: who players are, and the rooms where they meet."""

from whist_service.postgres.schemas import Schema

SCHEMA = Schema("lobby", __name__)
