"""Sets up positions from text, for tests of the rules."""

from whist_rules import (
    PACK,
    HouseRules,
    MakeMove,
    Refusal,
    Start,
    decide,
    evolve,
    new_game,
    parse_card,
    parse_move,
    view_of,
)


def cards(text):
    return [parse_card(word) for word in text.split() if word != "|"]


class StackedPacks:
    """Each deal is written as the seats' cards in order, then the turn-up: "AS KS | 2H 3H | 9C"."""

    def __init__(self, deals, cuts, dealer):
        self.deals, self.cuts, self.dealer = deals, list(cuts), dealer

    def first_dealer(self, seats):
        return self.dealer

    def pack_to_deal(self, hand):
        return cards(self.deals[hand - 1]) if hand <= len(self.deals) else PACK

    def pack_to_cut(self, hand, cut_round):
        return cards(self.cuts[cut_round - 1]) if self.cuts else PACK


class TableTop:
    """A started game. Unless told otherwise the last seat deals, so seat 0 leads."""

    def __init__(self, *deals, cuts=(), dealer=None, **house_rules):
        *holdings, _turn_up = deals[0].split("|")
        seats = len(holdings)
        self.chance = StackedPacks(deals, cuts, seats - 1 if dealer is None else dealer)
        self.game = new_game(seats, HouseRules(len(cards(holdings[0])), **house_rules))
        self.events = []
        self._apply(Start())

    @property
    def board(self):
        return self.game.board

    @property
    def on_turn(self):
        return self.board.turn.seat

    @property
    def legal(self):
        return " ".join(map(str, view_of(self.game, self.on_turn).legal_moves))

    def play(self, moves):
        """Make these moves, each for whoever is on turn. Returns the events of the last."""
        for move in moves.replace(",", " ").split():
            events = self._apply(MakeMove(self.on_turn, self.board.turn.number, parse_move(move)))
        return events

    def attempt(self, move, seat=None, turn=None):
        seat = self.on_turn if seat is None else seat
        turn = self.board.turn.number if turn is None else turn
        return decide(self.game, MakeMove(seat, turn, parse_move(move)), self.chance)

    def last(self, kind):
        return [event for event in self.events if isinstance(event, kind)][-1]

    def _apply(self, command):
        events = decide(self.game, command, self.chance)
        assert not isinstance(events, Refusal), f"{command} was refused: {events}"
        self.events += events
        for event in events:
            self.game = evolve(self.game, event)
        return events
