"""Who follows a game, and what each of them is sent."""
