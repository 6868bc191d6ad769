"""Postgres: connections, named queries and migrations."""
