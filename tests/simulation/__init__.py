"""The table's real code among faults, in virtual time. See docs/contributors/testing.md."""
