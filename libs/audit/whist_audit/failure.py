"""The one way that a check fails."""


class ProofError(Exception):
    """Something does not hold, or cannot be read. The text says what, in plain words."""

    def __init__(self, why: str, sequence: int | None = None) -> None:
        super().__init__(why if sequence is None else f"event {sequence}: {why}")
        self.sequence = sequence
