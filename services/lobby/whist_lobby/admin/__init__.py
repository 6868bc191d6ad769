"""What operators do, and the record of it."""
