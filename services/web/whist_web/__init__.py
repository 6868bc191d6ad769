"""The gateway that browsers call, and the pages of the reference client."""
