"""Holds today's code to the two promises in docs/contributors/releases.md."""
