"""Stats and ratings, set beside a count from the games' readable records."""

import asyncio

import pytest

from tests.support.deployment import eventually
from tests.support.wire import Wire, play_games, play_out, play_seat, refused
from whist.v1.ledger_pb2 import ListLeadersRequest, ListRivalriesRequest
from whist_cli.records import record_of
from whist_client import HouseRules
from whist_stats.ratings import UNRATED, rate

QUICK = HouseRules(starting_cards=1)


def tricks_by(seat, hand):
    return sum(trick["winner"] == seat for trick in hand["tricks"])


async def test_every_figure_equals_a_count_from_the_records(node):
    clients = await node.clients(5)
    game_ids = await play_games(clients, 8, HouseRules(starting_cards=4, dogs_life="each"))
    records = [record_of(await clients[0].replay(game_id)) for game_id in game_ids]
    ratings, history = [UNRATED] * 5, []
    for record in records:
        history.append(ratings := rate(ratings, record["standings"]))
    for seat, client in enumerate(clients):
        stats = await client.stats()
        hands = [h for record in records for h in record["hands"] if str(seat) in h["cards"]]
        as_dog = [hand for hand in hands if seat in hand["dogs"]]
        assert stats.hands_survived == sum(seat not in hand["knocked_out"] for hand in hands)
        assert stats.dog_lives_taken == len(as_dog)
        assert stats.dog_lives_survived == sum(tricks_by(seat, hand) for hand in as_dog)
        for suit, record in zip("CDHS", stats.trumps, strict=True):
            called = [hand for hand in hands if (hand["caller"], hand["trumps"]) == (seat, suit)]
            took = [tricks_by(seat, hand) for hand in called]
            most = [max(tricks_by(each, hand) for each in range(5)) for hand in called]
            topped = sum(own == best for own, best in zip(took, most, strict=True))
            assert (record.called, record.tricks) == (len(called), sum(took))
            assert (record.topped, record.trickless) == (topped, took.count(0))
        runs = "".join("W" if r["standings"][seat] == 1 else " " for r in records).split(" ")
        assert (stats.win_streak, stats.longest_win_streak) == (len(runs[-1]), len(max(runs)))
        other = (seat + 1) % 5
        (rivalry,) = [each async for each in client.rivalries(opponent_id=clients[other].player.id)]
        leads = [record["standings"][other] - record["standings"][seat] for record in records]
        assert (rivalry.opponent, rivalry.games) == (clients[other].player, 8)
        assert (rivalry.ahead, rivalry.behind) == (
            sum(n > 0 for n in leads),
            sum(n < 0 for n in leads),
        )
        changes = [change async for change in client.rating_history()][::-1]
        assert [change.game_id for change in changes] == game_ids
        assert [change.rating for change in changes] == [each[seat].to_proto() for each in history]
        assert sum(change.change for change in changes) == pytest.approx(stats.rating.value - 1500)


async def test_a_game_with_a_bot_or_in_an_unrated_room_counts_but_is_not_rated(deployment):
    node = await deployment.start("lobby", "table", "ledger", bot_pause_ms=0)
    host, guest = clients = await node.clients(2)
    await play_seat(host, await host.start_game((await host.create_room(2, QUICK)).id, ["easy"]))
    room = await host.create_room(2, QUICK, rated=False)
    assert not (await guest.join_room(room.id)).rated
    await play_out(clients, await host.start_game(room.id))
    profile = await host.profile()
    assert (profile.stats.games, profile.stats.HasField("rating"), profile.rank) == (2, False, 0)
    assert [leader async for leader in host.leaderboard()] == []


async def test_pages_keep_their_ranks_through_ties_and_names_follow_the_lobby(node):
    clients = await node.clients(7)
    await play_games(clients, 1, QUICK)
    renamed, deleted, reader = clients[:3]
    await renamed.rename("Ada")
    deleted_id = deleted.player.id
    await deleted.delete_account()
    wire, leaders, rivals = Wire.of(node, reader), [], []
    for method, request, field, found in [
        (wire.ledger.ListLeaders, ListLeadersRequest(page_size=2), "leaders", leaders),
        (wire.ledger.ListRivalries, ListRivalriesRequest(page_size=2), "rivalries", rivals),
    ]:
        while not found or request.page_token:
            page = await method(request, metadata=wire.metadata)
            found += getattr(page, field)
            request.page_token = page.next_page_token
    assert [leader.rank for leader in leaders] == list(range(1, 8))
    assert (
        leaders[0].rating.score > leaders[1].rating.score == pytest.approx(leaders[6].rating.score)
    )
    assert [(await reader.profile(each.player.id)).rank for each in leaders] == list(range(1, 8))
    names = {leader.player.id: leader.player.name for leader in leaders}
    assert (names[renamed.player.id], names[deleted_id], len(names)) == ("Ada", "", 7)
    assert len({rivalry.opponent.id for rivalry in rivals}) == len(rivals) == 6
    with refused("INVALID_ID"):
        await reader.stats("nobody")


async def test_quick_match_goes_by_the_ledgers_ratings(node, deployment):
    clients = await node.clients(7)
    (game_id,) = await play_games(clients, 1, QUICK)
    champion = clients.pop((await clients[0].replay(game_id)).game.result.winner)
    await champion.stats()
    waiting, admin = asyncio.create_task(champion.quick_match(2)), await deployment.admin()
    await eventually(lambda: admin.fetchval("select count(*) from lobby.tickets"))
    first, second = await asyncio.gather(*(client.quick_match(2) for client in clients[:2]))
    assert (first.game_id, waiting.done()) == (second.game_id, False)
    await champion.leave_queue()
    await waiting
