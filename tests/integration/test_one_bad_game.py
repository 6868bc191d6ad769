"""One game that cannot be read costs the others nothing."""

import pytest

from tests.support.deployment import eventually, unused_address
from tests.support.monitoring import scrape
from tests.support.timeline import Timeline
from tests.support.wire import Wire, WireGame, new_id
from whist.v1.events_pb2 import Ruling
from whist.v1.table_pb2 import ListLiveGamesRequest
from whist_table.restoring import void_live_games

DAMAGE = "update eventlog.events set body = $2 where game_id = $1 and sequence = 1"


@pytest.mark.parametrize("body", [b"\xff", b"", b"\x08\x01\xf8\x07\x01"])
async def test_a_game_that_cannot_be_read_is_set_aside_with_an_alert(deployment, body):
    node = await deployment.start("lobby", "table")
    bad = await WireGame.opened(node, players=2)
    good_id = await Wire.as_service(node).open_game(bad.clients)
    await node.stop()
    await deployment.as_dishonest_dba(DAMAGE, bad.id, body)
    await (admin := await deployment.admin()).execute(
        "update eventlog.news_checkpoint set position = 0"
    )
    node = await deployment.start("table", monitoring_listen=(port := unused_address()))

    await eventually(lambda: admin.fetchval("select position = 2 from eventlog.news_checkpoint"))
    assert (await scrape(port))["whist_games_set_aside_total"] == 1
    seat = bad.through(node).seats[0]
    live = await seat.table.ListLiveGames(ListLiveGamesRequest(), metadata=seat.metadata)
    assert [each.view.opened.game_id for each in live.games] == [good_id]
    deployment.clock.advance(12)
    assert (await (await Timeline.of(deployment, good_id)).next_after(1)).randomness_closed

    await node.stop()
    ruling = Ruling(act_id=new_id(), operator_id=new_id())
    assert await void_live_games(deployment.settings(), ruling, deployment.clock) == 1


async def test_a_live_game_whose_events_are_gone_raises_the_alert(deployment):
    node = await deployment.start("lobby", "table")
    bad = await WireGame.dealt(node)
    await node.stop()
    await deployment.as_dishonest_dba("delete from eventlog.events where game_id = $1", bad.id)
    await deployment.start("table", monitoring_listen=(port := unused_address()))
    deployment.clock.advance(120)

    async def is_set_aside():
        return (await scrape(port))["whist_games_set_aside_total"]

    assert await eventually(is_set_aside) == 1
