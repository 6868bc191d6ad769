"""The ways to come by a session, and the limits on trying."""

import secrets
from typing import Final

from whist.v1.accounts_pb2 import Session
from whist_lobby.accounts.account import (
    SQL,
    Account,
    account_named,
    add_account,
    lock_account,
    save_account,
)
from whist_lobby.accounts.names import guest_names, name_key, name_taken
from whist_lobby.accounts.passwords import Passwords, wrong_credentials
from whist_lobby.accounts.sessions import Sessions, hash_secret
from whist_lobby.allowances import Allowance
from whist_protocol.errors import Reason, WhistError
from whist_service.clock import Clock, to_datetime
from whist_service.database import Connection, Database
from whist_service.rate_limit import RateLimit
from whist_service.settings import Settings

RESET_LIFETIME_MS: Final = 24 * 3600 * 1000
ADDRESSES_TO_LOCK_A_NAME: Final = 10
"""So that one guesser cannot keep the name's owner out."""


def guests_disabled() -> WhistError:
    return WhistError.of(Reason.GUESTS_DISABLED, "this server has no guest play; set a password")


async def issue_reset(connection: Connection, player_id: str, expires_ms: int) -> str:
    code = secrets.token_hex(16)
    await connection.execute(
        SQL["add_reset"], player_id, hash_secret(code), to_datetime(expires_ms)
    )
    return code


class Entrance:
    def __init__(
        self, database: Database, sessions: Sessions, settings: Settings, clock: Clock
    ) -> None:
        def allowance(what: str, per_minute: int) -> Allowance:
            return Allowance(what, per_minute, database, clock)

        self.passwords = Passwords()
        self.sign_ups = allowance("sign-ups", settings.max_sign_ups_per_address_per_min)
        self._sign_ins = allowance("sign-ins", settings.max_sign_ins_per_address_per_min)
        guesses = settings.max_wrong_passwords_per_min
        self._guesses = allowance("wrong passwords", guesses)
        self._guesses_from_all = allowance(
            "wrong passwords for one name", guesses * ADDRESSES_TO_LOCK_A_NAME
        )
        self._refreshes = RateLimit("refreshes", settings.max_refreshes_per_address_per_s, clock)
        self._database = database
        self._sessions = sessions
        self._allow_guests = settings.allow_guests
        self._clock = clock

    async def as_guest(self, wish: str, address: str) -> Session:
        if not self._allow_guests:
            raise guests_disabled()
        await self.sign_ups.spend(address)
        async with self._database.transaction() as connection:
            for name in guest_names(wish):
                if account := await add_account(connection, name, self._clock()):
                    return await self._sessions.open(connection, account)
        raise name_taken()

    async def sign_up(self, request_id: str, name: str, password: str, address: str) -> Session:
        self.passwords.check_not_swamped()
        await self.sign_ups.spend(address)
        hashed = await self.passwords.hash(password)
        async with self._database.transaction() as connection:
            if account := await add_account(connection, name, self._clock(), hashed, request_id):
                return await self._sessions.open(connection, account)
        if await self._was_set_by(request_id, name):
            return await self.sign_in(name, password, address)
        raise name_taken()

    async def sign_in(self, name: str, password: str, address: str) -> Session:
        return await self._open_session(await self.prove(name, password, address))

    async def refresh(self, refresh_token: str, address: str) -> Session:
        self._refreshes.spend(address)
        return await self._sessions.refresh(refresh_token)

    async def sign_out(self, refresh_token: str, everywhere: bool, address: str) -> None:
        self._refreshes.spend(address)
        await self._sessions.end(refresh_token, everywhere)

    async def change_password(
        self, request_id: str, name: str, old: str, new: str, address: str
    ) -> Session:
        if await self._was_set_by(request_id, name):
            return await self.sign_in(name, new, address)
        proved = await self.prove(name, old, address)
        hashed = await self.passwords.hash(new)
        async with self._database.transaction() as connection:
            account = await _lock_if_unchanged(connection, proved)
            account.request_id = request_id
            await connection.execute(SQL["drop_reset"], account.id)
            return await self._set_password(connection, account, hashed)

    async def reset_password(self, code: str, new: str, address: str) -> Session:
        await self._sign_ins.spend(address)
        code_hash, now = hash_secret(code.strip()), to_datetime(self._clock())
        if row := await self._database.fetch_one(SQL["player_for_reset"], code_hash, now):
            found = Account.from_row(row)
            if not row["used"]:
                hashed = await self.passwords.hash(new)
                async with self._database.transaction() as connection:
                    account = await _lock_if_unchanged(connection, found)
                    if await connection.fetchval(SQL["use_reset"], code_hash):
                        return await self._set_password(connection, account, hashed)
            elif await self.passwords.matches(new, found.password_hash):  # A repeat.
                return await self._open_session(found)
        raise WhistError.of(Reason.WRONG_CREDENTIALS, "the reset code is wrong, used or too old")

    async def prove(self, name: str, password: str, address: str) -> Account:
        self.passwords.check_not_swamped()  # First, so that a flood is refused at least cost.
        await self._sign_ins.spend(address)
        key, wrong = name_key(name), Reason.WRONG_CREDENTIALS
        async with (
            self._guesses.charging_for(wrong, f"{address} {key}"),
            self._guesses_from_all.charging_for(wrong, key),
        ):
            account = await account_named(self._database, name)
            stored_hash = account.password_hash if account else None
            if await self.passwords.matches(password, stored_hash) and account:
                return account
            raise wrong_credentials()

    async def _was_set_by(self, request_id: str, name: str) -> bool:
        owner = await account_named(self._database, name)
        return owner is not None and owner.request_id == request_id

    async def _open_session(self, proved: Account) -> Session:
        async with self._database.transaction() as connection:
            return await self._sessions.open(
                connection, await _lock_if_unchanged(connection, proved)
            )

    async def _set_password(self, connection: Connection, account: Account, hashed: str) -> Session:
        account.password_hash = hashed
        await save_account(connection, account)
        await self._sessions.end_all(connection, account.id)
        return await self._sessions.open(connection, account)


async def _lock_if_unchanged(connection: Connection, proved: Account) -> Account:
    """A password is checked outside any transaction, and may have been changed meanwhile."""
    account = await lock_account(connection, proved.id)
    if account is None or account.password_hash != proved.password_hash:
        raise wrong_credentials()
    return account
