"""What people type: dates, repeated options, and bytes that are not text."""

import click
import pytest

from whist_cli.command_line import check_command_line
from whist_cli.commands import whist
from whist_cli.options import split_rules
from whist_cli.search import Search
from whist_cli.times import read_period

LATIN_1 = b"Zo\xeb".decode(errors="surrogateescape")


@pytest.mark.parametrize(
    ("typed", "start", "hours"),
    [
        ("2026-12-26", "2026-12-26 00:00:00", 24),
        (" 20261226 ", "2026-12-26 00:00:00", 24),
        ("2026-12-26+00:00", "2026-12-26 00:00:00", 24),
        ("2026-12-26z", "2026-12-26 00:00:00", 24),
        ("2026-12-26-05:00", "2026-12-26 05:00:00", 24),
        ("2026-12-26 +0530", "2026-12-25 18:30:00", 24),
        ("20261226+01", "2026-12-25 23:00:00", 24),
        ("2026-W52-6", "2026-12-26 00:00:00", 24),
        ("2026-W52", "2026-12-21 00:00:00", 7 * 24),
        ("2026-12-26T00:00", "2026-12-26 00:00:00", 0),
        ("2026-12-26t18", "2026-12-26 18:00:00", 0),
        ("2026-12-26 20:53:15Z", "2026-12-26 20:53:15", 0),
        ("2026-12-26_18:30 -01:00", "2026-12-26 19:30:00", 0),
        ("20261226T183000,5+0100", "2026-12-26 17:30:00.500000", 0),
        ("0001-01-01T00:00+01:00", "0001-01-01 00:00:00", 0),
    ],
)
def test_a_date_is_its_whole_day_and_a_time_is_a_moment(typed, start, hours):
    period = read_period(typed)
    assert str(period.start) == f"{start}+00:00"
    assert (period.end - period.start).total_seconds() == hours * 3600


def test_the_last_day_of_all_is_a_date_too():
    assert read_period("9999-12-31").end.year == 9999


@pytest.mark.parametrize(
    "typed",
    [
        *("", "today", "01/02/2026", "26.12.2026", "2026-12", "2026-02-30", "1798243200"),
        *("2026-12-26 18.30", "2026-12-26T18:30.5", "2026-12-26-18:30", "2026-12-26 6:30 PM"),
        *("2026-12-26T18:30+01:99", "2026-12-26 18:30 CET", "2026122618"),
    ],
)
def test_what_could_be_misread_is_refused(typed):
    with pytest.raises(ValueError, match=r"date|day"):
        read_period(typed)


def options_of(command, path=()):
    for name, each in getattr(command, "commands", {}).items():
        yield from options_of(each, (*path, name))
    for option in command.params:
        if isinstance(option, click.Option) and not option.is_flag:
            yield path, option


def test_no_option_of_any_command_drops_a_value():
    single = [(path, option) for path, option in options_of(whist) if not option.multiple]
    assert len(single) > 100
    for path, option in single:
        first, last = option.opts[0], option.opts[-1]
        check_command_line(whist, [*path, first, "1", f"{last}=1"])
        with pytest.raises(click.UsageError, match=f"{last} takes one value"):
            check_command_line(whist, [*path, first, "1", f"{last}=2"])
    check_command_line(whist, ["verify", "a", "b", "--key", "c", "--key", "d", "--json", "--json"])


def test_a_value_that_is_missing_or_begins_with_a_dash_is_left_for_the_command_to_judge():
    for path, option in options_of(whist):
        name = option.opts[-1]
        for words in ([name], [name, "-1"], [f"{name}=-1"], [name, "--json"], [name, "1", name]):
            check_command_line(whist, [*path, *words])
        if not option.multiple:
            with pytest.raises(click.UsageError, match="takes one value"):
                check_command_line(whist, [*path, name, "-1", name, "-2"])


def test_a_rule_may_be_repeated_but_not_contradicted():
    assert split_rules(("dogs_life=each", "dogs_life=Each")) == {"dogs_life": "each"}
    with pytest.raises(click.UsageError, match="dogs_life takes one value"):
        split_rules(("dogs_life=each", "dogs_life=none"))


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("account register ?", "NAME"),
        ("stats ?", "PLAYER"),
        ("games --json --player ?", "--player"),
        ("simulate --rule ?", "--rule"),
        ("admin rename Ada ? --reason rude", "NAME"),
        ("admin ban Ada --reason=?", "--reason"),
    ],
)
def test_bytes_that_are_not_text_are_refused(line, name):
    with pytest.raises(click.UsageError, match=f"^{name} is not UTF-8 text"):
        check_command_line(whist, line.replace("?", LATIN_1).split())


def test_an_empty_filter_is_refused_and_not_dropped():
    with pytest.raises(click.UsageError, match="--player is empty"):
        Search(player="", state=None, since=None, until=None, rules={})
