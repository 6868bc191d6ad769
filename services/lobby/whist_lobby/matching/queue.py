"""QuickMatchService: each player's one ticket."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Final

from asyncpg import Record

from whist.v1 import quick_match_pb2 as pb
from whist.v1.house_rules_pb2 import HouseRules
from whist_lobby.accounts.account import lock_caller
from whist_lobby.allowances import Allowance
from whist_lobby.changes import Changes, send_changes
from whist_lobby.links import Links
from whist_lobby.rooms.admission import check_may_sit
from whist_lobby.rooms.games import RoomGames
from whist_lobby.rooms.store import RoomStore, read_room
from whist_protocol.cards import decode_rules
from whist_protocol.errors import Reason, WhistError
from whist_service.clock import to_datetime, to_ms
from whist_service.database import Connection, load_queries
from whist_service.inputs import check_request_id
from whist_service.settings import Settings
from whist_service.streams import Stream
from whist_service.tokens import Caller

SQL: Final = load_queries("whist_lobby", "sql/tickets.sql")
DOUBLE_TAP: Final = timedelta(seconds=10)


async def withdraw_ticket(connection: Connection, player_id: str, now_ms: int) -> None:
    await connection.execute(SQL["withdraw"], player_id, to_datetime(now_ms))


@dataclass
class Queue:
    rooms: RoomStore
    games: RoomGames
    changes: Changes
    links: Links
    new_rooms: Allowance
    settings: Settings

    async def join_queue(
        self, request: pb.JoinQueueRequest, caller: Caller
    ) -> pb.JoinQueueResponse:
        decode_rules(HouseRules(), request.seats)
        ticket_id, wishes = (
            check_request_id(request.request_id),
            (request.seats, request.allow_bots),
        )
        await self.new_rooms.spend(caller.id)
        last = await self.rooms.database.fetch_one(SQL["ticket"], caller.id)
        if last and self._is_just_matched(last):
            await self.games.up_to_date(await self.rooms.get(last["room_id"]))
        rating = await self.links.rating_of(caller.id)
        async with self.rooms.database.transaction() as connection:
            account, now = await lock_caller(connection, caller), self.rooms.now()
            await connection.execute(SQL["lock"], caller.id)
            last = await connection.fetchrow(SQL["ticket"], caller.id)
            if last and last["state"] == "waiting":
                await connection.execute(SQL["amend"], caller.id, *wishes, now, ticket_id)
            elif not (last and await self._is_repeat(connection, last, ticket_id, request.seats)):
                await check_may_sit(connection, account, self.settings)
                await connection.execute(SQL["queue"], caller.id, ticket_id, *wishes, rating, now)
        await self.changes.announce(caller.id)
        return pb.JoinQueueResponse(ticket=await self._ticket_of(caller))

    async def watch_ticket(self, _: pb.WatchTicketRequest, stream: Stream) -> None:
        async def read() -> pb.WatchTicketResponse:
            if (ticket := await self._ticket_of(stream.caller)) is None:
                raise WhistError.of(Reason.TICKET_NOT_FOUND, "you have no ticket; join the queue")
            return pb.WatchTicketResponse(ticket=ticket)

        def is_last(message: pb.WatchTicketResponse) -> bool:
            return message.ticket.state == pb.TICKET_STATE_CANCELLED or bool(message.ticket.game_id)

        with self.changes.watch(stream.caller.id, stream.caller.id) as changed:
            await send_changes(stream, changed, read, is_last)

    async def leave_queue(self, _: pb.LeaveQueueRequest, caller: Caller) -> pb.LeaveQueueResponse:
        async with self.rooms.database.connection() as connection:
            await withdraw_ticket(connection, caller.id, to_ms(self.rooms.now()))
        await self.changes.announce(caller.id)
        return pb.LeaveQueueResponse(ticket=await self._ticket_of(caller))

    def _is_just_matched(self, ticket: Record) -> bool:
        return bool(ticket["room_id"] and self.rooms.now() < ticket["seen_at"] + DOUBLE_TAP)

    async def _is_repeat(
        self, connection: Connection, last: Record, ticket_id: str, seats: int
    ) -> bool:
        """A second tap that lands just after the match must not lead to a second game."""
        if ticket_id in (last["id"], last["request_id"]):
            return True
        if not self._is_just_matched(last) or last["seats"] != seats:
            return False
        return (await read_room(connection, last["room_id"])).state != "finished"

    async def _ticket_of(self, caller: Caller) -> pb.Ticket | None:
        row = await self.rooms.database.fetch_one(SQL["ticket"], caller.id)
        if row is None:
            return None
        return pb.Ticket(
            id=row["id"],
            state=pb.TicketState.Value(f"TICKET_STATE_{row['state'].upper()}"),
            seats=row["seats"],
            allow_bots=row["allow_bots"],
            create_time=row["created_at"],
            room_id=row["room_id"],
            game_id=row["game_id"],
        )
