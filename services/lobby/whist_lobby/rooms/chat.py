"""ChatService. Messages live in the lobby's own tables, and never near the event log."""

from datetime import datetime, timedelta
from typing import Final

from asyncpg import Record

from whist.v1 import chat_pb2 as pb
from whist.v1.players_pb2 import ROLE_OPERATOR, Player
from whist_lobby.accounts.account import Account, lock_caller
from whist_lobby.allowances import Allowance
from whist_lobby.changes import send_changes
from whist_lobby.rooms.room import Room
from whist_lobby.rooms.store import RoomStore
from whist_protocol.errors import Reason, WhistError
from whist_service.clock import Clock
from whist_service.database import load_queries
from whist_service.inputs import check_id, check_request_id, check_text
from whist_service.settings import Settings
from whist_service.streams import Stream
from whist_service.tokens import Caller

SQL: Final = load_queries("whist_lobby", "sql/chat.sql")
KEPT_PER_ROOM: Final = 200
HISTORY_ON_JOINING: Final = 50
MAX_EXPORTED: Final = 1_000


class Chat:
    def __init__(self, store: RoomStore, settings: Settings, clock: Clock) -> None:
        self._store = store
        self._database = store.database
        self._lifetime = timedelta(seconds=settings.chat_lifetime_s)
        self._clock = clock
        per_minute = settings.max_chat_messages_per_player_per_min
        self._allowance = Allowance("chat messages", per_minute, store.database, clock)

    async def send_message(
        self, request: pb.SendMessageRequest, caller: Caller
    ) -> pb.SendMessageResponse:
        room_id, text = check_id(request.room_id, "room_id"), check_text(request.text, "a message")
        sender = caller.id, check_request_id(request.request_id)
        await self._allowance.spend(caller.id)
        async with self._database.transaction() as connection:
            account = await lock_caller(connection, caller)
            if not (said := await connection.fetch(SQL["for_request"], *sender)):
                async with self._store.editing_in(connection, room_id) as room:
                    room.check_visible_to(caller)
                    self._check_may_speak(account, room)
                row = (room_id, *sender, text, self._store.now())
                await connection.execute(
                    SQL["add"], *row, KEPT_PER_ROOM, self._store.next_due(room)
                )
                said = await connection.fetch(SQL["for_request"], *sender)
        message = _message_from(said[0])
        if (message.room_id, message.text) != (room_id, text):
            why = "that request id was already used for a different message"
            raise WhistError.of(Reason.REQUEST_ID_REUSED, why)
        await self._store.changes.announce(room_id)
        return pb.SendMessageResponse(message=message)

    async def watch_chat(self, request: pb.WatchChatRequest, stream: Stream) -> None:
        room_id, caller = check_id(request.room_id, "room_id"), stream.caller
        (await self._store.get(room_id)).check_visible_to(caller)
        after = request.after_number
        limit = KEPT_PER_ROOM if after else HISTORY_ON_JOINING

        async def read() -> pb.WatchChatResponse:
            nonlocal after, limit
            rows = await self._database.fetch(
                SQL["latest_in_room"], room_id, after, self._oldest(), limit
            )
            # Checked afterwards, so that someone who is kicked hears nothing that was said later.
            if caller.role < ROLE_OPERATOR:
                (await self._store.get(room_id)).check_member(caller.id)
            after, limit = rows[0]["number"] if rows else after, KEPT_PER_ROOM
            return pb.WatchChatResponse(messages=map(_message_from, reversed(rows)))

        with self._store.changes.watch(room_id, caller.id) as changed:
            await send_changes(stream, changed, read, heartbeat=pb.WatchChatResponse())

    async def set_chat(self, request: pb.SetChatRequest, caller: Caller) -> pb.SetChatResponse:
        async with self._store.editing_as_host(request.room_id, caller) as room:
            room.chat_disabled = request.disabled
        return pb.SetChatResponse(room=room.to_proto())

    async def said_by(self, player_id: str) -> list[pb.ChatMessage]:
        rows = await self._database.fetch(
            SQL["latest_by_player"], player_id, self._oldest(), MAX_EXPORTED
        )
        return list(map(_message_from, reversed(rows)))

    async def drop_expired(self) -> None:
        await self._database.fetch(SQL["drop_expired"], self._oldest())

    def _oldest(self) -> datetime:
        return self._store.now() - self._lifetime

    def _check_may_speak(self, account: Account, room: Room) -> None:
        room.check_member(account.id)
        if room.chat_disabled:
            raise WhistError.of(Reason.CHAT_DISABLED, "the host has turned chat off")
        account.check_not_muted(self._clock())


def _message_from(row: Record) -> pb.ChatMessage:
    return pb.ChatMessage(
        room_id=row["room_id"],
        number=row["number"],
        sender=Player(id=row["player_id"], name=row["name"]),
        text=row["text"],
        send_time=row["sent_at"],
    )
