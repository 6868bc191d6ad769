"""Real processes under injected faults. Run it with `make chaos`."""
