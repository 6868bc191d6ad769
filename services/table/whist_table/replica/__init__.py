"""Runs games: against the event store, by the clock, and beside other replicas."""
