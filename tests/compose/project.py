"""The real compose file, run under a project name of its own."""

import os
import shutil
import uuid
from contextlib import asynccontextmanager, closing
from pathlib import Path

import docker

from tests.support.processes import run

ROOT = Path(__file__).parents[2]
IMAGE = "docker.io/library/knockout-whist:test"


class Project:
    """It runs from a copy, so that a `.env` or an override in the checkout has no say."""

    def __init__(self, folder, engine):
        self.folder, self.name, self._engine = folder, f"whist-test-{uuid.uuid4().hex[:8]}", engine
        shutil.copy(ROOT / "docker-compose.yml", folder)
        shutil.copytree(ROOT / "deploy", folder / "deploy")
        for path in (folder / "deploy", *(folder / "deploy").rglob("*")):
            path.chmod(path.stat().st_mode & 0o700)  # As in a clone made under umask 077.
        self._settings = {}
        self.set(WHIST_IMAGE=IMAGE, WHIST_PUBLISH="127.0.0.1:")

    def set(self, **settings):
        self._settings |= settings
        lines = (f"{name}={value}\n" for name, value in self._settings.items())
        (self.folder / ".env").write_text("".join(lines))

    async def attempt(self, script, *arguments):
        """`script` is one of those in deploy/, or else "compose"."""
        command = [self.folder / "deploy" / script]
        if script == "compose":
            command = ["bash", "-c", '. "$0"; compose "$@"', self.folder / "deploy/compose.sh"]
        blank = {name: "" for name in os.environ if name.startswith("COMPOSE_")}
        return await run(*command, *arguments, **blank | {"COMPOSE_PROJECT_NAME": self.name})

    async def run(self, script, *arguments):
        outcome = await self.attempt(script, *arguments)
        assert outcome.code == 0, outcome.err
        return outcome.out

    async def compose(self, command):
        return await self.run("compose", *command.split())

    async def up(self, options=""):
        await self.compose(f"up --detach --no-build --no-recreate --wait {options}")

    def containers(self, service=None):
        labels = [f"com.docker.compose.project={self.name}"]
        labels += [f"com.docker.compose.service={service}"] if service else []
        return self._engine.containers.list(filters={"label": labels})

    def edges(self):
        ports = (edge.ports["7400/tcp"][0]["HostPort"] for edge in self.containers("edge"))
        return [f"127.0.0.1:{port}" for port in ports]


@asynccontextmanager
async def compose_project(folder):
    with closing(docker.from_env()) as engine:
        project = Project(folder, engine)
        try:
            yield project
        finally:
            (folder / "logs").write_text((await project.attempt("compose", "logs")).out)
            await project.compose("down --volumes --remove-orphans --timeout 5")
