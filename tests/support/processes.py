"""The `whist` command, run as users run it."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE
from contextlib import asynccontextmanager
from typing import NamedTuple

from whist_stack.programs import postgres_folders

WHIST = (sys.executable, "-m", "whist_cli")


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    def check_failed_plainly(self, saying):
        assert self.code != 0
        assert self.err.startswith("whist: ")
        assert self.err.count("\n") == 1, self.err
        assert saying in self.err


def environment(**variables):
    own = {name: value for name, value in os.environ.items() if not name.startswith("WHIST_")}
    return own | {name: str(value) for name, value in variables.items()}


async def run(*command, typed="", **variables):
    process = await asyncio.create_subprocess_exec(
        *map(str, command), stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment(**variables)
    )
    try:
        out, err = await process.communicate(typed.encode())
    finally:
        if process.returncode is None:
            process.kill()
    return Outcome(process.returncode, out.decode(), err.decode())


async def whist(*arguments, **variables):
    return await run(*WHIST, *arguments, **variables)


async def postgres_tool(name, servers, *arguments):
    outcome = await run(
        *(postgres_folders()[0] / name, "--username=postgres", f"--dbname={servers.database_url}"),
        *arguments,
        PGPASSWORD=servers.settings().required("admin_database_password"),
    )
    assert outcome.code == 0, outcome.err


@asynccontextmanager
async def server_process(log, *arguments, whist=WHIST, **variables):
    """Yields the process, with the address that it printed as `.address`, and any `.url`."""
    with log.open("a") as stderr:
        process = await asyncio.create_subprocess_exec(
            *whist, *map(str, arguments), stdout=PIPE, stderr=stderr, env=environment(**variables)
        )
    try:
        line = (await process.stdout.readline()).decode()
        assert line.startswith("ready on 127.0.0.1:"), log.read_text()
        process.address = line.split()[-1]
        if "up" in arguments or "web" in arguments:
            process.url = (
                (await process.stdout.readline()).decode().removeprefix("play at ").strip()
            )
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()
