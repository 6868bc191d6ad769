from datetime import UTC, datetime

from tests.support.wire import Wire, WireGame, events_until_game_over, play_games, refused
from whist.v1.events_pb2 import VISIBILITY_PRIVATE
from whist.v1.ledger_pb2 import ListGamesRequest
from whist_cli.game_display import print_game, seat_names
from whist_cli.records import record_of
from whist_cli.timeline import timeline_of
from whist_client import HouseRules


async def test_a_replay_from_a_seat_is_just_what_that_seat_was_sent(node):
    game, views = await WireGame.dealt(node, rules={"starting_cards": 3}), {}
    stream = game.seats[1].watch(game.id, after=0)
    while not (update := await game.seats[1].get(game.id)).view.HasField("ended"):
        views[update.sequence] = update.view
        await game.play(moves=1)
    reader = await node.client()
    assert list((await reader.replay(game.id, seat=1)).events) == await events_until_game_over(
        stream
    )
    for at, view in views.items():
        replay = await reader.replay(game.id, seat=1, at=at)
        assert (replay.view, len(replay.events)) == (view, at)
        assert [holding.cards for holding in replay.holdings] == [[], view.cards, []]
        everything = await reader.replay(game.id, at=at)
        counts = [seat.card_count for seat in view.seats]
        assert [len(holding.cards) for holding in everything.holdings] == counts


async def test_a_game_can_be_printed_at_any_event_from_any_seat(node, capsys):
    clients = await node.clients(4)
    (game_id,) = await play_games(clients, 1, HouseRules(starting_cards=3))
    whole = await clients[0].replay(game_id)
    for at in range(1, len(whole.events)):
        record = record_of(await clients[0].replay(game_id, seat=at % 4, at=at))
        print_game(record)
        assert f"After event {at}" in capsys.readouterr().out
        assert {seat for hand in record["hands"] for seat in hand["cards"]} <= {str(at % 4)}
        assert (record["winner"], record["standings"]) == (None, None)
    timeline = list(timeline_of(whole.events, seat_names(record_of(whole))))
    move = next(n for n, line in enumerate(timeline) if line["kind"] == "card_played")
    deadline = whole.events[move - 1].turn_began.deadline.ToJsonString()
    assert (timeline[move]["by"], timeline[move]["deadline"]) == ("player", deadline)
    for bad in ({"seat": 4}, {"seat": -1}, {"at": 0}, {"at": len(whole.events) + 1}):
        with refused("INVALID_VALUE"):
            await clients[0].replay(game_id, **bad)


async def test_games_are_found_by_player_date_state_and_rule(node, deployment):
    pair, chief, stranger = await node.clients(2), await node.key_holder(), await node.client()
    (old,) = await play_games(pair, 1, HouseRules(starting_cards=1, dogs_life="each"))
    deployment.clock.advance(5)
    noon = datetime.fromtimestamp(deployment.clock() / 1000, UTC)
    (new,) = await play_games(pair, 1, HouseRules(starting_cards=1, break_trumps=True))
    voided, live = await WireGame.opened(node), await WireGame.opened(node)
    await chief.admin.void(voided.id, "stuck")
    private = await WireGame.dealt(node, visibility=VISIBILITY_PRIVATE, rules={"starting_cards": 1})
    await private.play()
    for reader, search, expected in [
        (stranger, {}, [voided.id, new, old]),
        (chief, {}, [private.id, voided.id, new, old]),
        (private.clients[0], {"state": "finished"}, [private.id, new, old]),
        (stranger, {"player_id": pair[1].player.id}, [new, old]),
        (stranger, {"since": noon}, [voided.id, new]),
        (stranger, {"before": noon}, [old]),
        (stranger, {"state": "voided"}, [voided.id]),
        (stranger, {"state": "live"}, [live.id]),
        (stranger, {"state": "live", "player_id": voided.clients[0].player.id}, []),
        (stranger, {"rules": {"dogs_life": "EACH"}}, [old]),
        (stranger, {"rules": {"starting_cards": "1", "break_trumps": "false"}}, [old]),
    ]:
        assert [game.game_id async for game in reader.find_games(**search)] == expected, search


async def test_bad_searches(node):
    wire = Wire.of(node, await node.client())
    for reason, fields in [
        ("INVALID_ENUM", {"state": 9}),
        ("INVALID_RULES", {"rules": {"jokers": "wild"}}),
        ("INVALID_RULES", {"rules": {"dogs_life": "\0"}}),
        ("INVALID_VALUE", {"start_time": {"seconds": 2**62}}),
        ("INVALID_VALUE", {"end_time": {"nanos": -5}}),
    ]:
        with refused(reason):
            await wire.ledger.ListGames(ListGamesRequest(**fields), metadata=wire.metadata)
