"""Where players meet: seats, chat, and the way to a game."""
