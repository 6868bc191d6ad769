"""What happens between tricks: the cut, the deal, dog's lives, knock-outs and places."""

from collections.abc import Sequence
from itertools import islice
from typing import Protocol

from whist_rules.cards import Card
from whist_rules.events import CutCard, CutMade, GameWon, HandDealt, HandEnded, Seats
from whist_rules.house_rules import DogsLife, Trumps
from whist_rules.state import Board


class Chance(Protocol):
    """All the luck in a game. The same question must always get the same answer."""

    def first_dealer(self, seats: int) -> int: ...

    def pack_to_deal(self, hand: int) -> Sequence[Card]: ...

    def pack_to_cut(self, hand: int, cut_round: int) -> Sequence[Card]: ...


def deal(board: Board, chance: Chance) -> HandDealt:
    """Each seat in turn, from seat 0, takes its cards off the top; the next card is the turn-up."""
    hand = board.hand + 1
    size = board.rules.starting_cards - board.hand
    counts = tuple(
        0 if out else 1 if seat in board.dogs else size
        for seat, out in enumerate(board.out_after_hand)
    )
    pack = iter(chance.pack_to_deal(hand))
    holdings = tuple(tuple(sorted(islice(pack, count))) for count in counts)
    turn_up = next(pack) if hand == 1 or board.rules.trumps is Trumps.TURNED else None
    dealer = chance.first_dealer(board.seats) if hand == 1 else _next_dealer(board)
    return HandDealt(hand, size, dealer, board.dogs, counts, turn_up, holdings)


def _next_dealer(board: Board) -> int:
    seats_in = board.seats_in
    return next((seat for seat in seats_in if seat > board.dealer), seats_in[0])


def cut(board: Board, chance: Chance) -> CutMade:
    """The contenders, in seat order, each take the top card of a fresh pack."""
    pack = chance.pack_to_cut(board.hand + 1, len(board.cuts) + 1)
    cards = tuple(map(CutCard, board.contenders, pack))
    highest = max(card.rank for _, card in cards)
    return CutMade(cards, tuple(seat for seat, card in cards if card.rank == highest))


def end_hand(board: Board) -> HandEnded:
    won = board.tricks_won
    most = max(won)
    trickless = tuple(seat for seat in board.seats_in if not won[seat])
    if most == board.size:
        return HandEnded(won, new_dogs=(), knocked_out=trickless, contenders=())
    new_dogs = _given_a_life(board, trickless)
    knocked_out = tuple(seat for seat in trickless if seat not in new_dogs)
    if board.rules.trumps is Trumps.TURNED:
        return HandEnded(won, new_dogs, knocked_out, contenders=())
    contenders = tuple(seat for seat in board.seats_in if won[seat] == most)
    return HandEnded(won, new_dogs, knocked_out, contenders)


def _given_a_life(board: Board, trickless: Seats) -> Seats:
    match board.rules.dogs_life:
        case DogsLife.FIRST:
            return () if board.lives_used else trickless
        case DogsLife.EACH:
            return tuple(seat for seat in trickless if seat not in board.lives_used)
        case DogsLife.NONE:
            return ()


def award_places(board: Board) -> GameWon:
    (winner,) = board.seats_in
    return GameWon(winner, _ranked([-(hand or board.hand + 1) for hand in board.out_after_hand]))


def standings(places: Sequence[int], resigned: Sequence[int]) -> tuple[int, ...]:
    """The places, but with those who resigned (given earliest first) last, the earliest lowest."""
    below_all = {seat: 2 * len(places) - order for order, seat in enumerate(resigned)}
    return _ranked([below_all.get(seat, place) for seat, place in enumerate(places)])


def _ranked(lowest_wins: Sequence[int]) -> tuple[int, ...]:
    return tuple(1 + sum(other < own for other in lowest_wins) for own in lowest_wins)
