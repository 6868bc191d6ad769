"""The `whist` command."""
