"""`whist simulate`: bots play offline, with the server's own shuffle."""

import hashlib
import math
import secrets
import sys
import time
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Final

import click

from whist_bots import STRATEGIES
from whist_bots.offline import PlayedGame, play_game
from whist_cli.display import print_json, print_table
from whist_cli.game_display import describe_rules
from whist_cli.options import SEAT_COUNT, json_option, rule_option
from whist_cli.progress import progress_bar
from whist_fairness.framing import frame
from whist_fairness.shuffle import FairChance
from whist_rules import HouseRules, game_record

_Z_95: Final = 1.96


@click.command()
@click.option("--games", type=click.IntRange(1, 10**9), default=1000, help="How many games.")
@click.option("--players", type=SEAT_COUNT, show_default="4, or one for each bot", help="Seats.")
@click.option("--seed", type=int, show_default="random", help="The same seed gives the same games.")
@click.option(
    "--bots",
    default="easy",
    metavar="BOT,...",
    help=f"Seat by seat, or one for all seats: {', '.join(STRATEGIES)}.",
)
@rule_option
@json_option
def simulate(
    games: int, players: int | None, seed: int | None, bots: str, rules: HouseRules, in_json: bool
) -> None:
    """Have bots play each other, with no server."""
    seated = _seat_bots(bots, players)
    rules.check_seats(len(seated))
    seed = secrets.randbelow(10**9) if seed is None else seed
    played = _play(games, seated, rules, seed, show_progress=not (in_json and sys.stdout.isatty()))
    if in_json:
        for game in played:
            print_json({**game_record(len(seated), rules, game.events), "bots": seated})
        return
    wins, moves, started = Counter[int](), 0, time.perf_counter()
    for game in played:
        wins[game.result.winner] += 1
        moves += game.moves
    rate = moves / (time.perf_counter() - started)
    click.echo(f"Games: {games:,}, with seed {seed}. Moves: {moves:,}, at {rate:,.0f} a second.")
    click.echo(describe_rules(rules) + "\n")
    rows = (
        [f"{seat} {bot}", wins[seat], f"{wins[seat] / games:.1%}", _interval(wins[seat], games)]
        for seat, bot in enumerate(seated)
    )
    print_table(["seat", "wins", "win rate", "95% interval"], rows)


def _seat_bots(listed: str, players: int | None) -> list[str]:
    bots = [bot.strip().lower() for bot in listed.split(",")]
    for bot in bots:
        if bot not in STRATEGIES:
            raise click.UsageError(f"{bot[:40]!r} is not a bot; use {' or '.join(STRATEGIES)}")
    if len(bots) == 1:
        return bots * (players or 4)
    if players not in (None, len(bots)):
        raise click.UsageError(f"--bots lists {len(bots)} seats, but --players is {players}")
    return bots


def _play(
    games: int, bots: list[str], rules: HouseRules, seed: int, show_progress: bool
) -> Iterator[PlayedGame]:
    strategies = [STRATEGIES[bot] for bot in bots]
    with progress_bar("Playing", show_progress) as show:
        for number in range(games):
            show(number, games)
            secret = hashlib.sha256(frame("whist/simulate/1", seed, number)).digest()
            chance = FairChance(secret, str(number), [b""] * len(bots))
            yield play_game(strategies, rules, chance, Random(f"{seed}/{number}"))


def _interval(wins: int, games: int) -> str:
    """Wilson's score interval, which holds up for few games and for rates near 0 or 1."""
    pad = _Z_95**2
    centre = (wins + pad / 2) / (games + pad)
    half = _Z_95 * math.sqrt(wins * (games - wins) / games + pad / 4) / (games + pad)
    return f"{max(centre - half, 0):.1%} to {centre + half:.1%}"
