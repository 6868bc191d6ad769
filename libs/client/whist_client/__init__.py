"""The client SDK. It looks after tokens, request ids, retries and resuming. See docs/sdk.md."""

from whist_client.client import Client
from whist_client.game import Game, Turn
from whist_protocol.errors import WhistError
from whist_rules import KNOCK, Card, HouseRules, Move, Suit, View

__all__ = [
    "KNOCK",
    "Card",
    "Client",
    "Game",
    "HouseRules",
    "Move",
    "Suit",
    "Turn",
    "View",
    "WhistError",
]
