"""Two replicas of each service behind the real edge, as processes that can be stopped at will."""

import asyncio
import re
import shutil
import sys
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

from tests.support.deployment import eventually
from tests.support.processes import environment
from tests.support.proxy import Proxy
from whist_cli.stack import SCHEMAS, SERVICES
from whist_service.postgres.schemas import migrate
from whist_stack.child import Child, lasting_port
from whist_stack.credentials import make_secrets, nats_authorization, read_secret, share_secrets
from whist_stack.local import LocalServers
from whist_stack.nats_server import run_nats
from whist_stack.postgres import run_postgres
from whist_stack.probes import is_ready
from whist_stack.programs import server_program

ROOT = Path(__file__).parents[2]


class Part:
    """One server. `run` gives a context that starts it, and yields its `Child`."""

    def __init__(self, run):
        self._run, self._running = run, AsyncExitStack()

    async def start(self):
        await self._running.aclose()
        self.child = await self._running.enter_async_context(self._run())

    async def stop(self):
        await self._running.aclose()

    def processes(self):
        with suppress(psutil.NoSuchProcess):
            if self.child.process.poll() is None:
                first = psutil.Process(self.child.process.pid)
                return [first, *first.children(recursive=True)]
        return []

    def signal(self, number, processes=None):
        for process in processes or self.processes():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)


class Replica(Part):
    def __init__(self, cluster, service, number):
        super().__init__(self._serve)
        self.cluster, self.service, self.name = cluster, service, f"{service}{number}"
        self.port, self.monitoring_port, self._lives = lasting_port(), lasting_port(), 0

    async def _is_ready(self):
        return await is_ready(f"127.0.0.1:{self.monitoring_port}")

    @asynccontextmanager
    async def _serve(self):
        cluster, is_table = self.cluster, self.service == "table"
        self._lives += 1
        child = Child(f"{self.name}.{self._lives}", cluster.logs)
        program = ["whist_cli"]
        if is_table and cluster.sabotage:
            program = ["tests.chaos.sabotage", cluster.sabotage]
        settings = environment(
            **{f"WHIST_{name.upper()}_ADDRESS": cluster.inner_address for name in SERVICES},
            WHIST_SECRETS_DIR=cluster.folder / "shares" / self.service,
            WHIST_LISTEN=f"127.0.0.1:{self.port}",
            WHIST_MONITORING_LISTEN=f"127.0.0.1:{self.monitoring_port}",
            WHIST_DATABASE_URL=cluster.relay.url if is_table else cluster.servers.database_url,
            WHIST_NATS_URL=cluster.servers.nats_url,
            WHIST_TRUSTED_PROXIES="127.0.0.1",
            WHIST_DRAIN_NOTICE_S=1,
            WHIST_BOT_PAUSE_MS=0,
            WHIST_LOG_LEVEL="debug" if is_table else "info",  # To see who took each command.
        )
        command = [sys.executable, "-m", *program, "serve", self.service]
        async with (
            child.sole_owner() as lock,
            child.running(command, lock, self._is_ready, env=settings, cwd=ROOT),
        ):
            yield child


class Cluster:
    def __init__(self, folder, sabotage=None):
        self.folder, self.logs, self.sabotage = folder, folder / "logs", sabotage
        self.address, self.inner_address = (f"127.0.0.1:{lasting_port()}" for _ in range(2))
        self.logs.mkdir()
        make_secrets(secrets := folder / "secrets")
        share_secrets(secrets, folder / "shares")
        postgres_port, nats_port = lasting_port(), lasting_port()
        self.servers = LocalServers(
            secrets,
            f"postgresql://127.0.0.1:{postgres_port}/whist",
            f"nats://127.0.0.1:{nats_port}",
        )
        password = read_secret(secrets, "admin_database_password")
        self.postgres = Part(partial(run_postgres, folder, postgres_port, password))
        self.nats = Part(partial(run_nats, folder, nats_port, nats_authorization(secrets)))
        self.relay = Proxy(self.servers.database_url)
        self.replicas = {name: [Replica(self, name, n) for n in (1, 2)] for name in SERVICES}
        self.edge = Part(self._run_edge)

    @asynccontextmanager
    async def running(self):
        async with AsyncExitStack() as stack:

            async def start(*parts):
                stack.push_async_callback(lambda: asyncio.gather(*(p.stop() for p in parts)))
                async with asyncio.TaskGroup() as group:
                    for part in parts:
                        group.create_task(part.start())

            await start(self.postgres, self.nats)
            await migrate(self.servers.settings(), SCHEMAS)
            await stack.enter_async_context(self.relay)
            await start(*self.every_replica(), self.edge)
            await self.whole()
            yield self

    def every_replica(self):
        return [replica for replicas in self.replicas.values() for replica in replicas]

    def wipe_nats_store(self):
        shutil.rmtree(self.folder / "nats")

    async def tell_edge(self, command):
        reader, writer = await asyncio.open_unix_connection(self.folder / "edge.sock")
        try:
            writer.write(f"{command}\n".encode())
            return (await reader.read()).decode()
        finally:
            writer.close()

    async def whole(self):
        """Returns once the edge is sending calls to every replica."""

        async def all_are_up():
            rows = [line.split(",") for line in (await self.tell_edge("show stat")).split("\n")]
            up = {row[1] for row in rows if row[17:18] == ["UP"] and "L7OK" in row[36]}
            return up >= {replica.name for replica in self.every_replica()}

        await eventually(all_are_up)

    @asynccontextmanager
    async def _run_edge(self):
        (config := self.folder / "haproxy.cfg").write_text(self._edge_config())
        child, command = Child("edge", self.logs), [server_program("haproxy"), "-db", "-f", config]

        async def answers():
            with suppress(OSError):
                return await self.tell_edge("show info")

        async with child.sole_owner() as lock, child.running(command, lock, answers):
            yield child

    def _edge_config(self):
        """The deployed file, with addresses in place of DNS, and a socket to give it orders."""

        def servers(template):
            return "\n".join(
                f"    server {each.name} 127.0.0.1:{each.port} proto h2 port {each.monitoring_port}"
                for each in self.replicas.get(template[1], ())
            )

        config = (ROOT / "deploy" / "haproxy.cfg").read_text()
        config = re.sub(r" +server-template (\w+) .*", servers, config)
        for old, new in {
            "bind :7400": f"bind {self.address}",
            "bind :7401": f"bind {self.inner_address}",
            "bind :9400": f"bind 127.0.0.1:{lasting_port()}",
            "\nglobal\n": f"\nglobal\n    stats socket {self.folder}/edge.sock level admin\n",
        }.items():
            assert old in config
            config = config.replace(old, new)
        return config
