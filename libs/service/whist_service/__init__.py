"""The plumbing that every service shares: settings, logs, tokens, gRPC, Postgres and NATS."""
