"""What touches all that a player has: their account, ticket, rooms and chat."""
