"""A private Postgres and NATS on loopback, and the secrets that a deployment needs."""
