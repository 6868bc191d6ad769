from collections import Counter

import pytest

from whist_fairness.framing import frame
from whist_fairness.shuffle import FairChance, below
from whist_rules import PACK


def chi_squared(counts, cells):
    expected = sum(counts.values()) / cells
    missing = cells - len(counts)
    return sum((count - expected) ** 2 / expected for count in counts.values()) + missing * expected


def test_every_card_is_equally_likely_in_every_position():
    chance = FairChance(bytes(32), "game", [])
    counts = Counter(
        cell for hand in range(20_000) for cell in enumerate(chance.pack_to_deal(hand))
    )
    # For a fair shuffle this has a mean of 2,652 and a standard deviation of about 73.
    assert 2350 < chi_squared(counts, 52 * 52) < 2950


def test_every_seat_is_equally_likely_to_deal_first():
    counts = Counter(FairChance(bytes(32), str(game), []).first_dealer(7) for game in range(7000))
    assert chi_squared(counts, 7) < 22.5  # The 99.9th percentile.


@pytest.mark.parametrize("bound", range(2, 53))
def test_each_number_comes_from_equally_many_byte_values(bound):
    stream, counts = iter(range(256)), Counter()
    for _ in range(256 - 256 % bound):
        counts[below(bound, stream)] += 1
    assert counts == dict.fromkeys(range(bound), 256 // bound)
    with pytest.raises(StopIteration):
        below(bound, stream)


def test_every_input_changes_the_pack():
    packs = [
        FairChance(b"secret", "game", [b"a", b""]).pack_to_deal(1),
        FairChance(b"secreT", "game", [b"a", b""]).pack_to_deal(1),
        FairChance(b"secret", "gamE", [b"a", b""]).pack_to_deal(1),
        FairChance(b"secret", "game", [b"", b"a"]).pack_to_deal(1),
        FairChance(b"secret", "game", [b"a", b""]).pack_to_deal(2),
        FairChance(b"secret", "game", [b"a", b""]).pack_to_cut(1, 1),
        FairChance(b"secret", "game", [b"a", b""]).pack_to_cut(1, 2),
    ]
    assert len(set(map(tuple, packs))) == len(packs)
    assert all(sorted(pack) == list(PACK) for pack in packs)


def test_fields_cannot_run_together():
    assert frame("ab", b"c", 12) == b"\0\0\0\2ab" + b"\0\0\0\1c" + b"\0\0\0\00212"
    assert frame("ab", "c") != frame("a", "bc")
