"""`whist replay`."""

from uuid import UUID

import click

from whist_cli.display import print_game, print_json
from whist_cli.identity import remembered_guest
from whist_cli.options import json_option, server_option
from whist_cli.records import record_of
from whist_cli.running import run
from whist_client.client import DEFAULT_SERVER
from whist_rules import Record


@click.command()
@click.argument("game", type=click.UUID)
@server_option
@json_option
def replay(game: UUID, server: str | None, as_json: bool) -> None:
    """Show the finished game whose id is GAME, trick by trick."""

    async def fetch() -> Record:
        async with remembered_guest(server or DEFAULT_SERVER) as client:
            return record_of(await client.replay(str(game)))

    (print_json if as_json else print_game)(run(fetch()))
