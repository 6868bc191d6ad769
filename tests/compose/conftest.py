import os
import shlex
import subprocess

import pytest

from tests.compose.project import IMAGE, ROOT, compose_project


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    """Built from files that are private, as in a clone made under umask 077."""
    build = shlex.split(os.environ.get("WHIST_IMAGE_BUILD") or "docker build")
    clone = tmp_path_factory.mktemp("clone")
    copy = 'git ls-files -z -co --exclude-standard | tar -c --null -T - | tar -x -C "$0"'
    subprocess.run(["sh", "-c", f'{copy} && chmod -R go= "$0"', clone], cwd=ROOT, check=True)
    subprocess.run([*build, "-t", IMAGE, "-f", "deploy/Dockerfile", "."], cwd=clone, check=True)


@pytest.fixture
async def project(image, tmp_path):
    async with compose_project(tmp_path) as project:
        yield project
