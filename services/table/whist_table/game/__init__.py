"""One game: its commands, the events that they lead to, and its state. No I/O."""
