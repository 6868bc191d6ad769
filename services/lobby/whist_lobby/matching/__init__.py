"""Quick match: a queue for each size of table."""
