"""Stats and ratings as folds over finished games. No I/O. See docs/players/stats.md."""
