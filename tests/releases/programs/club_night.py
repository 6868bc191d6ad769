"""Written against release 90cfda0, and never to be adapted to a later one.

`club_night.py FOLDER PASSWORD` plays an evening at which the operator is Ada. It leaves each
player's session, the receipts, and the ids of its games and rooms in the folder.
"""

import asyncio
import json
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from whist_audit import read_proof, read_receipt, verify, write_proof
from whist_client import Client, HouseRules, WhistError

FOLDER, PASSWORD = Path(sys.argv[1]), sys.argv[2]
DAY_S = 86_400
EVERY_RULE = HouseRules(3, dogs_life="each", break_trumps=True, trumps="turned")


async def start(players, rules=None, bots=()):
    host, *others = players
    room = await host.create_room(len(players) + len(bots), rules, "Whist night", DAY_S)
    for player in others:
        await player.join_room(room.id)
    return await host.start_game(room.id, bots)


async def play(player, game_id):
    async with player.sit(game_id) as game:
        async for turn in game.turns():
            await turn.play(turn.legal_moves[-1])
        keep(await game.confirm())


async def play_one_trick(player, game_id):
    async with player.sit(game_id) as game:
        turn = await anext(game.turns())
        await turn.play(turn.legal_moves[0])
        return game.receipt()


async def resign(player, game_id):
    async with player.sit(game_id) as game:
        await game.resign()


def keep(receipt, folder="receipts"):
    (file := FOLDER / folder / f"{receipt.game_id}-{receipt.seat}.json").parent.mkdir(exist_ok=True)
    file.write_text(receipt.to_text())
    assert read_receipt(file) == receipt


async def hold_games(ada, ben, zoe):
    ids = {}
    for name, players, rules, bots in [
        ("finished", [ada, ben, zoe], EVERY_RULE, []),
        ("with bots", [zoe], HouseRules(2), ["easy", "normal"]),
        ("annulled", [ben, zoe], HouseRules(2), []),
    ]:
        ids[name] = await start(players, rules, bots)
        await asyncio.gather(*(play(player, ids[name]) for player in players))
    ids["resigned"] = await start([ada, ben], HouseRules(2))
    await resign(ben, ids["resigned"])
    await play(ada, ids["resigned"])
    for name in ("voided", "live"):
        ids[name] = await start([ben, zoe])
        for receipt in await asyncio.gather(*(play_one_trick(p, ids[name]) for p in (ben, zoe))):
            keep(receipt, "live receipts" if name == "live" else "receipts")
    await ada.admin.void(ids["voided"], "the hall closed")
    await ada.admin.annul(ids["annulled"], "cards were shown")
    await ada.auditor.wait_for_rebuild()
    return ids


async def main():
    async with AsyncExitStack() as stack:
        ada, ben, zoe, troll = [await stack.enter_async_context(Client()) for _ in range(4)]
        await ada.sign_in("Ada", PASSWORD)
        await ben.sign_up("Ben", PASSWORD)
        await zoe.sign_in_as_guest("Zoë 李")
        await troll.sign_up("Troll", PASSWORD)
        await ada.admin.mute(troll.player.id, DAY_S, "shouting")
        await ada.admin.ban(troll.player.id, "more shouting")
        with suppress(WhistError):
            await troll.account()
            raise AssertionError("a banned player was answered")
        ids = await hold_games(ada, ben, zoe)

        room = await ben.create_room(3, name="Next week", turn_timeout_s=DAY_S, private=True)
        await zoe.join_by_code(room.code)
        await ben.add_bot(room.id, "easy")
        await zoe.say(room.id, "Same time? ♥")
        await ben.say(room.id, "Same time.")
        await ada.create_room(4, name="All welcome", turn_timeout_s=DAY_S)
        ids |= {"open room": room.id, "banned": troll.player.id}

        proof_file = FOLDER / "proof.json"
        proof_file.write_text(write_proof(await zoe.proof(ids["annulled"])))
        assert verify(read_proof(proof_file), await zoe.keys()).annulled
        (FOLDER / "ids.json").write_text(json.dumps(ids))
        for name, player in {"ada": ada, "ben": ben, "zoe": zoe}.items():
            (FOLDER / f"{name}.session").write_bytes(player.session.SerializeToString())


asyncio.run(main())
