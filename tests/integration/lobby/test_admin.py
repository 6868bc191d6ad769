import asyncio
import hashlib

import asyncpg
import pytest

from tests.support.deployment import eventually, next_where, unused_address
from tests.support.wire import (
    Wire,
    WireGame,
    move_command,
    names,
    new_id,
    reaches,
    refused,
    start_in_a_room,
)
from whist.v1 import admin_pb2 as pb
from whist.v1.accounts_pb2 import RefreshSessionRequest
from whist.v1.events_pb2 import ACTOR_OPERATOR, VISIBILITY_PRIVATE
from whist.v1.lobby_pb2 import ROOM_STATE_FINISHED
from whist_cli.game_display import print_game
from whist_cli.records import record_of
from whist_client import WhistError
from whist_service.access.tokens import KEY_HOLDER

DONE = pb.ACT_OUTCOME_DONE


async def test_a_role_is_granted_and_taken_away_at_once_and_both_are_recorded(node):
    chief, player = await node.with_role("operator"), await node.client()
    await chief.admin.grant(player.player.id, "auditor", "trusted")
    acts = [(a.operator_id, a.action, a.detail, a.reason) async for a in player.admin.acts()]
    assert acts == [
        (chief.player.id, "GrantRole", "auditor", "trusted"),
        (KEY_HOLDER, "GrantRole", "operator", "for a test"),
    ]
    await chief.admin.grant(player.player.id, "player", "left the club")
    with refused("ROLE_REQUIRED"):
        await anext(player.admin.acts())


async def test_bad_acts_are_refused_and_leave_no_record(node):
    chief, player_id = await node.with_role("operator"), (await node.client()).player.id
    for reason, attempt in [
        ("INVALID_TEXT", chief.admin.ban(player_id, "")),
        ("INVALID_TEXT", chief.admin.ban(player_id, "\x1b[2J")),
        ("PLAYER_NOT_FOUND", chief.admin.ban(new_id(), "spam")),
        ("NOT_ON_YOURSELF", chief.admin.ban(chief.player.id, "oops")),
        ("NOT_ON_YOURSELF", chief.admin.grant(chief.player.id, "player", "oops")),
        ("INVALID_ENUM", chief.admin.grant(player_id, "unspecified", "oops")),
        ("INVALID_VALUE", chief.admin.mute(player_id, 10**12, "for ever")),
        ("NAME_TAKEN", chief.admin.rename(player_id, chief.player.name, "twins")),
        ("NOT_ON_YOURSELF", chief.admin.mute(chief.player.id, 0, "oops")),
        ("ROOM_NOT_FOUND", chief.admin.close_room(new_id(), "rude")),
    ]:
        with refused(reason):
            await attempt
    assert [act.action async for act in chief.admin.acts()] == ["GrantRole"]


async def test_a_late_repeat_of_an_act_does_not_undo_a_later_one(node):
    chief, player = await node.key_holder(), await node.client()
    wire, why = Wire.of(node, chief), {"request_id": new_id(), "reason": "spam"}
    ban = pb.BanPlayerRequest(justification=why, player_id=player.player.id)
    await wire.admin.BanPlayer(ban, metadata=wire.metadata)
    await chief.admin.unban(player.player.id, "a mistake")
    assert not (await wire.admin.BanPlayer(ban, metadata=wire.metadata)).account.banned
    ban.justification.reason = "something else"
    with refused("REQUEST_ID_REUSED"):
        await wire.admin.BanPlayer(ban, metadata=wire.metadata)


async def test_the_lobby_cannot_rewrite_the_record(deployment):
    lobby = await deployment.connect("lobby")
    for statement in ("delete from lobby.acts", "update lobby.acts set reason = ''"):
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            await lobby.execute(statement)


async def test_a_ban_reaches_open_streams_on_other_processes_without_nats(node, deployment):
    deaf = {"nats_url": f"nats://{unused_address()}"}
    table = await deployment.start("table", **deaf)
    game, chief = await WireGame.dealt(node), await node.key_holder()
    pest, bystander, _ = game.clients
    room = await pest.create_room(3)
    await bystander.join_room(room.id)
    stream, _ = await game.through(table).seats[0].join(game.id)
    await chief.admin.ban(pest.player.id, "spam")
    with refused("PLAYER_BANNED"):
        async with asyncio.timeout(30):
            while await stream.read():
                pass
    late = await deployment.start("ledger", lobby_address=node.address, **deaf)
    for service in (node, late):
        with refused("PLAYER_BANNED"):
            await (await service.client(session=pest.session)).stats()
    assert names(await bystander.room(room.id)) == ["Player 1"]
    await chief.admin.unban(pest.player.id, "served their time")
    assert not (await pest.account()).banned


async def test_a_banned_player_cannot_sign_in_or_refresh(node):
    pest, phone = await node.visitor(), await node.visitor()
    await pest.sign_up("Pest", "a password")
    await (await node.key_holder()).admin.ban(pest.player.id, "spam")
    with refused("WRONG_CREDENTIALS"):
        await phone.sign_in("Pest", "a wrong one")
    with pytest.raises(WhistError, match="banned you: spam"):
        await phone.sign_in("Pest", "a password")
    with refused("PLAYER_BANNED"):
        await Wire(node, None).accounts.RefreshSession(
            RefreshSessionRequest(refresh_token=pest.session.refresh_token)
        )


async def test_a_mute_ends_by_itself_or_is_lifted(node, deployment):
    chief, loud = await node.key_holder(), await node.client()
    room = await loud.create_room(2)
    for lift in (False, True):
        await chief.admin.mute(loud.player.id, 20, "shouting")
        for attempt in (loud.say(room.id, "HI"), loud.rename("HI"), loud.create_room(2, name="HI")):
            with refused("PLAYER_MUTED"):
                await attempt
        if lift:
            await chief.admin.mute(loud.player.id, 0, "calmed down")
        else:
            deployment.clock.advance(20)
        await loud.say(room.id, "hello")


async def test_an_operator_renames_a_player_and_the_record_holds_neither_name(node, deployment):
    chief, rude = await node.key_holder(), await node.client("Rudeword")
    changes = rude.watch_room((await rude.create_room(2)).id)
    await chief.admin.rename(rude.player.id, "Polite", "an offensive name")
    await next_where(changes, lambda room: names(room) == ["Polite"])
    await rude.delete_account()
    stored = await deployment.everything_stored()
    assert [word in stored for word in ("offensive", "Rudeword", "Polite")] == [True, False, False]


async def test_a_reset_code_works_once_and_ends_the_old_sessions(node, deployment):
    chief, old, new = await node.key_holder(), await node.visitor(), await node.visitor()
    await old.sign_up("Ada", "forgotten now")
    replaced, code = [await chief.admin.issue_password_reset(old.player.id, "asked") for _ in "12"]
    assert code not in await deployment.everything_stored()
    for _ in range(2):
        assert await new.reset_password(code, "a new password") == old.player
    with refused("TOKEN_INVALID"):
        await old.account()
    for spent in (replaced, code):
        with refused("WRONG_CREDENTIALS"):
            await new.reset_password(spent, "yet another one")
    stale = await chief.admin.issue_password_reset(new.player.id, "asked again")
    deployment.clock.advance(86_400)
    with refused("WRONG_CREDENTIALS"):
        await new.reset_password(stale, "yet another one")
    await new.sign_in("Ada", "a new password")


async def test_a_voided_game_is_sealed_shows_its_secret_and_counts_for_nobody(node):
    chief, clients = await node.with_role("operator"), await node.clients(3)
    room_id, game_id = await start_in_a_room(clients)
    assert [game.game_id async for game in chief.admin.live_games()] == [game_id]
    async with clients[0].watch(game_id) as watching:
        await chief.admin.void(game_id, "cheating")
        assert [turn async for turn in watching.turns()] == []
        with refused("GAME_VOIDED"):
            await watching.result()
    replay, (act,) = await clients[1].replay(game_id), [a async for a in chief.admin.acts(game_id)]
    first, last = replay.events[0].game_opened, replay.events[-1]
    assert hashlib.sha256(last.game_ended.secret).digest() == first.commitment.secret_hash
    assert (last.actor, replay.seal.event_count) == (ACTOR_OPERATOR, last.sequence)
    voided = last.game_ended.voided
    assert (voided.act_id, voided.operator_id, act.outcome) == (act.id, chief.player.id, DONE)
    assert (await clients[0].stats()).games == 0
    assert [game async for game in chief.admin.live_games()] == []
    await reaches(clients[0], room_id, ROOM_STATE_FINISHED)
    with refused("GAME_OVER"):
        await chief.admin.void(game_id, "again")
    assert (await anext(chief.admin.acts(game_id))).outcome == pb.ACT_OUTCOME_REFUSED


@pytest.mark.parametrize("moves", [0, 1, 6])
async def test_a_game_voided_in_mid_hand_takes_no_more_moves_and_replays(node, moves, capsys):
    game = await WireGame.dealt(node, rules={"starting_cards": 3})
    await game.play(moves)
    seat, update = await game.on_turn()
    await (await node.key_holder()).admin.void(game.id, "stuck")
    with refused("GAME_OVER"):
        await seat.submit(game.id, move_command(update))
    record = record_of(await game.clients[0].replay(game.id))
    assert (record["winner"], record["places"], record["standings"]) == (None, None, None)
    assert sum(len(trick["plays"]) for trick in record["hands"][0]["tricks"]) == moves
    print_game(record)
    assert "Voided by an operator" in capsys.readouterr().out


async def test_a_void_while_the_table_is_down_is_on_record_and_done_later(deployment):
    table = await deployment.start("table", listen=(address := unused_address()))
    lobby = await deployment.start("lobby", table_address=address)
    _, game_id = await start_in_a_room(await lobby.clients(2))
    await table.stop()
    chief = await lobby.client(session=(await lobby.key_holder()).session, patience_s=0)
    with refused("TEMPORARILY_UNAVAILABLE"):
        await chief.admin.void(game_id, "stuck")
    assert [act.outcome async for act in chief.admin.acts()] == [pb.ACT_OUTCOME_PENDING]
    await deployment.start("table", listen=address)

    async def is_done():
        return [act.outcome async for act in chief.admin.acts()] == [DONE]

    await eventually(is_done)
    assert [game async for game in chief.admin.live_games()] == []


async def test_an_auditor_sees_a_live_private_game_only_as_a_spectator_would(node):
    game = await WireGame.dealt(node, visibility=VISIBILITY_PRIVATE)
    auditor = await node.with_role("auditor")
    events = (await Wire.of(node, auditor).watch(game.id, after=0).read()).update.events
    assert not events[0].game_opened.secret
    assert [h.cards for e in events for h in e.hand_dealt.holdings] == [[], [], []]
    replay = await auditor.replay(game.id)
    assert (list(replay.events), [h.cards for h in replay.holdings]) == (list(events), [[], [], []])
    for attempt in (auditor.replay(game.id, seat=0), auditor.proof(game.id)):
        with refused("GAME_NOT_FINISHED"):
            await attempt


async def test_a_token_that_has_yet_to_be_revoked_gives_a_fallen_operator_no_power(
    node, deployment
):
    fallen, target = await node.with_role("operator"), await node.client()
    admin = await deployment.admin()
    for change, reason in (
        ("role = 'auditor'", "ROLE_REQUIRED"),
        ("ban_reason = 'x'", "PLAYER_BANNED"),
    ):
        await admin.execute(f"update lobby.players set {change} where id = $1", fallen.player.id)
        with refused(reason):
            await fallen.admin.ban(target.player.id, "revenge")


async def test_an_operator_closes_a_rude_room_and_erases_a_banned_player(node, deployment):
    chief, rude = await node.key_holder(), await node.client("Pest")
    room = await rude.create_room(2, name="Rudeword")
    await rude.say(room.id, "Rudeword again")
    await chief.admin.close_room(room.id, "its name")
    assert [listed async for listed in chief.rooms()] == []
    assert "Rudeword" not in await deployment.everything_stored()
    await chief.admin.ban(rude.player.id, "rudeness")
    await chief.admin.delete(rude.player.id, "asked to be erased")
    assert "Pest" not in await deployment.everything_stored()
