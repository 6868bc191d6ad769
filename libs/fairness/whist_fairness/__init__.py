"""Fair dealing: the commitment, the shuffle, the hash chain and the seal. See docs/fairness.md."""
