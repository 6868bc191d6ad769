"""Real processes on a throwaway Postgres and NATS, for the benchmarks beside this file."""

import asyncio
import os
import statistics
import sys
import tempfile
import time
import warnings
from asyncio.subprocess import PIPE
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import asyncpg
import psutil

from whist_cli.identity import key_holder
from whist_client import Client, WeakEvidenceWarning
from whist_stack.child import free_port
from whist_stack.local import LocalServers, local_servers

SAMPLES = 400
RAISED_LIMITS = {
    "WHIST_MAX_CALLS_PER_PLAYER_PER_S": "1000000",
    "WHIST_MAX_STREAMS_PER_PLAYER": "1000",
    "WHIST_MAX_LIVE_GAMES_PER_PLAYER": "100000",
    "WHIST_MAX_NEW_ROOMS_PER_PLAYER_PER_MIN": "100000",
}
"""So that one player can stand in for a crowd."""
# There is no edge here, so a player has a second client for the table, which lacks their pledges.
warnings.simplefilter("ignore", WeakEvidenceWarning)


@dataclass
class Bench:
    servers: LocalServers
    stack: AsyncExitStack
    lobby: str
    table: str
    ledger: str
    limits: Mapping[str, str]
    processes: dict[str, psutil.Process] = field(default_factory=dict)
    """The latest of each service."""

    async def serve(self, service: str, address: str) -> psutil.Process:
        settings = {
            "WHIST_SECRETS_DIR": str(self.servers.secrets),
            "WHIST_DATABASE_URL": self.servers.database_url,
            "WHIST_NATS_URL": self.servers.nats_url,
            "WHIST_WEB_LISTEN" if service == "web" else "WHIST_LISTEN": address,
            "WHIST_LOBBY_ADDRESS": self.lobby,
            "WHIST_LEDGER_ADDRESS": self.ledger,
            "WHIST_TABLE_ADDRESS": self.table,
            "WHIST_LOG_LEVEL": "error",
            "WHIST_TRUSTED_PROXIES": "127.0.0.1",
        }
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-m",
            "whist_cli",
            "serve",
            service,
            stdout=PIPE,
            env={**os.environ, **settings, **self.limits},
        )

        async def stop() -> None:
            if process.returncode is None:
                process.terminate()
            await process.wait()

        self.stack.push_async_callback(stop)
        if not (process.stdout and await process.stdout.readline()):
            raise RuntimeError(f"the {service} did not start")
        self.processes[service] = psutil.Process(process.pid)
        return self.processes[service]

    async def postgres(self) -> "asyncpg.Connection[asyncpg.Record]":
        admin = await self.servers.connect_as_admin()
        self.stack.push_async_callback(admin.close)
        return admin

    async def guest(self) -> Client:
        client = await self.stack.enter_async_context(Client(self.lobby))
        await client.sign_in_as_guest("Bench")
        return client

    async def key_holder(self, address: str) -> Client:
        session = key_holder(self.servers.secrets.parent)
        return await self.stack.enter_async_context(
            Client(address, session=session, patience_s=600)
        )

    async def at_table(self, client: Client) -> Client:
        return await self.stack.enter_async_context(Client(self.table, session=client.session))


@asynccontextmanager
async def bench(
    limits: Mapping[str, str] = RAISED_LIMITS,
) -> AsyncIterator[tuple[Bench, psutil.Process]]:
    """Starts a lobby and a table, and yields the table's process too."""
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="whist-bench-"))
        servers = await stack.enter_async_context(local_servers(Path(folder)))
        started = Bench(servers, stack, free_address(), free_address(), free_address(), limits)
        await started.serve("lobby", started.lobby)
        yield started, await started.serve("table", started.table)


def free_address() -> str:
    return f"127.0.0.1:{free_port()}"


async def start_game(players: list[Client], turn_timeout_s: int = 30) -> str:
    room = await players[0].create_room(len(players), turn_timeout_s=turn_timeout_s)
    for guest in players[1:]:
        await guest.join_room(room.id)
    return await players[0].start_game(room.id)


async def report_latency(label: str, call: Callable[[int], Awaitable[object]]) -> None:
    times_ms = []
    for sample in range(SAMPLES):
        started = time.perf_counter()
        await call(sample)
        times_ms.append((time.perf_counter() - started) * 1000)
    median, p99 = statistics.median(times_ms), statistics.quantiles(times_ms, n=100)[-1]
    print(f"{label}: median {median:.1f} ms, p99 {p99:.1f} ms", flush=True)
