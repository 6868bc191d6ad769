"""The lobby, the table and the ledger as three processes, each with only its own secrets."""

import json
import os
import sys

import psutil

from tests.support.deployment import Node, eventually, unused_address
from tests.support.processes import server_process
from tests.support.wire import play_out, start_in_a_room
from whist.v1.lobby_pb2 import ROOM_STATE_FINISHED
from whist_stack.credentials import share_secrets


async def test_a_game_from_lobby_to_replay_with_the_table_killed_on_the_way(deployment, tmp_path):
    share_secrets(deployment.servers.secrets, tmp_path)
    addresses = {service: unused_address() for service in ("lobby", "table", "ledger")}

    async def start(service):
        process = server_process(
            tmp_path / "log",
            *("serve", service),
            WHIST_SECRETS_DIR=tmp_path / service,
            WHIST_LISTEN=addresses[service],
            WHIST_LOBBY_ADDRESS=addresses["lobby"],
            WHIST_TABLE_ADDRESS=addresses["table"],
            WHIST_DATABASE_URL=deployment.database_url,
            WHIST_NATS_URL=deployment.servers.nats_url,
            WHIST_NATS_USER="whist",
            WHIST_NATS_PASSWORD=deployment.settings().required("nats_password"),
            WHIST_NATS_PREFIX=deployment.name,
        )
        return await deployment.stack.enter_async_context(process)

    processes = {service: await start(service) for service in addresses}
    lobby, table, ledger = (Node(deployment, address) for address in addresses.values())
    players = await lobby.clients(4)
    room_id, game_id = await start_in_a_room(players)
    reader = await ledger.client(session=players[0].session)
    await reader.stats()  # The ledger lists the game while it is still in play.
    turns = []

    async def kill_the_table_once(turn):
        turns.append(turn.number)
        if turn.number == 10:
            processes["table"].kill()
            await processes["table"].wait()
            processes["table"] = await start("table")

    at_table = [await table.client(session=player.session) for player in players]
    played = await play_out(at_table, game_id, kill_the_table_once)
    assert turns == list(range(1, len(turns) + 1))

    replay = await reader.replay(game_id)
    assert (replay.game.result, len(replay.players)) == (await played[0].result(), 4)
    assert (await reader.stats()).games == 1

    async def room_is_finished():
        return (await players[0].room(room_id)).state == ROOM_STATE_FINISHED

    await eventually(room_is_finished)
    if sys.platform == "linux":  # gRPC's threads, which do most of the waking, must have it too.
        threads = psutil.Process(processes["table"].pid).threads()
        assert {os.sched_getscheduler(thread.id) for thread in threads} == {os.SCHED_BATCH}
        usual = os.getpriority(os.PRIO_PROCESS, 0)
        niceness = {name: psutil.Process(it.pid).nice() for name, it in processes.items()}
        assert niceness == {"table": usual, "lobby": usual or 8, "ledger": usual or 8}
    for process in processes.values():
        process.terminate()
        assert await process.wait() == 0
    logged = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert [line for line in logged if line["level"] == "error"] == []

    def lines_that_follow(event):
        (request_id,) = (line["request_id"] for line in logged if line["event"] == event)
        return {line["event"] for line in logged if line.get("request_id") == request_id}

    assert lines_that_follow("room started") == {"room started", "game opened", "game listed"}
    assert lines_that_follow("game ended") == {"game ended", "game counted", "room finished"}
