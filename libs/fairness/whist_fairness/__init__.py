"""The commitment, the shuffle, the hash chain and the seal. See docs/auditors/fairness.md."""
