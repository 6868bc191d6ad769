"""Every lot, deal and cut of a game, from the server's secret and the players' randomness."""

import hmac
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Final

from whist_fairness.framing import frame
from whist_rules import PACK, Card

SECRET_BYTES: Final = 32
RANDOMNESS_BYTES: Final = 32


class FairChance:
    """The rules' `Chance`, such that anyone who learns the inputs can repeat it."""

    def __init__(self, secret: bytes, game_id: str, randomness: Sequence[bytes]) -> None:
        """`randomness` has an entry for each seat, empty where the seat added none."""
        self._seed = hmac.digest(secret, frame("whist/seed/1", game_id, *randomness), "sha256")

    def first_dealer(self, seats: int) -> int:
        return below(seats, self._bytes("whist/lot/1"))

    def pack_to_deal(self, hand: int) -> list[Card]:
        return shuffled(self._bytes("whist/deal/1", hand))

    def pack_to_cut(self, hand: int, cut_round: int) -> list[Card]:
        return shuffled(self._bytes("whist/cut/1", hand, cut_round))

    def _bytes(self, *label: str | int) -> Iterator[int]:
        for block in count():
            yield from hmac.digest(self._seed, frame(*label, block), "sha256")


def shuffled(random_bytes: Iterator[int]) -> list[Card]:
    """Fisher-Yates, written out because Python may change how `random.shuffle` works."""
    pack = list(PACK)
    for last in range(len(pack) - 1, 0, -1):
        other = below(last + 1, random_bytes)
        pack[last], pack[other] = pack[other], pack[last]
    return pack


def below(bound: int, random_bytes: Iterator[int]) -> int:
    """A uniform number under `bound`. Bytes that would favour the low numbers are skipped."""
    fair_limit = 256 - 256 % bound
    while (byte := next(random_bytes)) >= fair_limit:
        pass
    return byte % bound
