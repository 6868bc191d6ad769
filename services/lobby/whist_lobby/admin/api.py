"""AdminService."""

import uuid
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Final

from whist.v1 import admin_pb2 as pb
from whist.v1 import players_pb2
from whist.v1.players_pb2 import ROLE_AUDITOR, ROLE_OPERATOR
from whist.v1.table_control_pb2 import FindLiveGamesRequest
from whist_lobby.accounts.account import (
    Account,
    find_players,
    in_good_standing,
    lock_account,
    read_account,
    save_account,
    save_and_revoke_tokens,
)
from whist_lobby.accounts.entrance import RESET_LIFETIME_MS, issue_reset
from whist_lobby.accounts.erasing import erase_player
from whist_lobby.accounts.names import check_player_name
from whist_lobby.admin.acts import Acts
from whist_lobby.links import Links
from whist_lobby.matching.queue import withdraw_ticket
from whist_lobby.rooms.store import RoomStore
from whist_protocol.errors import Reason, WhistError
from whist_protocol.events import player_ids
from whist_service.clock import Clock, to_datetime, to_timestamp
from whist_service.database import Connection, Database
from whist_service.inputs import check_id, check_request_id, check_text
from whist_service.paging import Page
from whist_service.tokens import KEY_HOLDER, ROLE_NAMES, Caller, check_role

MAX_MUTE_S: Final = 3653 * 24 * 3600

Change = Callable[[Connection, Account], Awaitable[None]]


@dataclass
class AdminApi:
    database: Database
    acts: Acts
    rooms: RoomStore
    links: Links
    clock: Clock
    enforce_revocations: Callable[[], Awaitable[None]]

    async def inspect_player(
        self, request: pb.InspectPlayerRequest, caller: Caller
    ) -> pb.InspectPlayerResponse:
        check_role(caller.role, ROLE_AUDITOR)
        account = await read_account(self.database, check_id(request.player_id, "player_id"))
        return pb.InspectPlayerResponse(account=_found(account).to_proto(self.clock()))

    async def grant_role(
        self, request: pb.GrantRoleRequest, caller: Caller
    ) -> pb.GrantRoleResponse:
        act = _act("GrantRole", request.justification, caller, request.player_id)
        _check_not_on_oneself(act)
        if request.role not in ROLE_NAMES:
            raise WhistError.of(Reason.INVALID_ENUM, "the role is unset or unknown")
        act.detail = ROLE_NAMES[request.role]

        async def grant(connection: Connection, account: Account) -> None:
            account.role = request.role
            await save_and_revoke_tokens(connection, account)

        return pb.GrantRoleResponse(account=await self._change_player(act, grant))

    async def ban_player(
        self, request: pb.BanPlayerRequest, caller: Caller
    ) -> pb.BanPlayerResponse:
        act = _act("BanPlayer", request.justification, caller, request.player_id)
        _check_not_on_oneself(act)

        async def ban(connection: Connection, account: Account) -> None:
            account.ban_reason = act.reason
            await save_and_revoke_tokens(connection, account)
            await withdraw_ticket(connection, account.id, self.clock())
            await self.rooms.unseat_everywhere(connection, account.id)

        return pb.BanPlayerResponse(account=await self._change_player(act, ban))

    async def unban_player(
        self, request: pb.UnbanPlayerRequest, caller: Caller
    ) -> pb.UnbanPlayerResponse:
        act = _act("UnbanPlayer", request.justification, caller, request.player_id)
        _check_not_on_oneself(act)

        async def unban(connection: Connection, account: Account) -> None:
            account.ban_reason = None
            await save_and_revoke_tokens(connection, account)

        return pb.UnbanPlayerResponse(account=await self._change_player(act, unban))

    async def mute_player(
        self, request: pb.MutePlayerRequest, caller: Caller
    ) -> pb.MutePlayerResponse:
        act = _act("MutePlayer", request.justification, caller, request.player_id)
        _check_not_on_oneself(act)
        seconds = request.duration.seconds
        if not request.HasField("duration") or not 0 <= seconds <= MAX_MUTE_S:
            raise WhistError.of(Reason.INVALID_VALUE, "a mute lasts from nothing to ten years")
        act.detail = f"{seconds} s"

        async def mute(connection: Connection, account: Account) -> None:
            account.muted_until = to_datetime(self.clock() + seconds * 1000) if seconds else None
            await save_account(connection, account)

        return pb.MutePlayerResponse(account=await self._change_player(act, mute))

    async def rename_player(
        self, request: pb.RenamePlayerRequest, caller: Caller
    ) -> pb.RenamePlayerResponse:
        act = _act("RenamePlayer", request.justification, caller, request.player_id)
        name = check_player_name(request.name)

        async def rename(connection: Connection, account: Account) -> None:
            account.name = name
            await save_account(connection, account)
            await self.rooms.note_change_of(connection, account.id)

        return pb.RenamePlayerResponse(account=await self._change_player(act, rename))

    async def issue_password_reset(
        self, request: pb.IssuePasswordResetRequest, caller: Caller
    ) -> pb.IssuePasswordResetResponse:
        act = _act("IssuePasswordReset", request.justification, caller, request.player_id)
        act.id = str(uuid.uuid4())  # A repeat makes a new code, so it must be recorded anew.
        expires_ms = self.clock() + RESET_LIFETIME_MS
        response = pb.IssuePasswordResetResponse(expire_time=to_timestamp(expires_ms))

        async def issue(connection: Connection, account: Account) -> None:
            response.reset_code = await issue_reset(connection, account.id, expires_ms)

        await self._change_player(act, issue)
        return response

    async def delete_player(
        self, request: pb.DeletePlayerRequest, caller: Caller
    ) -> pb.DeletePlayerResponse:
        act = _act("DeletePlayer", request.justification, caller, request.player_id)
        _check_not_on_oneself(act)
        await self._change_player(act, lambda db, account: erase_player(db, self.rooms, account.id))
        return pb.DeletePlayerResponse()

    async def close_room(
        self, request: pb.CloseRoomRequest, caller: Caller
    ) -> pb.CloseRoomResponse:
        act = _act("CloseRoom", request.justification, caller, request.room_id, "room_id")
        async with self.database.transaction() as connection:
            if await self.acts.record(connection, act):
                await self.rooms.shut_down(connection, act.target_id)
        await self.rooms.changes.announce(act.target_id)
        return pb.CloseRoomResponse()

    async def list_all_live_games(
        self, request: pb.ListAllLiveGamesRequest, caller: Caller
    ) -> pb.ListAllLiveGamesResponse:
        check_role(caller.role, ROLE_AUDITOR)
        page = FindLiveGamesRequest(page_size=request.page_size, page_token=request.page_token)
        found = await self.links.call(self.links.table.FindLiveGames, page)
        seated = {player for game in found.games for player in player_ids(game.setup)}
        return pb.ListAllLiveGamesResponse(
            games=found.games,
            players=await find_players(self.database, seated),
            next_page_token=found.next_page_token,
        )

    async def void_game(self, request: pb.VoidGameRequest, caller: Caller) -> pb.VoidGameResponse:
        act = _act("VoidGame", request.justification, caller, request.game_id, "game_id")
        await self.acts.carry_out_elsewhere(act)
        return pb.VoidGameResponse()

    async def annul_game(
        self, request: pb.AnnulGameRequest, caller: Caller
    ) -> pb.AnnulGameResponse:
        act = _act("AnnulGame", request.justification, caller, request.game_id, "game_id")
        await self.acts.carry_out_elsewhere(act)
        return pb.AnnulGameResponse()

    async def rebuild_ledger(
        self, request: pb.RebuildLedgerRequest, caller: Caller
    ) -> pb.RebuildLedgerResponse:
        await self.acts.carry_out_elsewhere(_act("RebuildLedger", request.justification, caller))
        return pb.RebuildLedgerResponse()

    async def list_acts(self, request: pb.ListActsRequest, caller: Caller) -> pb.ListActsResponse:
        check_role(caller.role, ROLE_AUDITOR)
        target_id = request.target_id and check_id(request.target_id, "target_id")
        page = Page.parse(f"acts:{target_id}", request.page_size, request.page_token)
        acts, token = await self.acts.latest(page, target_id)
        named = {id_ for act in acts for id_ in (act.operator_id, act.target_id) if id_}
        players = await find_players(self.database, named)
        return pb.ListActsResponse(acts=acts, players=players, next_page_token=token)

    async def _change_player(self, act: pb.Act, change: Change) -> players_pb2.Account:
        """The change and its record commit together."""
        async with self.database.transaction() as connection:
            both = sorted({act.operator_id, act.target_id})
            locked = {player_id: await lock_account(connection, player_id) for player_id in both}
            # A token outlasts a ban or a demotion by a moment, in which it could undo it.
            if act.operator_id != KEY_HOLDER:
                check_role(in_good_standing(locked[act.operator_id]).role, ROLE_OPERATOR)
            account = _found(locked[act.target_id])
            if await self.acts.record(connection, act):
                await change(connection, account)
        await self.enforce_revocations()
        return account.to_proto(self.clock())


def _act(
    action: str,
    why: pb.Justification,
    caller: Caller,
    target_id: str | None = None,
    field: str = "player_id",
) -> pb.Act:
    check_role(caller.role, ROLE_OPERATOR)
    return pb.Act(
        id=check_request_id(why.request_id),
        operator_id=caller.id,
        action=action,
        target_id="" if target_id is None else check_id(target_id, field),
        reason=check_text(why.reason, "a reason"),
    )


def _check_not_on_oneself(act: pb.Act) -> None:
    if act.target_id == act.operator_id:
        raise WhistError.of(Reason.NOT_ON_YOURSELF, "ask another operator to do that to you")


def _found(account: Account | None) -> Account:
    if account is None:
        raise WhistError.of(Reason.PLAYER_NOT_FOUND, "no player has that id")
    return account
