"""The guest that commands act as, remembered for each server."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Final
from urllib.parse import quote

import click
import grpc
from google.protobuf import json_format

from whist.v1.accounts_pb2 import Session
from whist_client import Client, WhistError
from whist_stack.credentials import write_file

FIRST_CONTACT_S: Final = 3


@asynccontextmanager
async def remembered_guest(server: str) -> AsyncIterator[Client]:
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    file = config / "whist" / "sessions" / f"{quote(server, safe='')}.json"
    session = None
    with suppress(OSError, ValueError, json_format.ParseError):
        session = json_format.Parse(file.read_text(), Session())
    async with Client(server, session=session, patience_s=FIRST_CONTACT_S) as client:
        if not await is_known_to(server, client):
            await client.sign_in_as_guest("Guest")
        try:
            yield client
        finally:
            with suppress(OSError):  # A read-only home only means a new guest next time.
                write_file(file, json_format.MessageToJson(client.session))


async def is_known_to(server: str, client: Client) -> bool:
    """Whether the server accepts this client's session. Fails plainly if nothing answers."""
    try:
        await client.players([])
    except WhistError as error:
        if error.code is grpc.StatusCode.UNAUTHENTICATED:
            return False
        if error.reason == error.code.name:
            raise click.ClickException(f"no whist server answers at {server}") from None
        raise
    return True
