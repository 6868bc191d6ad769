"""What every use case can draw on: Postgres, limits, the other services and replicas."""
