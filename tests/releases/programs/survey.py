"""Written against release 90cfda0, and never to be adapted to a later one.

`survey.py FOLDER` prints all that the players of `club_night.py` can read, as JSON.
"""

import asyncio
import json
import sys
from contextlib import aclosing
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from whist.v1.accounts_pb2 import Session
from whist.v1.lobby_pb2 import ROOM_STATE_PLAYING
from whist_client import Client

FOLDER = Path(sys.argv[1])
IDS = json.loads((FOLDER / "ids.json").read_text())


def client_of(name):
    return Client(session=Session.FromString((FOLDER / f"{name}.session").read_bytes()))


async def listed(items):
    return [item async for item in items]


async def own_records(name):
    async with client_of(name) as player:
        # The lobby hears of a game's end a moment after its players do.
        live = {update.view.opened.game_id async for update in player.live_games()}
        while live != {r.game_id async for r in player.my_rooms() if r.state == ROOM_STATE_PLAYING}:
            await asyncio.sleep(0.1)
        return {
            "account, sessions, rooms and chat": await player.export_account(),
            "live games": [update.view async for update in player.live_games()],
            "finished games": await listed(player.finished_games()),
            "profile": await player.profile(),
            "ratings": await listed(player.rating_history()),
            "rivalries": await listed(player.rivalries()),
        }


async def main():
    seen = {name: await own_records(name) for name in ("ada", "ben", "zoe")}
    async with client_of("ada") as operator, aclosing(operator.chat(IDS["open room"])) as chat:
        over = [game.game_id async for game in operator.find_games()]
        seen |= {
            "chat": [await anext(chat), await anext(chat)],
            "replays": [await operator.replay(game_id) for game_id in over],
            "proofs": [await operator.proof(game_id) for game_id in over],
            "keys": (await operator.keys()).to_text(),
            "leaderboard": await listed(operator.leaderboard()),
            "acts": await listed(operator.admin.acts()),
            "banned": await operator.admin.inspect(IDS["banned"]),
        }
    print(json.dumps(seen, default=MessageToDict))


asyncio.run(asyncio.wait_for(main(), 60))
