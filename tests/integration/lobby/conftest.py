import pytest

from tests.support.deployment import Node
from whist.v1.events_pb2 import VISIBILITY_PRIVATE, GameSetup
from whist_cli.stack import SERVICES
from whist_lobby.rooms.games import open_games, report_results, start_room
from whist_lobby.rooms.room import Member, Room
from whist_service.process.host import serving


class Opener:
    """Opens rooms as a tournament would."""

    def __init__(self, node, env):
        self.node, self.env, self.heard = node, env, []

    async def seat(self, players, opens=True):
        rules, timeout = {"starting_cards": 1}, {"seconds": 30}
        setup = GameSetup(rules=rules, visibility=VISIBILITY_PRIVATE, turn_timeout=timeout)
        room = Room(len(players), setup, self.env.now(), [Member(p.player.id) for p in players])
        async with self.env.database.transaction() as connection:
            await start_room(self.env, connection, room, opener="a test")
        await open_games(self.env, [room.id] if opens else [])
        return room

    async def listen(self, _connection, room_id, ending):
        self.heard.append((room_id, ending and ending.news))

    async def ask(self):
        await report_results(self.env, "a test", self.listen)
        return self.heard


@pytest.fixture
async def opener(deployment):
    built = []

    async def lobby(host):
        built.append(await SERVICES["lobby"](host))

    services = serving(deployment.settings(), SERVICES | {"lobby": lobby}, deployment.clock)
    host = await deployment.stack.enter_async_context(services)
    return Opener(Node(deployment, host.address), *built)
