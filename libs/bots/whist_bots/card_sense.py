"""What an attentive player can work out about the cards that they cannot see."""

from math import comb

from whist_rules import KNOCK, PACK, SUITS, Card, Suit, View
from whist_rules.trick import beats, suit_led


class CardSense:
    def __init__(self, view: View) -> None:
        self._board = board = view.board
        seen = {*view.cards, board.turn_up}
        self.voids: list[set[Suit]] = [set() for _ in range(board.seats)]
        """By seat, the suits that it has failed to follow in this hand."""
        for plays in (*(trick.plays for trick in board.tricks), board.plays):
            led = suit_led(plays)
            for seat, move in plays:
                if move is not KNOCK:
                    seen.add(move)
                    if led and move.suit is not led:
                        self.voids[seat].add(led)
        self.unseen = {suit: list[Card]() for suit in SUITS}
        for card in PACK:
            if card not in seen:
                self.unseen[card.suit].append(card)

    def chance_to_hold(self, card: Card, led: Suit, against: list[int]) -> float:
        """How likely it is that none of these seats is able to beat the card."""
        trumps = self._board.trumps
        assert trumps, "cards are played only once trumps are set"
        followers = sum(beats(other, card, trumps) for other in self.unseen[led])
        ruffs = (
            0 if led is trumps else sum(beats(other, card, trumps) for other in self.unseen[trumps])
        )
        chance = 1.0
        for seat in against:
            voids, held = self.voids[seat], self._board.card_counts[seat]
            pool = sum(len(cards) for suit, cards in self.unseen.items() if suit not in voids)
            in_suit, higher = (0, 0) if led in voids else (len(self.unseen[led]), followers)
            is_void = _chance_of_none(in_suit, pool, held)
            cannot_ruff = _chance_of_none(in_suit + (0 if trumps in voids else ruffs), pool, held)
            chance *= _chance_of_none(higher, pool, held) - is_void + cannot_ruff
        return chance


def _chance_of_none(wanted: int, pool: int, drawn: int) -> float:
    return comb(pool - wanted, drawn) / comb(pool, drawn)
