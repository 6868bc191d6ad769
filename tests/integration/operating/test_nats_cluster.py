from contextlib import suppress

import nats
import pytest

from tests.support.deployment import eventually
from tests.support.nats_cluster import nats_cluster
from tests.support.wire import play_out, reaches, start_in_a_room
from whist.v1.lobby_pb2 import ROOM_STATE_FINISHED
from whist_stack.credentials import read_secret


@pytest.mark.timeout(180)
async def test_news_flows_on_when_three_nats_nodes_lose_their_leader(deployment, tmp_path):
    secrets, stack = deployment.servers.secrets, deployment.stack
    nodes, urls = await stack.enter_async_context(nats_cluster(tmp_path, secrets))

    def as_own_user(service):
        password = read_secret(secrets, f"{service}_nats_password")
        own = {"nats_user": f"whist_{service}", "nats_password": password}
        return {"nats_url": urls, "nats_replicas": 3, **own}

    table = await deployment.start("table", **as_own_user("table"))
    lobby = await deployment.start("lobby", table_address=table.address, **as_own_user("lobby"))
    players = await lobby.clients(2)
    at_table = [await table.client(session=player.session) for player in players]

    async def play_a_game():
        room_id, game_id = await start_in_a_room(players)
        await play_out(at_table, game_id)
        # The clock stands still, so the lobby never asks the table: only news can tell it.
        await reaches(players[0], room_id, ROOM_STATE_FINISHED)

    async def stream():
        password = read_secret(secrets, "nats_password")
        alive = [
            url
            for url, node in zip(urls.split(","), nodes.values(), strict=True)
            if node.process.poll() is None
        ]
        async with await nats.connect(alive, user="whist", password=password) as client:
            with suppress(nats.errors.Error):
                return await client.jetstream().stream_info(f"{deployment.name.upper()}_GAMES")

    await play_a_game()
    before = await eventually(stream)
    assert (before.config.num_replicas, before.state.messages) == (3, 2)
    nodes[before.cluster.leader].process.kill()
    await play_a_game()
    after = await eventually(stream)
    assert after.state.messages == 4
    assert after.cluster.leader != before.cluster.leader
