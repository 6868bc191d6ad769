"""A player's row: reading it, locking it and saving it."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Final, Self

import asyncpg

from whist.v1 import players_pb2 as pb
from whist_lobby.accounts.names import name_key, name_taken
from whist_protocol.errors import Reason, WhistError
from whist_service.clock import to_datetime, to_ms, to_timestamp
from whist_service.database import Connection, Database, load_queries
from whist_service.revocations import revoke
from whist_service.tokens import ROLE_NAMES, ROLES, Caller

SQL: Final = load_queries("whist_lobby", "sql/accounts.sql")


@dataclass(slots=True)
class Account:
    id: str
    name: str
    role: pb.Role.ValueType
    password_hash: str | None = field(repr=False)
    ban_reason: str | None
    muted_until: datetime | None
    generation: int
    request_id: str | None
    created_at: datetime

    @classmethod
    def from_row(cls, row: asyncpg.Record) -> Self:
        return cls(
            id=str(row["id"]),
            name=row["name"],
            role=ROLES[row["role"]],
            password_hash=row["password_hash"],
            ban_reason=row["ban_reason"],
            muted_until=row["muted_until"],
            generation=row["generation"],
            request_id=row["request_id"] and str(row["request_id"]),
            created_at=row["created_at"],
        )

    @property
    def is_guest(self) -> bool:
        return self.password_hash is None

    @property
    def player(self) -> pb.Player:
        return pb.Player(id=self.id, name=self.name)

    def mute_end_ms(self, now_ms: int) -> int | None:
        end_ms = to_ms(self.muted_until) if self.muted_until else 0
        return end_ms if end_ms > now_ms else None

    def check_not_banned(self) -> None:
        if self.ban_reason:  # Cut short, since gRPC limits the size of a status.
            message = f"an operator has banned you: {self.ban_reason[:200]}"
            raise WhistError.of(Reason.PLAYER_BANNED, message)

    def check_not_muted(self, now_ms: int) -> None:
        if end_ms := self.mute_end_ms(now_ms):
            message = f"an operator has muted you until {to_timestamp(end_ms).ToJsonString()}"
            raise WhistError.of(Reason.PLAYER_MUTED, message)

    def to_proto(self, now_ms: int) -> pb.Account:
        mute_end_ms = self.mute_end_ms(now_ms)
        return pb.Account(
            player=self.player,
            role=self.role,
            guest=self.is_guest,
            banned=bool(self.ban_reason),
            mute_end_time=to_timestamp(mute_end_ms) if mute_end_ms else None,
            create_time=to_timestamp(to_ms(self.created_at)),
        )


async def add_account(
    connection: Connection,
    name: str,
    now_ms: int,
    password_hash: str | None = None,
    request_id: str | None = None,
) -> Account | None:
    """None if the name is taken."""
    values = (uuid.uuid4(), name, name_key(name), password_hash, request_id, to_datetime(now_ms))
    row = await connection.fetchrow(SQL["add_player"], *values)
    return Account.from_row(row) if row else None


async def read_account(connection: Connection | Database, player_id: str) -> Account | None:
    rows = await connection.fetch(SQL["player"], player_id)
    return Account.from_row(rows[0]) if rows else None


async def account_named(database: Database, name: str) -> Account | None:
    row = await database.fetch_one(SQL["player_named"], name_key(name))
    return Account.from_row(row) if row else None


async def lock_account(connection: Connection, player_id: str) -> Account | None:
    """To avoid deadlock, lock a player first, then their ticket, then rooms in order of id."""
    row = await connection.fetchrow(SQL["lock_player"], player_id)
    return Account.from_row(row) if row else None


async def lock_caller(connection: Connection, caller: Caller) -> Account:
    return in_good_standing(await lock_account(connection, caller.id))


def in_good_standing(account: Account | None) -> Account:
    """A token can outlast a ban or a deletion by a second. The row cannot."""
    if account is None:
        raise WhistError.of(Reason.TOKEN_INVALID, "that player is unknown; sign in again")
    account.check_not_banned()
    return account


async def save_account(connection: Connection, account: Account) -> None:
    try:
        await connection.execute(
            SQL["save_player"],
            account.id,
            account.name,
            name_key(account.name),
            ROLE_NAMES[account.role],
            account.password_hash,
            account.ban_reason,
            account.muted_until,
            account.generation,
            account.request_id,
        )
    except asyncpg.UniqueViolationError:
        raise name_taken() from None


async def save_and_revoke_tokens(connection: Connection, account: Account) -> None:
    """For a change to what access tokens say, or to whether the player may have any."""
    account.generation += 1
    await save_account(connection, account)
    reason = Reason.PLAYER_BANNED if account.ban_reason else Reason.TOKEN_EXPIRED
    await revoke(connection, [account.id], reason, account.generation)


async def find_players(
    database: Database, player_ids: Iterable[str], names: Iterable[str] = ()
) -> list[pb.Player]:
    rows = await database.fetch(SQL["players"], list(player_ids), list(map(name_key, names)))
    return [pb.Player(**row) for row in rows]
