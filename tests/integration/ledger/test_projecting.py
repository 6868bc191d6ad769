import asyncio

from tests.support.deployment import eventually, unused_address
from tests.support.forgery import events_in, first, sealed
from tests.support.wire import play_games, refused
from whist_cli.records import record_of
from whist_client import HouseRules
from whist_ledger import app as ledger_app


async def test_a_game_is_in_every_answer_the_instant_that_it_ends(deployment, monkeypatch):
    """Any question brings the ledger up to date, so each is the first after a game of its own."""
    monkeypatch.setattr(ledger_app, "POLL_EVERY_S", 3600)
    node = await deployment.start("lobby", "table", "ledger", nats_url=f"nats://{unused_address()}")
    reader, _ = clients = await node.clients(2)

    async def play():
        (game_id,) = await play_games(clients, 1, HouseRules(starting_cards=1))
        return game_id

    await play()
    assert (await reader.stats()).games == 1
    await play()
    assert [rivalry.games async for rivalry in reader.rivalries()] == [2]
    await play()
    assert [leader.rating.games async for leader in reader.leaderboard()] == [3, 3]
    game_id = await play()
    assert (await anext(reader.rating_history())).game_id == game_id
    replay = await reader.replay(await play())
    assert await anext(reader.finished_games()) == replay.game
    assert {player.name for player in replay.players} == {"Player 0", "Player 1"}


async def test_the_ledger_is_told_by_nats(deployment, monkeypatch):
    monkeypatch.setattr(ledger_app, "POLL_EVERY_S", 3600)
    node = await deployment.start("lobby", "table", "ledger")
    await play_games(await node.clients(2), 2)
    admin = await deployment.connect()
    assert await eventually(
        lambda: admin.fetchval("select count(*) = 2 from ledger.g1_games where state = 2")
    )


async def test_late_and_racing_ledgers_count_each_game_once(deployment):
    node = await deployment.start("lobby", "table")
    clients = await node.clients(3)
    game_ids = await play_games(clients, 3)
    starts = (deployment.start("ledger", lobby_address=node.address) for _ in range(3))
    ledgers = await asyncio.gather(*starts)
    game_ids += await play_games(clients, 3)
    for seat, ledger in enumerate(ledgers):
        reader = await ledger.client(session=clients[seat].session)
        records = [record_of(await reader.replay(game_id)) for game_id in game_ids]
        hands = [hand for record in records for hand in record["hands"]]
        places = [record["standings"][seat] for record in records]
        stats = await reader.stats()
        assert (stats.games, stats.wins) == (6, places.count(1))
        assert stats.places == [places.count(place) for place in range(1, 8)]
        assert stats.hands == sum(str(seat) in hand["cards"] for hand in hands)
        assert stats.tricks == sum(t["winner"] == seat for hand in hands for t in hand["tricks"])


async def test_a_projection_that_fails_half_way_leaves_nothing_behind(deployment):
    node = await deployment.start("lobby", "table", "ledger")
    clients, admin = await node.clients(2), await deployment.connect()
    await clients[0].stats()
    await admin.execute("alter table ledger.g1_totals add constraint jam check (false)")
    await play_games(clients, 1)
    with refused("INTERNAL_ERROR"):
        await (await node.client(session=clients[0].session, patience_s=0)).stats()
    assert await admin.fetchval("select count(*) from ledger.g1_ratings") == 0
    await admin.execute("alter table ledger.g1_totals drop constraint jam")
    assert [(await client.stats()).games for client in clients] == [1, 1]


async def test_a_players_games_are_paged_latest_first(node):
    clients = await node.clients(2)
    game_ids = await play_games(clients, 22, HouseRules(starting_cards=1))
    listed = (await node.client()).finished_games(clients[0].player.id)
    assert [game.game_id async for game in listed] == game_ids[::-1]


async def test_replays_are_served_without_names_while_the_lobby_is_down(node, deployment):
    clients = await node.clients(2)
    (game_id,) = await play_games(clients, 1)
    ledger = await deployment.start("ledger", lobby_address=unused_address())
    replay = await (await ledger.client(session=clients[0].session)).replay(game_id)
    assert (replay.game.game_id, list(replay.players)) == (game_id, [])
    assert replay.names_unavailable


def set_tricks(events):
    first(events, "hand_ended").hand_ended.tricks_won[0] = 2**31 - 1


def seat_twice(events):
    seats = events[0].game_opened.setup.seats
    seats[1].player_id = seats[0].player_id.upper()


NONSENSE = [
    set_tricks,
    seat_twice,
    lambda events: events[0].game_opened.setup.seats.pop(),
    lambda events: events[-1].game_ended.result.standings.pop(),
    lambda events: setattr(events[-1].time, "seconds", 2**62),
    lambda events: setattr(first(events, "trick_taken").trick_taken, "seat", 99),
    lambda events: setattr(first(events, "hand_dealt").hand_dealt.turn_up, "suit", 9),
]


async def test_a_game_that_makes_no_sense_holds_up_no_other_even_if_its_hashes_hold(deployment):
    node = await deployment.start("lobby", "table", "ledger")
    clients, chief = await node.clients(2), await node.key_holder()
    *victims, last = await play_games(clients, len(NONSENSE) + 1, HouseRules(starting_cards=1))
    for victim, spoil in zip(victims, NONSENSE, strict=True):
        spoil(events := events_in(await chief.proof(victim)))
        forged = sealed(events).game
        await deployment.as_dishonest_dba(
            """update eventlog.events
            set body = ($2::bytea[])[sequence], hash = ($3::bytea[])[sequence]
            where game_id = $1""",
            *(victim, list(forged.bodies), list(forged.hashes)),
        )
    await chief.admin.rebuild("a test")
    left_out = await chief.auditor.wait_for_rebuild()
    assert (await anext(clients[0].finished_games())).game_id == last
    assert (await clients[0].stats()).games == 1 + len(victims) - len(left_out)
    report = (await chief.auditor.audit(await chief.keys())).report
    assert ([each.game_id for each in report.damage], report.problem_count) == (victims, 7)
