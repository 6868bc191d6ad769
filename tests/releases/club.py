"""A server with one of everything in it, as some release's SDK and command leave it."""

import json
from contextlib import asynccontextmanager

from tests.support.deployment import unused_address
from whist_stack.child import lasting_port

PASSWORD = "correct horse"


class Club:
    """Its folder has the server's data, and the files that its people keep."""

    def __init__(self, folder, port=None):
        self.folder, self.data = folder, folder / "data"
        self.port, self.monitoring = port or lasting_port(), unused_address()
        self.address = f"127.0.0.1:{self.port}"
        self.variables = {"WHIST_SERVER": self.address, "XDG_CONFIG_HOME": folder / "config"}

    @asynccontextmanager
    async def served_by(self, installation):
        async with installation.server(
            log := self.folder / "log",
            *("up", "--data", self.data, "--port", self.port),
            WHIST_BOT_PAUSE_MS=0,
            WHIST_TOKEN_LIFETIME_S=86_400,  # A refresh would change what a survey reads.
            WHIST_MONITORING_LISTEN=self.monitoring,
        ):
            yield
        assert errors_in(log) == []

    async def whist(self, installation, line, typed=""):
        """A `~` stands for the club's folder."""
        arguments = [word.replace("~", str(self.folder)) for word in line.split()]
        return await installation.whist(*arguments, typed=typed, **self.variables)

    async def filled_by(self, installation):
        """Ada is an operator, and stays signed in to the command. Returns the games' ids."""
        await self.whist(installation, "account register Ada", f"{PASSWORD}\n")
        await self.whist(installation, "admin grant Ada operator --reason founder --data ~/data")
        await installation.program("club_night.py", self.folder, PASSWORD, **self.variables)
        return json.loads((self.folder / "ids.json").read_text())

    async def seen_by(self, installation):
        return json.loads(await installation.program("survey.py", self.folder, **self.variables))


def errors_in(log):
    return [line for line in log.read_text().splitlines() if '"level": "error"' in line]
