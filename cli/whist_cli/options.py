"""Options that several commands share."""

import click

from whist_rules import MAX_SEATS, MIN_SEATS, HouseRules
from whist_service.settings import check_address


def _read_server(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    try:
        return text and check_address(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _read_rules(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> HouseRules:
    if not all("=" in text for text in texts):
        raise click.BadParameter("write a rule as NAME=VALUE, such as dogs_life=each")
    return HouseRules.parse(dict(text.split("=", 1) for text in texts))


SEAT_COUNT = click.IntRange(MIN_SEATS, MAX_SEATS)

server_option = click.option(
    "--server",
    envvar="WHIST_SERVER",
    show_envvar=True,
    metavar="HOST:PORT",
    callback=_read_server,
    help="The server to use.",
)
rule_option = click.option(
    "--rule",
    "rules",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_read_rules,
    help="A house rule: starting_cards=1..13, dogs_life=first|each|none, "
    "break_trumps=false|true, trumps=called|turned or first_lead=eldest|caller.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one game record a line.")
