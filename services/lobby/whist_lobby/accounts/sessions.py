"""A session is one device's chain of refresh tokens, each of which buys the next."""

import hashlib
import hmac
import secrets
import uuid
from typing import Final

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from whist.v1.accounts_pb2 import Session, SessionRecord
from whist_lobby.accounts.account import Account, in_good_standing, read_account
from whist_protocol.errors import Reason
from whist_service.clock import Clock, to_datetime
from whist_service.database import Connection, Database, load_queries
from whist_service.revocations import revoke, shut_out
from whist_service.tokens import PLAYERS, Caller, issue_token

SQL: Final = load_queries("whist_lobby", "sql/sessions.sql")
UNUSED_LIFETIME_MS: Final = 90 * 24 * 3600 * 1000
MAX_PER_PLAYER: Final = 50
_FAMILY_LENGTH: Final = 32


def hash_secret(secret: str) -> bytes:
    """Enough for secrets that the server drew, which are too long to guess."""
    return hashlib.sha256(secret.encode()).digest()


def _hashes(refresh_token: str) -> tuple[bytes, bytes]:
    return hash_secret(refresh_token[:_FAMILY_LENGTH]), hash_secret(refresh_token)


class Sessions:
    def __init__(
        self, database: Database, key: Ed25519PrivateKey, token_lifetime_s: int, clock: Clock
    ) -> None:
        self._database = database
        self._key = key
        self._token_lifetime_s = token_lifetime_s
        self._clock = clock

    async def open(self, connection: Connection, account: Account) -> Session:
        account.check_not_banned()
        session_id, refresh_token, now_ms = str(uuid.uuid4()), secrets.token_hex(48), self._clock()
        times = to_datetime(now_ms), to_datetime(now_ms + UNUSED_LIFETIME_MS)
        row = (session_id, account.id, *_hashes(refresh_token), *times)
        await _end(connection, SQL["add"], *row, MAX_PER_PLAYER)
        return self._session(account, session_id, refresh_token)

    async def refresh(self, token: str) -> Session:
        """The next token is derived from this one, so a repeat can get it again unstored."""
        now_ms = self._clock()
        async with self._database.transaction() as connection:
            row = await connection.fetchrow(SQL["lock"], *_hashes(token), to_datetime(now_ms))
            if row is None:
                raise shut_out(Reason.TOKEN_INVALID)
            account = in_good_standing(await read_account(connection, row["player_id"]))
            salt = row["salt"] if row["is_repeat"] else secrets.token_bytes()
            next_token = token[:_FAMILY_LENGTH] + hmac.digest(salt, token.encode(), "sha256").hex()
            if not row["is_repeat"]:
                lapses = to_datetime(now_ms + UNUSED_LIFETIME_MS)
                hashes = hash_secret(token), hash_secret(next_token)
                await connection.execute(SQL["rotate"], row["id"], *hashes, salt, lapses)
        return self._session(account, row["id"], next_token)

    async def end(self, refresh_token: str, everywhere: bool) -> None:
        """An old token will do, so that someone whose session was stolen can still end it."""
        async with self._database.transaction() as connection:
            ended = await _end(connection, SQL["end"], _hashes(refresh_token)[0], everywhere)
        if everywhere and not ended:
            raise shut_out(Reason.TOKEN_INVALID)

    async def end_all(self, connection: Connection, player_id: str) -> None:
        await _end(connection, SQL["end_all"], player_id)

    async def records(self, player_id: str) -> list[SessionRecord]:
        rows = await self._database.fetch(SQL["of_player"], player_id)
        return [SessionRecord(create_time=made, expire_time=lapses) for made, lapses in rows]

    async def drop_expired(self) -> None:
        await self._database.fetch(SQL["drop_expired"], to_datetime(self._clock()))

    def _session(self, account: Account, session_id: str, refresh_token: str) -> Session:
        expires_ms = (self._clock() // 1000 + self._token_lifetime_s) * 1000
        holder = Caller(
            account.id, PLAYERS, expires_ms, account.role, session_id, account.generation
        )
        session = Session(
            player=account.player,
            access_token=issue_token(self._key, holder),
            refresh_token=refresh_token,
        )
        session.expire_time.FromMilliseconds(expires_ms)
        return session


async def _end(connection: Connection, deleting: str, *arguments: object) -> int:
    """Run a statement that deletes sessions, and revoke their access tokens."""
    if ended := await connection.fetch(deleting, *arguments):
        await revoke(connection, [session_id for (session_id,) in ended], Reason.TOKEN_INVALID)
    return len(ended)
