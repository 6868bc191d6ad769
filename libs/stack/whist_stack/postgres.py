"""A private Postgres, reached only over loopback and only with a password."""

import asyncio
import os
import pwd
import shutil
import subprocess
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any

import asyncpg

from whist_service.postgres.database import OUTAGES
from whist_service.settings import SetupError
from whist_stack.child import Child
from whist_stack.credentials import write_file
from whist_stack.programs import postgres_folders


@asynccontextmanager
async def run_postgres(folder: Path, port: int, password: str) -> AsyncIterator[Child]:
    child, home = Child("postgres", folder), folder / "postgres"
    home.mkdir(mode=0o700, exist_ok=True)
    programs = _programs_for(home / "data")
    async with child.sole_owner() as lock:
        with _as_postgres_user(home) as (reachable_home, options):
            if not (home / "data").exists():
                await asyncio.to_thread(_init, programs, home, reachable_home, password, options)
            # We hold the lock, so this is left from a crash; its pid may be someone else's by now.
            (home / "data" / "postmaster.pid").unlink(missing_ok=True)
            command = [
                *(str(programs / "postgres"), "-D", f"{reachable_home}/data", "-p", str(port)),
                *("-c", "listen_addresses=127.0.0.1", "-c", "unix_socket_directories="),
            ]
            async with child.running(command, lock, lambda: _is_ready(port, password), **options):
                yield child


@contextmanager
def _as_postgres_user(home: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Postgres refuses to run as root, and another user may be barred from the folders above.

    So root hands it an open descriptor of its own folder, which Linux lets it use as a path.
    """
    options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C"}}
    if os.geteuid() != 0:
        yield str(home), options
        return
    user = _user_for(home)
    if home.stat().st_uid != user.pw_uid:  # A new folder, or one that root has copied.
        for path in (*home.rglob("*"), home):
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)
    options.update(user=user.pw_uid, group=user.pw_gid, extra_groups=[])
    descriptor = os.open(home, os.O_RDONLY)
    try:
        link = Path(f"/proc/self/fd/{descriptor}")
        yield str(link if link.exists() else home), {**options, "pass_fds": [descriptor]}
    finally:
        os.close(descriptor)


def _user_for(home: Path) -> pwd.struct_passwd:
    with suppress(KeyError):
        owner = home.stat().st_uid
        return pwd.getpwuid(owner) if owner else pwd.getpwnam("postgres")
    return pwd.getpwnam("nobody")


def _init(
    programs: Path, home: Path, reachable_home: str, password: str, options: dict[str, Any]
) -> None:
    """Built beside its final place, so that an interrupted first start leaves nothing half made."""
    shutil.rmtree(home / "new", ignore_errors=True)
    write_file(home / "password", password, mode=0o644)
    command = [
        *(str(programs / "initdb"), "-D", f"{reachable_home}/new", "-U", "postgres"),
        *("-E", "UTF8", "-A", "scram-sha-256", f"--pwfile={reachable_home}/password"),
    ]
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    (home / "password").unlink()
    if result.returncode:
        raise SetupError(f"initdb failed: {' '.join(result.stderr.split())}")
    (home / "new").rename(home / "data")


def _programs_for(data: Path) -> Path:
    """Data can be opened only by the major version that made it."""
    folders = postgres_folders()
    if not data.exists():
        return folders[0]
    major = (data / "PG_VERSION").read_text().strip()
    for folder in folders:
        version = subprocess.check_output([folder / "postgres", "--version"], text=True)
        if f") {major}." in version:
            return folder
    raise SetupError(f"{data} was made by Postgres {major}, which is not installed")


async def _is_ready(port: int, password: str) -> bool:
    try:
        connection = await asyncpg.connect(
            host="127.0.0.1", port=port, user="postgres", password=password, database="postgres"
        )
    except asyncpg.InvalidPasswordError:
        raise SetupError("the data folder's secrets do not match its database") from None
    except OUTAGES:
        return False
    try:
        if not await connection.fetchval("select true from pg_database where datname = 'whist'"):
            await connection.execute("create database whist")
    finally:
        await connection.close()
    return True
