"""One file for each bot."""
