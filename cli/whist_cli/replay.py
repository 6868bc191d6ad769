"""`whist replay`."""

from uuid import UUID

import click

from whist_cli.display import print_game, print_json
from whist_cli.identity import Identity
from whist_cli.options import as_anyone, json_option
from whist_cli.records import record_of
from whist_cli.running import asynchronous


@click.command()
@click.argument("game", type=click.UUID)
@json_option
@as_anyone
@asynchronous
async def replay(who: Identity, game: UUID, in_json: bool) -> None:
    """Show the finished game whose id is GAME, trick by trick."""
    async with who.client() as client:
        record = record_of(await client.replay(str(game)))
    (print_json if in_json else print_game)(record)
