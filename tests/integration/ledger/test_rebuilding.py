import asyncio
import sys

import pytest

from tests.support.deployment import eventually
from tests.support.wire import WireGame, play_games, refused
from whist.v1.ledger_pb2 import GAME_STATE_ANNULLED
from whist_audit import verify
from whist_client import HouseRules
from whist_fairness.proofs import annulment_id
from whist_ledger import projections
from whist_ledger.projector import Projector
from whist_stats.ratings import UNRATED, rate

SHORT = HouseRules(starting_cards=2)


async def every_figure(clients):
    return [
        (
            await client.profile(),
            [each async for each in client.rating_history()],
            [each async for each in client.rivalries()],
            [each async for each in client.finished_games()],
            [each async for each in client.leaderboard()],
        )
        for client in clients
    ]


async def test_old_figures_are_served_during_a_rebuild_and_the_new_ones_equal_them(
    node, deployment, monkeypatch
):
    clients, chief, may_go_on = await node.clients(3), await node.key_holder(), asyncio.Event()
    project = Projector._project_a_batch

    async def held_up(projector, generation):
        if generation.state == "building" and generation.position:
            await may_go_on.wait()
        return await project(projector, generation)

    monkeypatch.setattr(Projector, "_project_a_batch", held_up)
    monkeypatch.setattr("whist_ledger.batch.MILESTONES", 3)
    monkeypatch.setattr("whist_ledger.projector.MILESTONES", 3)
    await play_games(clients, 4, SHORT)
    await chief.admin.rebuild("a test")
    await play_games(clients, 2, SHORT)
    live = await every_figure(clients)
    assert live[0][0].stats.games == 6

    # Other replicas finish what this one began.
    await node.stop()
    may_go_on.set()
    node, _ = [await deployment.start("lobby", "table", "ledger") for _ in range(2)]
    await (await node.key_holder()).auditor.wait_for_rebuild()
    assert await every_figure([await node.client(session=c.session) for c in clients]) == live
    states = await (await deployment.admin()).fetch(
        "select state from ledger.generations order by id"
    )
    assert states == [("retired",), ("live",)]


async def test_a_rebuild_mends_figures_that_were_tampered_with_and_drops_the_old_tables(
    node, deployment
):
    clients, chief, admin = await node.clients(2), await node.key_holder(), await deployment.admin()
    await play_games(clients, 2, SHORT)
    before = await every_figure(clients)
    await admin.execute("update ledger.g1_ratings set value = 3000; delete from ledger.g1_totals")
    assert await every_figure(clients) != before
    await chief.admin.rebuild("a test")
    await chief.auditor.wait_for_rebuild()
    assert await every_figure(clients) == before
    await admin.execute("update ledger.generations set retired_at = retired_at - interval '1 hour'")
    await deployment.start("ledger", lobby_address=node.address)
    await eventually(lambda: admin.fetchval("select to_regclass('ledger.g1_ratings') is null"))


async def test_a_new_projection_is_one_new_file_and_old_replicas_carry_on(
    node, deployment, tmp_path, monkeypatch
):
    clients, admin = await node.clients(2), await deployment.admin()
    await play_games(clients, 2, SHORT)
    await clients[0].stats()
    (tmp_path / "lengths.py").write_text(
        "VERSION = 1\n"
        "TABLES = 'create table {g}_lengths (events integer)'\n"
        "async def project(tables, games):\n"
        "    rows = [(len(game.events),) for game in games if game.outcomes]\n"
        "    await tables.write('insert into {g}_lengths select unnest($1::integer[])', rows)\n"
    )
    monkeypatch.setattr(projections, "__path__", [*projections.__path__, str(tmp_path)])
    newer = await deployment.start("ledger", lobby_address=node.address)
    del sys.modules["whist_ledger.projections.lengths"]
    await play_games(clients, 1, SHORT)
    assert (
        await (await newer.client(session=clients[0].session)).stats() == await clients[0].stats()
    )
    assert await admin.fetchval("select count(*) from ledger.g2_lengths") == 3


async def test_an_annulled_game_keeps_its_seal_and_leaves_the_stats_and_ratings(node):
    clients, chief = await node.clients(3), await node.key_holder()
    first, middle, last = await play_games(clients, 3, SHORT)
    before = await chief.proof(middle)
    await chief.admin.annul(middle, "collusion")
    await chief.auditor.wait_for_rebuild()

    after = await chief.proof(middle)
    assert (after.game, verify(after, await chief.keys()).annulled) == (before.game, True)
    assert (await clients[0].replay(middle)).game.state == GAME_STATE_ANNULLED
    assert [game.game_id async for game in chief.find_games(state="annulled")] == [middle]
    ratings = [UNRATED] * 3
    for game_id in (first, last):
        ratings = rate(ratings, (await chief.replay(game_id)).game.result.standings)
    for client, rating in zip(clients, ratings, strict=True):
        stats = await client.stats()
        assert (stats.games, stats.rating) == (2, rating.to_proto())


async def test_what_cannot_be_annulled(node, deployment):
    clients, chief = await node.clients(2), await node.key_holder()
    (finished,), live = await play_games(clients, 1, SHORT), await WireGame.opened(node)
    with refused("GAME_NOT_FINISHED"):
        await chief.admin.annul(live.id, "too soon")
    await chief.admin.void(live.id, "stuck")
    await chief.admin.annul(finished, "collusion")
    for reason, game_id in [
        ("GAME_VOIDED", live.id),
        ("ALREADY_ANNULLED", finished),
        ("GAME_NOT_FOUND", annulment_id(finished)),
    ]:
        with refused(reason):
            await chief.admin.annul(game_id, "again")
    for call in (chief.replay, chief.proof, lambda id_: chief.watch(id_).__aenter__()):
        with refused("GAME_NOT_FOUND"):
            await call(annulment_id(finished))
    jetstream = (await deployment.nats()).jetstream()
    news = await jetstream.subscribe(f"{deployment.name}.games.annulled")
    assert finished.encode() in (await news.next_msg(20)).data


@pytest.mark.parametrize("damage", ["\\xff", "\\x0805"])
async def test_a_damaged_game_is_named_and_left_out_and_holds_up_no_other(deployment, damage):
    node = await deployment.start("lobby", "table")
    clients = await node.clients(2)
    damaged, _ = await play_games(clients, 2, SHORT)
    await deployment.as_dishonest_dba(
        f"update eventlog.events set body = '{damage}' where game_id = $1 and sequence = 5", damaged
    )
    node = await deployment.start("lobby", "table", "ledger")
    chief = await node.key_holder()
    assert (await chief.stats(clients[0].player.id)).games == 1
    await chief.admin.annul(damaged, "damaged")
    assert await chief.auditor.wait_for_rebuild() == [damaged]
    (problem,) = (await chief.auditor.audit(await chief.keys())).report.problems
    assert problem.startswith(f"game {damaged}: event 5: the hash chain breaks")
