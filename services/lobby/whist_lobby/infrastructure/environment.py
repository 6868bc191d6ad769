"""All that the lobby's use cases know of the world. `app.py` makes it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from whist_lobby.infrastructure.allowances import Allowances
from whist_lobby.infrastructure.changes import Changes
from whist_lobby.infrastructure.clients import Clients
from whist_lobby.infrastructure.line import Line
from whist_lobby.infrastructure.passwords import PasswordHasher
from whist_service.postgres.database import Database
from whist_service.settings import Settings


@dataclass(frozen=True, slots=True)
class Environment:
    settings: Settings
    now: Callable[[], datetime]
    database: Database
    allowances: Allowances
    clients: Clients
    openings: Line
    """A wave of games waits here. At the table its calls would expire, and repeats swamp it."""
    """Rooms whose games the table has yet to open."""
    room_changes: Changes
    ticket_changes: Changes
    hasher: PasswordHasher
    token_key: Ed25519PrivateKey
    enforce_revocations: Callable[[], Awaitable[None]]
    """Ends this replica's streams for tokens just revoked. Others follow within a second."""
