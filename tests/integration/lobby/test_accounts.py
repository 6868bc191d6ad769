import asyncio
import threading

import argon2
import pytest

from tests.support.deployment import eventually, next_where
from tests.support.wire import Wire, names, new_id, play_out, refused, start_in_a_room
from whist.v1 import accounts_pb2 as pb
from whist_client import HouseRules, WhistError
from whist_lobby.infrastructure import passwords

PASSWORD = "correct horse"


async def registered(node, name="Ada"):
    client = await node.visitor()
    await client.sign_up(name, PASSWORD)
    return client


async def signed_in(node, name="Ada", password=PASSWORD):
    client = await node.visitor()
    await client.sign_in(name, password)
    return client


async def refresh(node, token):
    request = pb.RefreshSessionRequest(refresh_token=token)
    return (await Wire(node, None).accounts.RefreshSession(request)).session.refresh_token


async def check_is_dead(node, session):
    with refused("TOKEN_INVALID"):
        await refresh(node, session.refresh_token)
    with refused("TOKEN_INVALID"):
        await (await node.client(session=session)).stats()


async def test_a_guest_registers_later_and_keeps_their_history(node):
    guest, _ = clients = await node.clients(2)
    await play_out(clients, (await start_in_a_room(clients, HouseRules(starting_cards=1)))[1])
    assert (await guest.account()).guest
    account = await guest.register(PASSWORD, "Ada")
    assert await guest.register(PASSWORD, "Ada") == account
    with refused("ALREADY_REGISTERED"):
        await guest.register("another password")
    phone = await signed_in(node, " aDA ")
    assert (phone.player, account.guest, (await phone.stats()).games) == (guest.player, False, 1)


async def test_names_are_unique_whatever_their_case_or_form(node):
    await registered(node, "Straße Zoë")
    guest = await node.client()
    for twin in ("STRASSE ZOË", "straße  zoe\u0308", "\uff33traße Zoë", "Stra\u200dße Zoë\ufe0f"):
        for attempt in (registered(node, twin), guest.rename(twin), guest.register(PASSWORD, twin)):
            with refused("NAME_TAKEN"):
                await attempt
    assert (await guest.rename("GUEST")).player.name == guest.player.name == "GUEST"


async def test_guests_who_want_one_name_all_get_in_under_different_ones(node):
    guests = await asyncio.gather(*(node.client("x" * 32) for _ in range(30)))
    given = {guest.player.name for guest in guests}
    assert (len(given), max(map(len, given)), "x" * 32 in given) == (30, 32, True)


async def test_a_failed_sign_in_does_not_tell_whether_the_name_exists(node, monkeypatch):
    await registered(node)
    await node.client("Just a guest")
    costs, verify, failures = [], argon2.PasswordHasher.verify, set()

    def noting_the_cost(hasher, stored_hash, password):
        costs.append(argon2.extract_parameters(stored_hash))
        return verify(hasher, stored_hash, password)

    monkeypatch.setattr(argon2.PasswordHasher, "verify", noting_the_cost)
    for name in ("Ada", "Nobody", "Just a guest", "\0"):
        with pytest.raises(WhistError) as caught:
            await signed_in(node, name, "wrong")
        failures.add(caught.value.args)
    assert [reason for _, reason, *_ in failures] == ["WRONG_CREDENTIALS"]
    assert costs == [costs[0]] * 4  # The same work each time, so the delay tells nothing either.


async def test_passwords_have_limits_and_may_hold_anything(node):
    for password in ("", "short", "x" * 129):
        with refused("INVALID_PASSWORD"):
            await (await node.visitor()).sign_up("Ada", password)
    await (await node.visitor()).sign_up("Ada", "caf\u00e9 \0 '; --")
    await signed_in(node, password="cafe\u0301 \0 '; --")


async def test_no_password_or_token_is_stored_as_it_is(node, deployment):
    first = (await registered(node)).session.refresh_token
    second, stored = await refresh(node, first), await deployment.everything_stored()
    assert "$argon2id$" in stored
    assert [secret for secret in (PASSWORD, first, second) if secret in stored] == []


async def test_other_calls_go_on_while_passwords_queue_and_the_queue_is_bounded(node, monkeypatch):
    guest, may_finish = await node.client(), threading.Event()
    monkeypatch.setattr(passwords, "_normal", lambda text: may_finish.wait(60) and text)
    monkeypatch.setattr(passwords, "MAX_WAITING", 20)
    accounts = Wire(node, None).accounts
    tries = [accounts.SignIn(pb.SignInRequest(name=f"n{n}", password="x")) for n in range(21)]
    _, waiting = await asyncio.wait(
        tasks := list(map(asyncio.ensure_future, tries)), return_when=asyncio.FIRST_COMPLETED
    )
    assert (await guest.create_room(2)).seats == 2
    assert (await node.client("Another")).player.name == "Another"
    assert [task for task in waiting if task.done()] == []
    may_finish.set()
    errors = await asyncio.gather(*tasks, return_exceptions=True)
    reasons = sorted(WhistError.from_rpc_error(error).reason for error in errors)
    assert reasons == ["RATE_LIMITED"] + ["WRONG_CREDENTIALS"] * 20


async def test_refresh_tokens_rotate_and_a_lost_reply_can_be_had_again(node, deployment):
    other = await deployment.start("lobby", table_address=node.address)
    first = (await node.client()).session.refresh_token
    (second,) = set(await asyncio.gather(*(refresh(each, first) for each in (node, other) * 3)))
    deployment.clock.advance(7 * 86_400)
    assert await refresh(other, first) == second != first
    third = await refresh(node, second)
    with refused("TOKEN_INVALID"):
        await refresh(node, first)
    deployment.clock.advance(91 * 86_400)
    with refused("TOKEN_INVALID"):
        await refresh(node, third)


async def test_the_sdk_hands_over_each_new_session(node, deployment):
    kept = []
    client = await node.visitor(on_session=kept.append)
    await client.sign_in_as_guest()
    for _ in range(2):
        deployment.clock.advance(901)
        await client.account()
    assert len({session.refresh_token for session in kept}) == 3
    await client.sign_out()
    assert kept[-1] is None


async def test_signing_out_ends_one_session_or_all(node):
    laptop, phone, tablet = await registered(node), await signed_in(node), await signed_in(node)
    session, rooms = laptop.session, laptop.watch_rooms()
    await anext(rooms)
    await laptop.sign_out()
    await check_is_dead(node, session)
    with refused("TOKEN_INVALID"):
        await anext(rooms)
    await phone.account()
    await phone.sign_out(everywhere=True)
    await check_is_dead(node, tablet.session)


async def test_a_change_of_password_ends_every_old_session(node):
    laptop, thief = await registered(node), await signed_in(node)
    old, rooms = laptop.session, laptop.watch_rooms()
    await anext(rooms)
    await laptop.change_password(PASSWORD, "battery staple")
    for session in (old, thief.session):
        await check_is_dead(node, session)
    with refused("WRONG_CREDENTIALS"):
        await laptop.change_password(PASSWORD, "battery staple")
    with refused("WRONG_CREDENTIALS"):
        await signed_in(node)
    room = await (await signed_in(node, password="battery staple")).create_room(2)
    assert list((await anext(rooms)).rooms) == [room]


async def test_a_repeated_sign_up_is_the_same_player(node):
    accounts = Wire(node, None).accounts
    request = pb.SignUpRequest(request_id=new_id(), name="Ada", password=PASSWORD)
    first, second = await asyncio.gather(accounts.SignUp(request), accounts.SignUp(request))
    assert first.session.player == second.session.player
    request.password = "not the same one"
    with refused("WRONG_CREDENTIALS"):
        await accounts.SignUp(request)


async def test_the_session_that_is_longest_unused_makes_way(node, deployment, monkeypatch):
    monkeypatch.setattr("whist_lobby.accounts.sessions.MAX_PER_PLAYER", 2)
    oldest, unused = await registered(node), await signed_in(node)
    deployment.clock.advance(1)
    in_use = await refresh(node, oldest.session.refresh_token)
    newest = await signed_in(node)
    with refused("TOKEN_INVALID"):
        await refresh(node, unused.session.refresh_token)
    await refresh(node, in_use)
    assert len((await newest.export_account()).sessions) == 2


async def test_a_new_name_shows_in_rooms_and_old_games(node):
    ada, other = clients = await node.clients(2)
    _, game_id = await start_in_a_room(clients, HouseRules(starting_cards=1))
    await play_out(clients, game_id)
    changes = other.watch_room((await ada.create_room(2)).id)
    await anext(changes)
    await ada.rename("Ada")
    assert names(await anext(changes)) == ["Ada"]
    assert "Ada" in [player.name for player in (await other.replay(game_id)).players]
    assert await other.player_named("ADA") == ada.player


async def test_an_export_has_what_is_held_and_no_secret(node):
    ada = await registered(node)
    room = await ada.create_room(2, private=True)
    message = await ada.say(room.id, "anyone?")
    await (await node.key_holder()).admin.mute(ada.player.id, 60, "shouting")
    export = await ada.export_account()
    assert (export.account.player, export.rooms, export.messages) == (ada.player, [room], [message])
    assert (len(export.sessions), [act.reason for act in export.acts]) == (1, ["shouting"])
    assert "argon2" not in str(export)


async def test_a_deleted_name_is_gone_everywhere_and_the_games_stay_whole(node, deployment):
    leaver, other = clients = [await registered(node, "Zebedee"), await node.client("Other")]
    room_id, game_id = await start_in_a_room(clients, HouseRules(starting_cards=2))
    await leaver.say(room_id, "Zebedee was here")
    await play_out(clients, game_id)
    await other.rematch(room_id)
    hosted = await leaver.create_room(3, name="Zebedee's table")
    await other.join_room(hosted.id)
    before, session = await other.replay(game_id), leaver.session
    with refused("WRONG_CREDENTIALS"):
        await leaver.delete_account("not the password")
    await leaver.delete_account(PASSWORD)

    assert "zebedee" not in (await deployment.everything_stored()).lower()
    await check_is_dead(node, session)
    after = await other.replay(game_id)
    assert (after.events, after.seal, after.players) == (before.events, before.seal, [other.player])
    inherited = await next_where(other.watch_room(hosted.id), lambda r: len(r.members) == 1)
    assert inherited.host_id == other.player.id
    assert (await registered(node, "Zebedee")).player.id != session.player.id


async def test_with_guest_play_off_an_old_guest_must_register(node, deployment):
    strict = await deployment.start("lobby", table_address=node.address, allow_guests=False)
    guest = await strict.client(session=(await node.client()).session)
    room = await (await registered(strict)).create_room(2)
    for attempt in (strict.client(), guest.join_room(room.id), guest.quick_match(2)):
        with refused("GUESTS_DISABLED"):
            await attempt
    await guest.register(PASSWORD)
    assert len((await guest.join_room(room.id)).members) == 2


async def test_a_change_of_password_whose_reply_was_lost_can_be_repeated(node):
    ada, accounts = await registered(node), Wire(node, None).accounts
    request = pb.ChangePasswordRequest(
        request_id=new_id(), name="Ada", password=PASSWORD, new_password="battery staple"
    )
    for _ in range(2):
        assert (await accounts.ChangePassword(request)).session.player == ada.player


async def test_someone_whose_session_was_stolen_and_refreshed_can_still_end_it(node):
    victim = await registered(node)
    session = victim.session
    stolen = await refresh(node, await refresh(node, session.refresh_token))
    await victim.sign_out(everywhere=True)
    with refused("TOKEN_INVALID"):
        await refresh(node, stolen)
    with refused("TOKEN_INVALID"):
        await (await node.client(session=session)).sign_out(everywhere=True)


async def test_a_name_may_not_hold_a_character_that_unicode_has_not_assigned(node):
    for name in ("Ada\u2065", "Ada\ufff0", "Ada\U000e0080"):
        with refused("INVALID_NAME"):
            await node.client(name)


async def test_a_guest_who_cannot_come_back_frees_their_name_after_90_days(node, deployment):
    lost, _, kept = await node.client("Zoe"), await node.client("Kit"), await registered(node)
    for client in (lost, kept):
        await client.sign_out()
    await node.stop()
    await (await deployment.admin()).execute("update lobby.sessions set expires_at = 'infinity'")
    deployment.clock.advance(91 * 86_400)
    await deployment.start("lobby", table_address=node.address)

    async def remaining():
        names = await (await deployment.admin()).fetch("select name from lobby.players order by 1")
        return len(names) < 3 and names

    assert await eventually(remaining) == [("Ada",), ("Kit",)]
