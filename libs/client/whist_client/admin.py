"""What operators do, and what auditors may read of it. Reach it as `client.admin`."""

from collections.abc import AsyncIterator

from google.protobuf.duration_pb2 import Duration

from whist.v1 import admin_pb2 as pb
from whist.v1.admin_pb2_grpc import AdminServiceStub
from whist.v1.news_pb2 import GameNews
from whist.v1.players_pb2 import Account, Role
from whist_client.connection import Connection, new_request_id


class Admin:
    def __init__(self, connection: Connection) -> None:
        self._call = connection.call
        self._paged = connection.paged
        self._admin = AdminServiceStub(connection.channel)

    async def inspect(self, player_id: str) -> Account:
        request = pb.InspectPlayerRequest(player_id=player_id)
        return (await self._call(self._admin.InspectPlayer, request)).account

    async def grant(self, player_id: str, role: str, reason: str) -> Account:
        """The role is "player", "auditor" or "operator"."""
        request = pb.GrantRoleRequest(
            justification=_because(reason),
            player_id=player_id,
            role=Role.Value(f"ROLE_{role.upper()}"),
        )
        return (await self._call(self._admin.GrantRole, request)).account

    async def ban(self, player_id: str, reason: str) -> Account:
        request = pb.BanPlayerRequest(justification=_because(reason), player_id=player_id)
        return (await self._call(self._admin.BanPlayer, request)).account

    async def unban(self, player_id: str, reason: str) -> Account:
        request = pb.UnbanPlayerRequest(justification=_because(reason), player_id=player_id)
        return (await self._call(self._admin.UnbanPlayer, request)).account

    async def mute(self, player_id: str, seconds: int, reason: str) -> Account:
        """Zero seconds lifts a mute."""
        request = pb.MutePlayerRequest(
            justification=_because(reason), player_id=player_id, duration=Duration(seconds=seconds)
        )
        return (await self._call(self._admin.MutePlayer, request)).account

    async def rename(self, player_id: str, name: str, reason: str) -> Account:
        request = pb.RenamePlayerRequest(
            justification=_because(reason), player_id=player_id, name=name
        )
        return (await self._call(self._admin.RenamePlayer, request)).account

    async def issue_password_reset(self, player_id: str, reason: str) -> str:
        request = pb.IssuePasswordResetRequest(justification=_because(reason), player_id=player_id)
        return (await self._call(self._admin.IssuePasswordReset, request)).reset_code

    async def delete(self, player_id: str, reason: str) -> None:
        request = pb.DeletePlayerRequest(justification=_because(reason), player_id=player_id)
        await self._call(self._admin.DeletePlayer, request)

    async def close_room(self, room_id: str, reason: str) -> None:
        request = pb.CloseRoomRequest(justification=_because(reason), room_id=room_id)
        await self._call(self._admin.CloseRoom, request)

    def live_games(self) -> AsyncIterator[GameNews]:
        request = pb.ListAllLiveGamesRequest()
        return self._paged(self._admin.ListAllLiveGames, request, lambda page: page.games)

    async def void(self, game_id: str, reason: str) -> None:
        request = pb.VoidGameRequest(justification=_because(reason), game_id=game_id)
        await self._call(self._admin.VoidGame, request)

    async def annul(self, game_id: str, reason: str) -> None:
        """The figures follow by a rebuild: see `client.auditor.wait_for_rebuild`."""
        request = pb.AnnulGameRequest(justification=_because(reason), game_id=game_id)
        await self._call(self._admin.AnnulGame, request)

    async def rebuild(self, reason: str) -> None:
        request = pb.RebuildLedgerRequest(justification=_because(reason))
        await self._call(self._admin.RebuildLedger, request)

    def acts(self, target_id: str = "") -> AsyncIterator[pb.Act]:
        request = pb.ListActsRequest(target_id=target_id)
        return self._paged(self._admin.ListActs, request, lambda page: page.acts)


def _because(reason: str) -> pb.Justification:
    return pb.Justification(request_id=new_request_id(), reason=reason)
