"""How games and tables look in a terminal. Players' names are never read as markup."""

import errno
import json
from collections.abc import Iterable, Sequence
from typing import Final

import click
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from whist_rules import HouseRules, Record, Suit

_PLACES: Final = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit on the spot, in the middle of the event loop, and skip the clean-up."""
        raise BrokenPipeError(errno.EPIPE, "the reader has gone")


def console() -> Console:
    terminal = _Console(markup=False, highlight=False, emoji=False)
    if not terminal.is_terminal:
        terminal.width = 400  # Nothing is folded in a file or a pipe.
    return terminal


def printable(text: str) -> str:
    """Safe for a terminal, whatever the server sent."""
    return "".join(char for char in text if char.isprintable() or char in "\u200c\u200d")


def when(time: Timestamp) -> str:
    return f"{time.ToDatetime():%Y-%m-%d %H:%M:%S}Z"


def as_json(message: Message) -> Record:
    return MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )


def print_json(record: Record) -> None:
    click.echo(json.dumps(record, separators=(",", ":")))


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1
) -> None:
    """The columns after the first few hold numbers."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for column, heading in enumerate(headings):
        table.add_column(
            Text(heading), justify="left" if column < text_columns else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(str(cell)) for cell in row))
    console().print(table)


def print_game(record: Record) -> None:
    out, names = console(), _names(record)
    out.print(f"Game {record['game_id']}", style="bold")
    out.print(describe_rules(HouseRules(**record["rules"])))
    for number, hand in enumerate(record["hands"], 1):
        out.print()
        for cut in hand["cuts"]:
            out.print("Cut: " + ", ".join(f"{names[int(s)]} {card}" for s, card in cut.items()))
        heading = f"Hand {number}: {names[hand['dealer']]} deals; {_trumps(hand, names)}."
        out.print(heading, style="bold")
        _print_hand(hand, names)
        for note in _moves_made_for_players(hand, record, names):
            out.print(note)
        if hand["knocked_out"]:
            out.print("Knocked out: " + ", ".join(names[seat] for seat in hand["knocked_out"]))
    out.print()
    if record["resigned"]:
        out.print("Resigned: " + ", ".join(names[seat] for seat in record["resigned"]))
    if record["voided"]:
        out.print("Voided by an operator: it counts for nobody.", style="bold")
        return
    ranked = sorted(zip(record["standings"], names, strict=True), key=lambda pair: pair[0])
    out.print(
        "Result: " + ", ".join(f"{_PLACES[n - 1]} {name}" for n, name in ranked), style="bold"
    )


def describe_rules(rules: HouseRules) -> str:
    return "Rules: " + ", ".join(f"{name}={value}" for name, value in rules.as_text().items())


def _print_hand(hand: Record, names: list[str]) -> None:
    """A row for each player and a column for each trick, so that a row is what they were dealt."""
    rows = []
    for seat in map(int, hand["cards"]):
        name = names[seat] + (" (dog)" if seat in hand["dogs"] else "")
        taken = sum(trick["winner"] == seat for trick in hand["tricks"])
        rows.append([name, *(_cell(trick, seat) for trick in hand["tricks"]), taken])
    numbers = [f"{number}  " for number in range(1, len(hand["tricks"]) + 1)]
    print_table(["> led, * won", *numbers, "tricks"], rows)


def _cell(trick: Record, seat: int) -> Text:
    for order, play in enumerate(trick["plays"]):
        if play["seat"] == seat:
            won = trick["winner"] == seat
            colour = "red" if play["move"][1] in "DH" else "default"
            text = (">" if order == 0 else " ") + play["move"] + ("*" if won else "\u00a0")
            return Text(text, style=f"bold {colour}" if won else colour)
    return Text("")


def _moves_made_for_players(hand: Record, record: Record, names: list[str]) -> list[str]:
    moves = [(hand["caller"], hand["called_by"], "the call")] if hand["called_by"] else []
    moves += [(p["seat"], p["by"], p["move"]) for trick in hand["tricks"] for p in trick["plays"]]
    made: dict[str, list[str]] = {}
    for seat, by, move in moves:
        if by != "player" and not record["players"][seat]["bot"]:
            made.setdefault(f"By the {by}, for {names[seat]}", []).append(move)
    return [f"{who}: {', '.join(what)}" for who, what in made.items()]


def _trumps(hand: Record, names: list[str]) -> str:
    if hand["trumps"] is None:
        return "trumps are not yet named"
    suit = Suit(hand["trumps"]).name.lower()
    if hand["turn_up"]:
        return f"{hand['turn_up']} is turned up, so {suit} are trumps"
    return f"{names[hand['caller']]} calls {suit}"


def _names(record: Record) -> list[str]:
    """Distinct, and safe to print."""
    given = (f"{p['bot']} bot" if p["bot"] else p["name"] or "" for p in record["players"])
    names = list(map(printable, given))
    return [
        name if name and names.count(name) == 1 else f"{name} (seat {seat})".strip()
        for seat, name in enumerate(names)
    ]
