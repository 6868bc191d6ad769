"""AccountService."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Final

from whist.v1 import accounts_pb2 as pb
from whist_lobby.accounts.account import (
    Account,
    find_players,
    in_good_standing,
    lock_caller,
    read_account,
    save_account,
)
from whist_lobby.accounts.entrance import Entrance
from whist_lobby.accounts.erasing import erase_player
from whist_lobby.accounts.names import check_player_name
from whist_lobby.accounts.passwords import check_new_password, wrong_credentials
from whist_lobby.accounts.sessions import Sessions
from whist_lobby.admin.acts import Acts
from whist_lobby.allowances import Allowance
from whist_lobby.rooms.chat import Chat
from whist_lobby.rooms.store import RoomStore
from whist_protocol.errors import Reason, WhistError
from whist_service.clock import Clock
from whist_service.database import Database
from whist_service.inputs import check_ids, check_request_id, required
from whist_service.tokens import Caller

OPEN_TO_ALL: Final = (
    "SignInAsGuest",
    "SignUp",
    "SignIn",
    "RefreshSession",
    "SignOut",
    "ChangePassword",
    "ResetPassword",
)
MAX_PLAYER_IDS: Final = 350
MAX_NAMES: Final = 50
MAX_RENAMES_PER_MIN: Final = 10
MAX_EXPORTS_PER_MIN: Final = 10


@dataclass
class AccountApi:
    database: Database
    entrance: Entrance
    sessions: Sessions
    rooms: RoomStore
    chat: Chat
    acts: Acts
    clock: Clock
    enforce_revocations: Callable[[], Awaitable[None]]

    def __post_init__(self) -> None:
        self._renames = Allowance("renames", MAX_RENAMES_PER_MIN, self.database, self.clock)
        self._exports = Allowance("exports", MAX_EXPORTS_PER_MIN, self.database, self.clock)

    async def sign_in_as_guest(
        self, request: pb.SignInAsGuestRequest, address: str
    ) -> pb.SignInAsGuestResponse:
        wish = check_player_name(request.name or "Guest")
        return pb.SignInAsGuestResponse(session=await self.entrance.as_guest(wish, address))

    async def sign_up(self, request: pb.SignUpRequest, address: str) -> pb.SignUpResponse:
        name, password = check_player_name(request.name), check_new_password(request.password)
        request_id = check_request_id(request.request_id)
        session = await self.entrance.sign_up(request_id, name, password, address)
        return pb.SignUpResponse(session=session)

    async def sign_in(self, request: pb.SignInRequest, address: str) -> pb.SignInResponse:
        name, password = required(request.name, "name"), required(request.password, "password")
        return pb.SignInResponse(session=await self.entrance.sign_in(name, password, address))

    async def refresh_session(
        self, request: pb.RefreshSessionRequest, address: str
    ) -> pb.RefreshSessionResponse:
        token = required(request.refresh_token, "refresh_token")
        return pb.RefreshSessionResponse(session=await self.entrance.refresh(token, address))

    async def sign_out(self, request: pb.SignOutRequest, address: str) -> pb.SignOutResponse:
        token = required(request.refresh_token, "refresh_token")
        await self.entrance.sign_out(token, request.everywhere, address)
        await self.enforce_revocations()
        return pb.SignOutResponse()

    async def change_password(
        self, request: pb.ChangePasswordRequest, address: str
    ) -> pb.ChangePasswordResponse:
        name, old = required(request.name, "name"), required(request.password, "password")
        new = check_new_password(request.new_password)
        request_id = check_request_id(request.request_id)
        session = await self.entrance.change_password(request_id, name, old, new, address)
        await self.enforce_revocations()
        return pb.ChangePasswordResponse(session=session)

    async def reset_password(
        self, request: pb.ResetPasswordRequest, address: str
    ) -> pb.ResetPasswordResponse:
        code = required(request.reset_code, "reset_code")
        new = check_new_password(request.new_password)
        session = await self.entrance.reset_password(code, new, address)
        await self.enforce_revocations()
        return pb.ResetPasswordResponse(session=session)

    async def register(self, request: pb.RegisterRequest, caller: Caller) -> pb.RegisterResponse:
        name = request.name and check_player_name(request.name)
        password = check_new_password(request.password)
        await self.entrance.sign_ups.spend(caller.address)
        hashed = await self.entrance.passwords.hash(password)
        async with self.database.transaction() as connection:
            account = await lock_caller(connection, caller)
            if account.is_guest:
                account.name, account.password_hash = name or account.name, hashed
                await save_account(connection, account)
                await self.rooms.note_change_of(connection, account.id)
        if account.password_hash != hashed and not await self._is_repeat(account, request, caller):
            raise WhistError.of(Reason.ALREADY_REGISTERED, "you already have a password")
        return pb.RegisterResponse(account=account.to_proto(self.clock()))

    async def get_account(self, _: pb.GetAccountRequest, caller: Caller) -> pb.GetAccountResponse:
        return pb.GetAccountResponse(account=(await self._own(caller)).to_proto(self.clock()))

    async def rename(self, request: pb.RenameRequest, caller: Caller) -> pb.RenameResponse:
        name = check_player_name(request.name)
        await self._renames.spend(caller.id)
        async with self.database.transaction() as connection:
            account = await lock_caller(connection, caller)
            account.check_not_muted(self.clock())
            account.name = name
            await save_account(connection, account)
            await self.rooms.note_change_of(connection, account.id)
        return pb.RenameResponse(account=account.to_proto(self.clock()))

    async def export_account(
        self, _: pb.ExportAccountRequest, caller: Caller
    ) -> pb.ExportAccountResponse:
        await self._exports.spend(caller.id)
        return pb.ExportAccountResponse(
            account=(await self._own(caller)).to_proto(self.clock()),
            sessions=await self.sessions.records(caller.id),
            rooms=[room.to_proto() for room in await self.rooms.history_of(caller.id)],
            messages=await self.chat.said_by(caller.id),
            acts=await self.acts.concerning(caller.id),
        )

    async def delete_account(
        self, request: pb.DeleteAccountRequest, caller: Caller
    ) -> pb.DeleteAccountResponse:
        account = await self._own(caller)
        if not account.is_guest:
            password = required(request.password, "password")
            account = await self.entrance.prove(account.name, password, caller.address)
        async with self.database.transaction() as connection:
            # The hash is salted, so it also differs if the name has passed to someone else.
            if (await lock_caller(connection, caller)).password_hash != account.password_hash:
                raise wrong_credentials()
            await erase_player(connection, self.rooms, caller.id)
        await self.enforce_revocations()
        return pb.DeleteAccountResponse()

    async def get_players(self, request: pb.GetPlayersRequest, _: Caller) -> pb.GetPlayersResponse:
        player_ids = check_ids(request.player_ids, "player_ids", MAX_PLAYER_IDS)
        if len(request.names) > MAX_NAMES:
            raise WhistError.of(Reason.INVALID_VALUE, f"names may hold {MAX_NAMES} at most")
        return pb.GetPlayersResponse(
            players=await find_players(self.database, player_ids, request.names)
        )

    async def _own(self, caller: Caller) -> Account:
        return in_good_standing(await read_account(self.database, caller.id))

    async def _is_repeat(
        self, account: Account, request: pb.RegisterRequest, caller: Caller
    ) -> bool:
        try:
            await self.entrance.prove(account.name, request.password, caller.address)
        except WhistError as error:
            if error.reason != "WRONG_CREDENTIALS":
                raise
            return False
        return check_player_name(request.name or account.name) == account.name
