import os
import shlex
import subprocess

import pytest

from tests.compose.project import IMAGE, ROOT, compose_project


@pytest.fixture(scope="session")
def image():
    build = shlex.split(os.environ.get("WHIST_IMAGE_BUILD") or "docker build")
    subprocess.run([*build, "-t", IMAGE, "-f", "deploy/Dockerfile", "."], cwd=ROOT, check=True)


@pytest.fixture
async def project(image, tmp_path):
    async with compose_project(tmp_path) as project:
        yield project
