"""Bots playing a whole game with no server."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from whist_bots import Strategy
from whist_rules import (
    Chance,
    Command,
    Event,
    GameWon,
    HouseRules,
    MakeMove,
    Refusal,
    Start,
    advance,
    new_game,
    view_of,
)


class PlayedGame(NamedTuple):
    events: list[Event]
    result: GameWon
    moves: int


def play_game(
    bots: Sequence[Strategy], rules: HouseRules, chance: Chance, rng: Random
) -> PlayedGame:
    game = new_game(len(bots), rules)
    history: list[Event] = []
    command: Command = Start()
    moves = 0
    while True:
        step = advance(game, command, chance)
        if isinstance(step, Refusal):
            raise RuntimeError(f"a bot chose an illegal move: {step.value}")
        history += step.events
        game = step.game
        turn = game.board.turn
        if turn is None:
            assert game.board.result, "a started game has either a turn or a result"
            return PlayedGame(history, game.board.result, moves)
        move = bots[turn.seat](view_of(game, turn.seat), rng)
        command = MakeMove(turn.seat, turn.number, move)
        moves += 1
