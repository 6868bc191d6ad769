"""Each limit refuses with a time to retry, and is shared by the replicas."""

import asyncio

import pytest

from tests.support.wire import Wire, play_out, refused, start_in_a_room
from whist.v1.accounts_pb2 import SignInAsGuestRequest
from whist_client import WhistError


async def two_lobbies(deployment, **limits):
    first = await deployment.start("lobby", "table", **limits)
    return first, await deployment.start("lobby", table_address=first.address, **limits)


async def reasons(attempts):
    outcomes = await asyncio.gather(*attempts, return_exceptions=True)
    return sorted(each.reason if isinstance(each, WhistError) else "OK" for each in outcomes)


async def test_sign_ups_are_limited_for_a_minute(deployment):
    first, second = await two_lobbies(deployment, max_sign_ups_per_address_per_min=2)
    await first.client()
    deployment.clock.advance(15)
    await (await second.visitor()).sign_up("Ada", "a password")
    with pytest.raises(WhistError) as caught:
        await second.client()
    assert (caught.value.reason, caught.value.retry_after_s) == ("RATE_LIMITED", 45)
    deployment.clock.advance(45)
    await second.client()


@pytest.mark.parametrize(("proxies", "believed"), [("127.0.0.1", True), ("192.0.2.0/24", False)])
async def test_only_a_trusted_proxy_says_where_a_call_came_from(deployment, proxies, believed):
    limits = {"max_sign_ups_per_address_per_min": 1, "trusted_proxies": proxies}
    accounts = Wire(await deployment.start("lobby", "table", **limits), None).accounts

    def sign_up(claim):
        return accounts.SignInAsGuest(SignInAsGuestRequest(), metadata=[("x-forwarded-for", claim)])

    await sign_up("198.51.100.1")
    if believed:
        await sign_up("198.51.100.2")
    with refused("RATE_LIMITED"):
        await sign_up("198.51.100.3, 198.51.100.2")


async def test_sign_ins_are_limited_by_address(deployment):
    nodes = await two_lobbies(deployment, max_sign_ins_per_address_per_min=3)
    visitors = [await node.visitor() for node in nodes * 2]
    outcomes = await reasons(each.sign_in(f"n{n}", "x") for n, each in enumerate(visitors))
    assert outcomes == ["RATE_LIMITED"] + ["WRONG_CREDENTIALS"] * 3


@pytest.mark.parametrize("name", ["Ada", "Nobody"])
async def test_only_wrong_passwords_count_against_a_name(deployment, name):
    nodes = await two_lobbies(deployment, max_wrong_passwords_per_min=3)
    visitors = [await node.visitor() for node in nodes * 3]
    await visitors[0].sign_up("Ada", "a password")
    await asyncio.gather(*(each.sign_in("Ada", "a password") for each in visitors))
    outcomes = await reasons(each.sign_in(name, "a guess") for each in visitors)
    assert outcomes == ["RATE_LIMITED"] * 3 + ["WRONG_CREDENTIALS"] * 3


async def test_wrong_codes_are_limited_by_player_and_by_address(deployment):
    node, _ = await two_lobbies(
        deployment, max_wrong_codes_per_player_per_min=2, max_wrong_codes_per_address_per_min=3
    )
    host, guesser, alias = await node.clients(3)
    code = (await host.create_room(3, private=True)).code
    wrong = ("A" if code[0] != "A" else "B") + code[1:]
    for _ in range(5):
        await guesser.join_by_code(code)
    with refused("INVALID_CODE"):
        await guesser.join_by_code("ABC")
    for client, tries in ((guesser, 2), (alias, 1)):
        assert (
            await reasons(client.join_by_code(wrong) for _ in range(tries))
            == ["ROOM_NOT_FOUND"] * tries
        )
        with refused("RATE_LIMITED"):
            await client.join_by_code(code)


async def test_new_rooms_and_chat_are_limited(deployment):
    node, other = await two_lobbies(
        deployment, max_new_rooms_per_player_per_min=1, max_chat_messages_per_player_per_min=1
    )
    host = await node.client()
    room = await host.create_room(2)
    await host.say(room.id, "hello")
    same = await other.client(session=host.session)
    for attempt in (same.create_room(2), same.quick_match(2), same.say(room.id, "hello?")):
        with refused("RATE_LIMITED"):
            await attempt


async def test_live_games_are_limited_however_they_are_come_by(deployment):
    node, _ = await two_lobbies(deployment, max_live_games_per_player=2)
    busy, _ = clients = await node.clients(2)
    room_id, game_id = await start_in_a_room(clients)
    rooms = [await (await node.client()).create_room(2) for _ in range(3)]
    outcomes = await reasons(busy.join_room(room.id) for room in rooms)
    assert outcomes == ["OK", "TOO_MANY_GAMES", "TOO_MANY_GAMES"]
    for attempt in (busy.create_room(2), busy.quick_match(2)):
        with refused("TOO_MANY_GAMES"):
            await attempt
    await play_out(clients, game_id)
    await busy.rematch(room_id)


async def test_the_defaults_let_a_club_of_200_behind_one_address_play(node):
    club = await asyncio.gather(*(node.client("Member") for _ in range(200)))
    rooms = await asyncio.gather(*(host.create_room(4, private=True) for host in club[:50]))
    await asyncio.gather(*(c.join_by_code(rooms[n % 50].code) for n, c in enumerate(club[50:])))
    games = await asyncio.gather(*(c.start_game(r.id) for c, r in zip(club, rooms, strict=False)))
    assert len(set(games)) == 50
