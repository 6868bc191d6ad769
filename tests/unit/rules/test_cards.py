import pytest

from whist_rules import KNOCK, PACK, Card, Suit, parse_card, parse_move


@pytest.mark.parametrize("text", ["TH", "th", "10h", "H10", "10♥", "10♥\ufe0f", " 10 ♡\n", "♥T"])
def test_a_card_is_read_as_people_write_it(text):
    assert parse_card(text) == Card(Suit.HEARTS, 10)


@pytest.mark.parametrize("text", ["", "H", "1H", "11H", "TX", "THH", "knock", "100", "A\0S"])
def test_anything_else_is_refused_with_an_example(text):
    with pytest.raises(ValueError, match="such as TH"):
        parse_card(text)


def test_every_card_reads_back_from_its_text():
    assert [parse_card(str(card)) for card in PACK] == list(PACK)
    assert len(set(PACK)) == 52


def test_a_move_is_a_card_a_suit_or_a_knock():
    moves = [parse_move(text) for text in ("qs", "Knock", "hearts", "♣", "d")]
    assert moves == [Card(Suit.SPADES, 12), KNOCK, Suit.HEARTS, Suit.CLUBS, Suit.DIAMONDS]
    with pytest.raises(ValueError, match="not a move"):
        parse_move("pass")
