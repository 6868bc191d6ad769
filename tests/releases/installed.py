"""Each release, installed from the git history into an environment of its own.

Run as a module, this installs those that are missing; `make test-releases` does that.
"""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.support.processes import run, server_process

RELEASES = [
    "90cfda0",
]

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(__file__).parent / "programs"


@dataclass(frozen=True)
class Installation:
    source: Path
    python: Path

    @property
    def command(self):
        # Isolated, so that nothing is imported from the folder in which the tests run.
        return self.python, "-I", self.python.with_name("whist")

    async def whist(self, *arguments, **variables):
        return _output_of(await run(*self.command, *arguments, **variables))

    async def program(self, file, *arguments, **variables):
        return _output_of(await run(self.python, "-I", PROGRAMS / file, *arguments, **variables))

    def server(self, log, *arguments, **variables):
        return server_process(log, *arguments, whist=self.command, **variables)


TODAY = Installation(ROOT, Path(sys.executable))


def installed(commit):
    folder = ROOT / ".releases" / commit
    release = Installation(folder / "source", folder / "env" / "bin" / "python")
    if not (folder / "installed").exists():
        print(f"Installing release {commit} in {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        release.source.mkdir(parents=True)
        for step in (
            ("git", "-C", ROOT, "archive", f"--output={folder / 'source.tar'}", commit),
            ("tar", "-xf", folder / "source.tar", "-C", release.source),
            (sys.executable, "-m", "venv", folder / "env"),
            (release.python, "-m", "pip", "install", "--quiet", "-r", "requirements.txt", "."),
        ):
            subprocess.run(step, cwd=release.source, check=True)
        (folder / "installed").touch()
    return release


def _output_of(outcome):
    assert outcome.code == 0, outcome.out + outcome.err
    return outcome.out


if __name__ == "__main__":
    for each in RELEASES:
        installed(each)
