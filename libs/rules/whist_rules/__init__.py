"""Knock-Out Whist as a pure decide/evolve core. docs/players/rules.md is the rule book."""

from whist_rules.cards import KNOCK, PACK, SUITS, Card, Knock, Move, Suit, parse_card, parse_move
from whist_rules.decide import Command, MakeMove, Refusal, Start, Step, advance, decide
from whist_rules.events import (
    CardPlayed,
    CutCard,
    CutMade,
    Event,
    GameVoided,
    GameWon,
    HandDealt,
    HandEnded,
    Knocked,
    TrickTaken,
    TrumpsCalled,
    TurnBegan,
    TurnKind,
)
from whist_rules.hand import Chance, standings
from whist_rules.house_rules import (
    MAX_SEATS,
    MIN_SEATS,
    DogsLife,
    FirstLead,
    HouseRules,
    InvalidRulesError,
    Trumps,
)
from whist_rules.record import Record, game_record
from whist_rules.state import Board, Game, Play, Trick, evolve, new_game
from whist_rules.view import View, evolve_view, view_of

RULES_VERSION = 1
"""Stored with each game. Any change to how a game plays out needs a new one."""

__all__ = [
    "KNOCK",
    "MAX_SEATS",
    "MIN_SEATS",
    "PACK",
    "RULES_VERSION",
    "SUITS",
    "Board",
    "Card",
    "CardPlayed",
    "Chance",
    "Command",
    "CutCard",
    "CutMade",
    "DogsLife",
    "Event",
    "FirstLead",
    "Game",
    "GameVoided",
    "GameWon",
    "HandDealt",
    "HandEnded",
    "HouseRules",
    "InvalidRulesError",
    "Knock",
    "Knocked",
    "MakeMove",
    "Move",
    "Play",
    "Record",
    "Refusal",
    "Start",
    "Step",
    "Suit",
    "Trick",
    "TrickTaken",
    "Trumps",
    "TrumpsCalled",
    "TurnBegan",
    "TurnKind",
    "View",
    "advance",
    "decide",
    "evolve",
    "evolve_view",
    "game_record",
    "new_game",
    "parse_card",
    "parse_move",
    "standings",
    "view_of",
]
