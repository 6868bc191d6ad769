"""Erasing an account. Its games are untouched: they hold only its id."""

from datetime import timedelta

from whist_lobby.accounts.account import SQL, lock_account
from whist_lobby.accounts.sessions import UNUSED_LIFETIME_MS
from whist_lobby.matching.queue import withdraw_ticket
from whist_lobby.rooms.store import RoomStore
from whist_protocol.errors import Reason
from whist_service.clock import to_ms
from whist_service.database import Connection
from whist_service.revocations import revoke


async def erase_player(connection: Connection, rooms: RoomStore, player_id: str) -> None:
    """Call it with the player locked."""
    await withdraw_ticket(connection, player_id, to_ms(rooms.now()))
    await rooms.erase(connection, player_id)
    await connection.execute(SQL["delete_player"], player_id)
    await revoke(connection, [player_id], Reason.TOKEN_INVALID)


async def erase_lost_guests(rooms: RoomStore) -> None:
    """Otherwise their names would be taken for ever."""
    made_before = rooms.now() - timedelta(milliseconds=UNUSED_LIFETIME_MS)
    while lost := await rooms.database.fetch(SQL["lost_guests"], made_before):
        for (player_id,) in lost:
            async with rooms.database.transaction() as connection:
                account = await lock_account(connection, player_id)
                if account and account.is_guest:
                    await erase_player(connection, rooms, player_id)
