"""Serving gRPC calls: the one way in, and checks on what callers send."""
