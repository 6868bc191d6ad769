"""The ways into a room: making one, joining one, and asking for a rematch."""

from whist_lobby.accounts.account import Account, lock_caller
from whist_lobby.allowances import Allowance
from whist_lobby.rooms.admission import check_may_sit
from whist_lobby.rooms.room import Member, Room, room_not_found
from whist_lobby.rooms.store import SQL, RoomStore, read_room
from whist_protocol.errors import Reason, WhistError
from whist_rules import MIN_SEATS
from whist_service.clock import Clock, to_ms
from whist_service.database import Connection
from whist_service.settings import Settings
from whist_service.tokens import Caller


class Seating:
    def __init__(self, store: RoomStore, settings: Settings, clock: Clock) -> None:
        def allowance(what: str, per_minute: int) -> Allowance:
            return Allowance(what, per_minute, store.database, clock)

        self.new_rooms = allowance("new rooms", settings.max_new_rooms_per_player_per_min)
        self._own_guesses = allowance("wrong codes", settings.max_wrong_codes_per_player_per_min)
        self._address_guesses = allowance(
            "wrong codes from one address", settings.max_wrong_codes_per_address_per_min
        )
        self._store = store
        self._settings = settings

    async def create(self, room: Room, request_id: str, caller: Caller) -> Room:
        await self.new_rooms.spend(caller.id)
        async with self._store.database.transaction() as connection:
            account = await lock_caller(connection, caller)
            if made := await connection.fetchval(SQL["id_for_request"], caller.id, request_id):
                return _check_is_repeat(await read_room(connection, made), room, caller)
            if room.name:
                account.check_not_muted(to_ms(room.created_at))
            await self._seat(connection, room, account, ready=False)
            await self._store.add(connection, room, request_id)
        await self._store.changes.announce(room.id)
        return room

    async def id_for_code(self, code: str, caller: Caller) -> str:
        async with (
            self._own_guesses.charging_for(Reason.ROOM_NOT_FOUND, caller.id),
            self._address_guesses.charging_for(Reason.ROOM_NOT_FOUND, caller.address),
        ):
            if row := await self._store.database.fetch_one(SQL["id_for_code"], code):
                return str(row["id"])
            raise room_not_found()

    async def join(self, room_id: str, caller: Caller, ready: bool, has_code: bool) -> Room:
        async with self._store.database.transaction() as connection:
            account = await lock_caller(connection, caller)
            async with self._store.editing_in(connection, room_id) as room:
                if room.code and not has_code and not room.has(caller.id):
                    raise room_not_found()
                await self._seat(connection, room, account, ready)
        await self._store.changes.announce(room_id)
        return room

    async def rematch(self, room_id: str, caller: Caller) -> Room:
        await self.new_rooms.spend(caller.id)
        async with self._store.database.transaction() as connection:
            account = await lock_caller(connection, caller)
            async with self._store.editing_in(connection, room_id) as finished:
                if finished.state != "finished":
                    raise WhistError.of(Reason.GAME_NOT_FINISHED, f"the room is {finished.state}")
                if not finished.rematch_id or await _is_closed(connection, finished.rematch_id):
                    finished.rematch_id = await self._make_rematch(connection, finished, account)
        await self._store.changes.announce(room_id)
        return await self.join(finished.rematch_id, caller, ready=True, has_code=True)

    async def _make_rematch(self, connection: Connection, finished: Room, host: Account) -> str:
        await check_may_sit(connection, host, self._settings)
        room = finished.again(host.id, self._store.now())
        people, allow_guests = [person.id for person in room.people], self._settings.allow_guests
        for (player_id,) in await connection.fetch(SQL["barred"], people, allow_guests):
            room.unseat(player_id)
        room.seats = max(len(room.members), MIN_SEATS)
        await self._store.add(connection, room)
        return room.id

    async def _seat(
        self, connection: Connection, room: Room, account: Account, ready: bool
    ) -> None:
        if not room.has(account.id):
            room.seat(Member(account.id, account.name, ready=ready))
            await check_may_sit(connection, account, self._settings)
        elif ready and room.state == "open":
            room.set_ready(account.id, True)


async def _is_closed(connection: Connection, room_id: str) -> bool:
    return (await read_room(connection, room_id)).state == "closed"


def _check_is_repeat(made: Room, asked: Room, caller: Caller) -> Room:
    def settings(room: Room) -> object:
        setup = room.setup
        return (
            room.name,
            room.seats,
            room.unrated,
            setup.rules,
            setup.turn_timeout,
            setup.visibility,
        )

    if settings(made) != settings(asked):
        message = "that request id was already used for a different room"
        raise WhistError.of(Reason.REQUEST_ID_REUSED, message)
    made.check_visible_to(caller)
    return made
