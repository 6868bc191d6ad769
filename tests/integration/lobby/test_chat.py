import pytest

from tests.support.deployment import eventually, unused_address
from tests.support.wire import Wire, new_id, play_out, refused, start_in_a_room
from whist.v1 import chat_pb2 as pb


async def first_batch(wire, room_id, after=0):
    request = pb.WatchChatRequest(room_id=room_id, after_number=after)
    return (await wire.chat.WatchChat(request, metadata=wire.metadata).read()).messages


@pytest.mark.parametrize("hears_news", [True, False])
async def test_chat_runs_through_the_game_across_replicas(node, deployment, hears_news):
    deaf = {} if hears_news else {"nats_url": f"nats://{unused_address()}"}
    other = await deployment.start("lobby", table_address=node.address, **deaf)
    host, guest = await node.clients(2)
    room = await host.create_room(2)
    before = await host.say(room.id, "<b>'; drop table x; -- 李雷")
    await guest.join_room(room.id)
    heard = (await other.client(session=guest.session)).chat(room.id)
    assert await anext(heard) == before
    assert (before.sender, before.text) == (host.player, "<b>'; drop table x; -- 李雷")
    game_id = await host.start_game(room.id)
    assert await host.say(room.id, "good luck") == await anext(heard)
    await play_out([host, guest], game_id)
    assert await guest.say(room.id, "well played") == await anext(heard)
    assert b"good luck" not in (await host.replay(game_id)).SerializeToString()


async def test_history_is_recent_and_bounded_and_a_stream_resumes(deployment):
    node = await deployment.start("lobby", "table", max_chat_messages_per_player_per_min=300)
    host = await node.client()
    room, wire = await host.create_room(2), Wire.of(node, host)
    said = [await host.say(room.id, f"line {n}") for n in range(210)]
    assert await first_batch(wire, room.id) == said[-50:]
    assert await first_batch(wire, room.id, after=said[100].number) == said[101:]
    assert (await host.export_account()).messages == said[-200:]


async def test_a_repeated_message_is_said_once(node):
    host = await node.client()
    room, wire = await host.create_room(2), Wire.of(node, host)
    request = pb.SendMessageRequest(request_id=new_id(), room_id=room.id, text="hello")
    for _ in range(2):
        await wire.chat.SendMessage(request, metadata=wire.metadata)
    request.text = "goodbye"
    with refused("REQUEST_ID_REUSED"):
        await wire.chat.SendMessage(request, metadata=wire.metadata)
    assert [message.text for message in await first_batch(wire, room.id)] == ["hello"]


async def test_bad_messages(node):
    host = await node.client()
    room = await host.create_room(2)
    scotland = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    assert (await host.say(room.id, scotland)).text == scotland
    for text in (scotland[1:], "", " ", "a\0", "a\nb", "\x1b[2J", "\u202egnp.exe", "x" * 501):
        with refused("INVALID_TEXT"):
            await host.say(room.id, text)


async def test_the_host_turns_chat_off_and_on_even_in_mid_game(node):
    host, guest = clients = await node.clients(2)
    room_id, _ = await start_in_a_room(clients)
    assert (await host.set_chat(room_id, enabled=False)).chat_disabled
    with refused("CHAT_DISABLED"):
        await guest.say(room_id, "hello")
    await host.set_chat(room_id, enabled=True)
    assert (await guest.say(room_id, "hello")).number == 1


async def test_someone_who_is_kicked_hears_and_says_no_more(node):
    host, pest = await node.clients(2)
    room = await host.create_room(2)
    await pest.join_room(room.id)
    heard = pest.chat(room.id)
    assert await pest.say(room.id, "spam") == await anext(heard)
    await host.kick(room.id, pest.player.id)
    await host.say(room.id, "good riddance")
    for attempt in (anext(heard), pest.say(room.id, "more spam")):
        with refused("NOT_A_MEMBER"):
            await attempt


async def test_chat_expires(deployment):
    node = await deployment.start("lobby", "table", chat_lifetime_s=60)
    host = await node.client()
    room = await host.create_room(2)
    await host.say(room.id, "fleeting")
    deployment.clock.advance(60)
    assert await first_batch(Wire.of(node, host), room.id) == []
    await deployment.start("lobby", table_address=node.address, chat_lifetime_s=60)

    async def is_erased():
        return "fleeting" not in await deployment.everything_stored()

    await eventually(is_erased)
