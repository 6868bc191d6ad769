"""A deployment's passwords and keys: files named after the settings that they fill."""

import json
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Final

from whist_service.keys import new_private_pem, public_pem
from whist_service.settings import SetupError

_EVERY_SERVICE: Final = ("nats_password", "token_public_key")
_ROLE_PASSWORDS: Final = tuple(f"{name}_database_password" for name in ("lobby", "table", "ledger"))
NEEDED_BY: Final = {
    "postgres": ("admin_database_password",),
    "migrate": ("admin_database_password", *_ROLE_PASSWORDS),
    "lobby": (*_EVERY_SERVICE, "lobby_database_password", "token_key"),
    "table": (*_EVERY_SERVICE, "table_database_password", "seal_key"),
    "ledger": (*_EVERY_SERVICE, "ledger_database_password"),
}


def read_secret(folder: Path, setting: str) -> str:
    return (folder / f"whist_{setting}").read_text().strip()


def make_secrets(folder: Path) -> None:
    """Make those that are missing. One that exists is never replaced."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for password in ("admin_database_password", "nats_password", *_ROLE_PASSWORDS):
        _write_once(folder / f"whist_{password}", secrets.token_hex(24))
    _make_key_pair(folder / "whist_token_key", folder / "whist_token_public_key")
    _make_key_pair(folder / "whist_seal_key", folder / "seal_public_key.pem")


def rotate_seal_key(folder: Path) -> None:
    """The old private key is destroyed. Its public half is kept, for the games that it signed."""
    if not (public := folder / "seal_public_key.pem").exists():
        raise SetupError(f"{folder} has no seal key to replace")
    number = len(list(folder.glob("seal_public_key*.pem")))
    public.rename(folder / f"seal_public_key.{number}.pem")
    write_file(folder / "whist_seal_key", new_private_pem())
    make_secrets(folder)


def _make_key_pair(private: Path, public: Path) -> None:
    """A lost key is not quietly replaced: what the new one signed would fail to verify."""
    if not public.exists():
        _write_once(private, new_private_pem())
    with suppress(FileNotFoundError, ValueError):
        _write_once(public, derived := public_pem(private.read_text()))
        if public.read_text() == derived:
            return
    raise SetupError(
        f"{private} is missing, damaged or not the pair of {public.name}; "
        "restore it, or move both away to start a new key"
    )


def share_secrets(folder: Path, destination: Path) -> None:
    """Give each part of a deployment a folder that holds only its own secrets.

    A folder made here is private to its owner. The files in it are not, so that a container can
    read the volume that it alone mounts, whichever user it runs as.
    """
    for part, settings in NEEDED_BY.items():
        for setting in settings:
            write_file(destination / part / f"whist_{setting}", read_secret(folder, setting), 0o644)
    write_file(destination / "nats" / "auth.conf", nats_authorization(folder), 0o644)


def nats_authorization(folder: Path) -> str:
    password = json.dumps(read_secret(folder, "nats_password"))
    return f"authorization {{ user: whist, password: {password} }}\n"


def write_file(path: Path, text: str, mode: int = 0o600) -> None:
    """All or nothing, so that a crash cannot leave half a key."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _write_once(path: Path, text: str) -> None:
    if not path.exists():
        write_file(path, text)
