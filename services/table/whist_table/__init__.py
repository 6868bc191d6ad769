"""The table: applies the rules to commands, and is the only writer of the event log."""
