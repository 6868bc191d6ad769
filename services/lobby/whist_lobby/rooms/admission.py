"""Whether a player may take one more seat."""

from typing import Final

from whist_lobby.accounts.account import Account
from whist_lobby.accounts.entrance import guests_disabled
from whist_lobby.rooms.store import SQL
from whist_protocol.errors import Reason, WhistError
from whist_service.database import Connection
from whist_service.settings import Settings

RETRY_AFTER_S: Final = 30


async def check_may_sit(connection: Connection, account: Account, settings: Settings) -> None:
    """Call it with the player locked. A seat or a ticket counts as a game, since one may follow."""
    if account.is_guest and not settings.allow_guests:
        raise guests_disabled()
    ((open_rooms, games),) = await connection.fetch(SQL["count_current"], account.id)
    if open_rooms >= settings.max_open_rooms_per_player:
        message = f"you are in {open_rooms} open rooms; start or leave one first"
        raise WhistError.of(Reason.TOO_MANY_ROOMS, message, RETRY_AFTER_S)
    if games >= settings.max_live_games_per_player:
        message = f"you have {games} games live or about to be; finish one first"
        raise WhistError.of(Reason.TOO_MANY_GAMES, message, RETRY_AFTER_S)
