"""Follows a game in the database, without being a client that the table would notice."""

from tests.support.deployment import eventually
from whist.v1.events_pb2 import Event
from whist_service.clock import to_ms

MOVES = ("card_played", "knocked", "trumps_called")


class Timeline:
    def __init__(self, admin, clock, game_id):
        self.admin, self.clock, self.game_id = admin, clock, game_id

    @classmethod
    async def of(cls, deployment, game_id):
        return cls(await deployment.admin(), deployment.clock, game_id)

    async def events(self):
        query = "select body from eventlog.events where game_id = $1 order by sequence"
        return [Event.FromString(body) for (body,) in await self.admin.fetch(query, self.game_id)]

    async def moves(self):
        return [event for event in await self.events() if event.WhichOneof("kind") in MOVES]

    async def next_after(self, sequence):
        async def later_events():
            return (await self.events())[sequence:]

        return (await eventually(later_events))[0]

    async def settled_due_ms(self):
        """Waits until the table has done all that is due. None if that ended the game."""

        async def settled():
            query = "select due_at from eventlog.live_games where game_id = $1"
            due_at = await self.admin.fetchval(query, self.game_id)
            if due_at is None or to_ms(due_at) > self.clock():
                return [due_at and to_ms(due_at)]
            return None

        return (await eventually(settled))[0]

    async def run_to_the_end(self):
        while due_ms := await self.settled_due_ms():
            self.clock.now_ms = due_ms + 1000
