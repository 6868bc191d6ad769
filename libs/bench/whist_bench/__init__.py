"""A load generator, and the stack that `whist bench` aims it at."""
