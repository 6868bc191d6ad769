"""Each kind of bad input gets its own error, changes nothing, and leaves a stream open."""

import grpc
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.support.wire import (
    Wire,
    WireGame,
    move_command,
    new_id,
    next_answer,
    randomness_command,
    refused,
)
from whist.v1 import table_pb2 as pb
from whist.v1.accounts_pb2 import RefreshSessionRequest
from whist.v1.cards_pb2 import Card, Knock, Move
from whist.v1.events_pb2 import VISIBILITY_PRIVATE
from whist.v1.house_rules_pb2 import HouseRules
from whist.v1.lobby_pb2 import CreateRoomRequest, ListRoomsRequest
from whist_protocol.cards import ENCODED_CARDS
from whist_protocol.errors import Reason, WhistError
from whist_service.access.tokens import PLAYERS, Caller, issue_token


def bad_commands(update):
    not_held = next(card for card in ENCODED_CARDS.values() if card not in update.view.cards)
    good = update.legal_moves[0]
    return [
        ("CARD_NOT_HELD", move_command(update, Move(card=not_held))),
        ("ONLY_DOGS_KNOCK", move_command(update, Move(knock=Knock()))),
        ("TRUMPS_ALREADY_SET", move_command(update, Move(trumps=1))),
        ("STALE_TURN", pb.Command(request_id=new_id(), make_move=pb.MakeMove(turn=99, move=good))),
        ("MISSING_FIELD", pb.Command(request_id=new_id(), make_move=pb.MakeMove(move=good))),
        ("MISSING_FIELD", move_command(update, Move())),
        ("MISSING_FIELD", pb.Command(request_id=new_id())),
        ("MISSING_FIELD", pb.Command(make_move=move_command(update).make_move)),
        ("INVALID_ID", pb.Command(request_id="\0", make_move=move_command(update).make_move)),
        ("INVALID_ENUM", move_command(update, Move(card=Card(rank=14)))),
        ("INVALID_ENUM", move_command(update, Move(card=Card(rank=99, suit=1)))),
        ("INVALID_ENUM", move_command(update, Move(trumps=0))),
        ("INVALID_ENUM", move_command(update, Move(trumps=9))),
        ("INVALID_VALUE", randomness_command(b"short")),
        ("RANDOMNESS_ALREADY_ADDED", randomness_command()),
        ("MESSAGE_TOO_LARGE", randomness_command(bytes(60_000))),
    ]


async def test_bad_commands_by_unary_call(node):
    game = await WireGame.dealt(node)
    seat, update = await game.on_turn()
    for reason, command in bad_commands(update):
        with refused(reason):
            await seat.submit(game.id, command)
    assert await seat.get(game.id) == update
    assert await seat.submit(game.id, move_command(update)) == update.sequence + 1


async def test_bad_commands_on_a_stream(node):
    game = await WireGame.dealt(node)
    seat, _ = await game.on_turn()
    stream, update = await seat.join(game.id)
    requests = [(why, pb.PlayRequest(command=command)) for why, command in bad_commands(update)]
    requests.append(("JOIN_FIRST", pb.PlayRequest(join=pb.WatchGameRequest(game_id=game.id))))
    requests.append(("MISSING_FIELD", pb.PlayRequest()))
    for reason, request in requests:
        await stream.write(request)
        assert Reason.Name((await next_answer(stream)).error.reason) == reason
    await stream.write(pb.PlayRequest(command=move_command(update)))
    assert (await next_answer(stream)).sequence == update.sequence + 1


async def test_bytes_that_are_no_message(node):
    game = await WireGame.dealt(node)
    seat = game.seats[0]
    with refused("MALFORMED_MESSAGE"):
        await seat.channel.unary_unary("/whist.v1.AccountService/SignInAsGuest")(b"\x0a\x01\xff")
    play = seat.channel.stream_stream(
        "/whist.v1.TableService/Play", None, pb.PlayResponse.FromString
    )
    stream = play(metadata=seat.metadata)
    await stream.write(pb.PlayRequest(join={"game_id": game.id}).SerializeToString())
    await stream.write(b"\xff\xff")
    assert (await next_answer(stream)).error.reason == Reason.MALFORMED_MESSAGE


async def test_a_message_too_large_even_to_read(node):
    game = await WireGame.opened(node)
    with pytest.raises(grpc.aio.AioRpcError) as caught:
        await game.seats[0].submit(game.id, randomness_command(bytes(70_000)))
    assert caught.value.code() is grpc.StatusCode.RESOURCE_EXHAUSTED
    assert WhistError.from_rpc_error(caught.value).reason == "MESSAGE_TOO_LARGE"
    stream, _ = await game.seats[0].join(game.id)
    await stream.write(pb.PlayRequest(command=randomness_command(bytes(70_000))))
    assert await stream.code() is grpc.StatusCode.RESOURCE_EXHAUSTED


async def test_a_revoke(node):
    while True:  # Almost every game offers the chance within its first trick.
        game = await WireGame.dealt(node, players=2)
        await game.play(moves=1)
        seat, update = await game.on_turn()
        moves = [Move(card=card) for card in update.view.cards]
        if revokes := [move for move in moves if move not in update.legal_moves]:
            break
    with refused("MUST_FOLLOW_SUIT"):
        await seat.submit(game.id, move_command(update, revokes[0]))


async def test_moving_out_of_turn_or_for_someone_else(node):
    game, stranger = await WireGame.dealt(node), Wire.of(node, await node.client())
    seat, update = await game.on_turn()
    with refused("NOT_YOUR_TURN"):
        await next(s for s in game.seats if s is not seat).submit(game.id, move_command(update))
    with refused("NOT_SEATED"):
        await stranger.submit(game.id, move_command(update))
    with refused("NOT_SEATED"):
        await stranger.join(game.id)
    assert await seat.get(game.id) == update


async def test_moving_before_the_deal_or_after_the_end(node):
    game = await WireGame.opened(node, players=2)
    command = move_command(pb.Update(turn={"number": 1}), Move(knock=Knock()))
    with refused("GAME_NOT_STARTED"):
        await game.seats[0].submit(game.id, command)
    game = await WireGame.dealt(node, players=2)
    await game.play()
    with refused("GAME_OVER"):
        await game.seats[0].submit(game.id, command)


async def test_unknown_games_rooms_and_players(node):
    client = await node.client()
    for call in (Wire.of(node, client).get, Wire.of(node, client).join, client.replay):
        with refused("GAME_NOT_FOUND"):
            await call(new_id())
        with refused("INVALID_ID"):
            await call("'; drop table eventlog.events; --")
    for call in (client.room, client.join_room, client.start_game, client.wait_for_game):
        with refused("ROOM_NOT_FOUND"):
            await call(new_id())
    with refused("PLAYER_NOT_FOUND"):
        await client.stats(new_id())


async def test_a_stream_that_does_not_begin_with_a_join(node):
    seat = Wire.of(node, await node.client())
    stream = seat.table.Play(iter([pb.PlayRequest(command={})]), metadata=seat.metadata)
    with refused("JOIN_FIRST"):
        await stream.read()


async def test_missing_forged_and_expired_tokens(node, deployment):
    game = await WireGame.dealt(node)
    player_id, far_ms = game.clients[0].player.id, deployment.clock() + 10**9
    claims = {"sub": player_id, "aud": PLAYERS, "exp": far_ms // 1000}
    for reason, token in [
        ("TOKEN_MISSING", None),
        ("TOKEN_INVALID", "nonsense"),
        (
            "TOKEN_INVALID",
            issue_token(Ed25519PrivateKey.generate(), Caller(player_id, PLAYERS, far_ms)),
        ),
        ("TOKEN_INVALID", jwt.encode(claims, None, "none")),
        ("TOKEN_INVALID", Wire.as_service(node).token),
    ]:
        with refused(reason):
            await Wire(node, token).get(game.id)
        with refused(reason):
            await Wire(node, token).watch(game.id).read()
    with refused("TOKEN_INVALID"):
        await game.seats[0].accounts.RefreshSession(RefreshSessionRequest(refresh_token="guess"))
    deployment.clock.advance(901)
    with refused("TOKEN_EXPIRED"):
        await game.seats[0].get(game.id)


async def test_only_a_service_can_open_a_game(node):
    clients = await node.clients(2)
    with refused("SERVICES_ONLY"):
        await Wire.of(node, clients[0]).open_game(clients)


async def test_only_its_players_see_a_private_game(node):
    game = await WireGame.dealt(node, players=2, visibility=VISIBILITY_PRIVATE)
    stranger = await node.client()
    with refused("GAME_PRIVATE"):
        await Wire.of(node, stranger).watch(game.id).read()
    await game.play()
    with refused("GAME_PRIVATE"):
        await stranger.replay(game.id)
    player = game.clients[0]
    assert [each async for each in stranger.finished_games(player.player.id)] == []
    assert [each.game_id async for each in player.finished_games()] == [game.id]


async def test_bad_names(node):
    for name in ("  ", "a\0b", "a\nb", "\x1b[2J", "\u202eevil", "\u200d", "\u3164", "x" * 33):
        with refused("INVALID_NAME"):
            await node.client(name)
    with refused("INVALID_NAME"):
        await (await node.client()).create_room(2, name="a\0b")


async def test_bad_rooms_and_pages(node):
    wire = Wire.of(node, await node.client())
    for reason, request in [
        ("INVALID_RULES", CreateRoomRequest()),
        ("INVALID_RULES", CreateRoomRequest(seats=8)),
        ("INVALID_RULES", CreateRoomRequest(seats=4, rules=HouseRules(starting_cards=13))),
        ("INVALID_RULES", CreateRoomRequest(seats=2, rules=HouseRules(starting_cards=0))),
        ("INVALID_ENUM", CreateRoomRequest(seats=2, rules=HouseRules(dogs_life=9))),
    ]:
        with refused(reason):
            await wire.lobby.CreateRoom(request, metadata=wire.metadata)
    for token in ("nonsense", "é", "cm9vbXM6LTE="):
        with refused("INVALID_PAGE_TOKEN"):
            await wire.lobby.ListRooms(ListRoomsRequest(page_token=token), metadata=wire.metadata)
