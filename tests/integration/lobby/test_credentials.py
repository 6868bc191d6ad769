"""Someone with a credential of any kind is no guest, though they have no password."""

import pytest

from tests.support.deployment import eventually
from tests.support.wire import play_out, refused, start_in_a_room
from whist_client import HouseRules

DAY_S = 86_400


@pytest.fixture
async def linked(node, deployment):
    client = await node.client("Linked")
    statement = "insert into lobby.credentials values ('provider', 'their name there', $1)"
    await (await deployment.connect("lobby")).execute(statement, client.player.id)
    return client


async def test_they_are_not_erased_as_an_idle_guest_is(node, deployment, linked):
    await node.client("Idle")
    admin = await deployment.admin()
    await admin.execute("delete from lobby.sessions")
    deployment.clock.advance(91 * DAY_S)
    await deployment.start("lobby", table_address=node.address)
    await eventually(lambda: admin.fetchval("select count(*) < 2 from lobby.players"))
    assert await admin.fetch("select name from lobby.players") == [("Linked",)]


async def test_they_may_sit_where_guests_may_not(node, deployment, linked):
    guest, member = await node.client(), await node.visitor()
    await member.sign_up("Member", "a password")
    room_id, game_id = await start_in_a_room([member, linked, guest], HouseRules(starting_cards=1))
    await play_out([member, linked, guest], game_id)
    strict = await deployment.start("lobby", table_address=node.address, allow_guests=False)
    guest, member, linked = [
        await strict.client(session=c.session) for c in (guest, member, linked)
    ]
    assert [each.player.name for each in (await member.rematch(room_id)).members] == [
        "Member",
        "Linked",
    ]
    assert (await linked.create_room(2)).host_id == linked.player.id
    with refused("GUESTS_DISABLED"):
        await guest.create_room(2)


async def test_they_can_add_a_password(node, linked):
    assert not (await linked.account()).guest
    await linked.register("a password")
    assert await (await node.visitor()).sign_in("Linked", "a password") == linked.player


async def test_their_credentials_go_with_their_account(deployment, linked):
    await linked.delete_account()
    assert "their name there" not in await deployment.everything_stored()
