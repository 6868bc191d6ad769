"""`whist up`, and the commands and examples that users point at it."""

import json
import shutil
import signal
import sys
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import psutil
import pytest

from tests.support.fetching import Fetcher
from tests.support.processes import WHIST, run, server_process, whist
from tests.support.web_proxy import WebProxy
from tests.support.wire import new_id, play_out, start_in_a_room
from whist_client import Client

ROOT = Path(__file__).parents[2]


def up(folder, port=0):
    return server_process(
        folder / "log", "up", "--data", folder / "my data", "--port", port, WHIST_BOT_PAUSE_MS=0
    )


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
async def office():
    """A shell that is set up for other programs, with a proxy that lets nothing through."""
    async with WebProxy() as proxy:
        yield proxy.variables | {
            "PGSSLMODE": "verify-full",
            "PGSSLNEGOTIATION": "direct",
            "PGTARGETSESSIONATTRS": "standby",
            "PGOPTIONS": "-c default_transaction_read_only=on",
            "GRPC_TRACE": "all",
            "PROMETHEUS_MULTIPROC_DIR": "/no/such/folder",
            "WEB_CONCURRENCY": "auto",
            "GOMEMLIMIT": "plenty",
            "LC_ALL": "de_DE.ISO-8859-1",
        }
    assert proxy.asked_for == []


@pytest.fixture(scope="module")
async def server(tmp_path_factory, office):
    folder = tmp_path_factory.mktemp("up")
    async with server_process(
        *(folder / "log", "up", "--data", folder / "my data", "--port", 0),
        whist=("sh", "-c", 'umask 027; exec "$@"', "sh", *WHIST),
        **office | {"WHIST_BOT_PAUSE_MS": 0},
    ) as process:
        process.folder = folder
        yield process


async def test_the_gateway_reaches_the_services_from_an_office(server):
    reply = await Fetcher(server.url).post("AccountService/SignInAsGuest", {"name": "Clerk"})
    assert reply.json["session"]["player"]["name"] == "Clerk"


def test_the_data_folder_is_its_owners_alone(server):
    modes = {path: path.stat().st_mode for path in (server.folder / "my data").glob("*")}
    assert {mode & 0o077 for mode in modes.values()} == {0}, modes


async def test_demo_and_replay_show_the_same_game(server, office, tmp_path):
    options = ("--players", 3, "--games", 2, "--rule", "trumps=turned", "--json")
    demo = await whist("demo", "--server", server.address, *options, **office)
    first, second = map(json.loads, demo.out.splitlines())
    assert (first["seats"], second["rules"]["trumps"]) == (3, "turned")
    variables = {"WHIST_SERVER": server.address, "XDG_CONFIG_HOME": tmp_path}
    assert json.loads((await whist("replay", first["game_id"], "--json", **variables)).out) == first
    (remembered,) = tmp_path.glob("whist/sessions/*")
    guest = json.loads(remembered.read_text())["player"]
    assert "Hand 1: " in (await whist("replay", first["game_id"], **variables)).out
    assert json.loads(remembered.read_text())["player"] == guest
    (await whist("replay", new_id(), **variables)).check_failed_plainly("no game has that id")


async def test_a_name_is_printed_as_text(server, tmp_path):
    async with Client(server.address) as first, Client(server.address) as second:
        await first.sign_in_as_guest("[bold]x[/bold] :smile:")
        await second.sign_in_as_guest("[/]")
        _, game_id = await start_in_a_room([first, second])
        await play_out([first, second], game_id)
    shown = await whist("replay", game_id, "--server", server.address, XDG_CONFIG_HOME=tmp_path)
    assert shown.out.count("[bold]x[/bold] :smile:") >= 2


async def test_the_readmes_bot_plays_a_game(server, office):
    bot = ROOT / "examples" / "bot.py"
    assert bot.read_text() in (ROOT / "README.md").read_text()
    outcome = await run(sys.executable, bot, WHIST_SERVER=server.address, **office)
    assert outcome.out.endswith(("I came in place 1\n", "I came in place 2\n")), outcome.err


async def test_a_second_up_or_a_busy_port_gets_a_plain_message(server, tmp_path):
    second = await whist("up", "--data", server.folder / "my data", "--port", 0)
    second.check_failed_plainly("another `whist up` is already using")
    busy = await whist("up", "--data", tmp_path, "--port", server.address.split(":")[1])
    busy.check_failed_plainly("another program is using that port")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_it_stops_cleanly(tmp_path, stop):
    async with up(tmp_path) as process:
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        assert await process.wait() == 0
    assert len(children) >= 2
    assert all(map(is_gone, children))
    levels = {json.loads(line)["level"] for line in (tmp_path / "log").read_text().splitlines()}
    assert levels == {"info"}


@pytest.mark.parametrize("servers_too", [False, True])
async def test_after_kill_9_it_starts_again_and_a_game_carries_on(tmp_path, servers_too):
    async with AsyncExitStack() as stack:
        process = await stack.enter_async_context(up(tmp_path))
        clients = [await stack.enter_async_context(Client(process.address)) for _ in range(2)]
        for client in clients:
            await client.sign_in_as_guest("Survivor")
        _, game_id = await start_in_a_room(clients)
        children = psutil.Process(process.pid).children(recursive=True)

        async def kill_and_start_again(turn):
            if turn.number == 6:
                for victim in (process, *(children if servers_too else ())):
                    with suppress(psutil.NoSuchProcess):
                        victim.kill()
                await process.wait()
                await stack.enter_async_context(up(tmp_path, process.address.split(":")[1]))

        played = await play_out(clients, game_id, kill_and_start_again)
        assert (await clients[0].replay(game_id)).game.result == await played[0].result()
        assert all(map(is_gone, children))


async def test_a_plain_copy_of_the_data_folder_is_a_backup(tmp_path):
    async with up(tmp_path) as process, Client(process.address) as client:
        player = await client.sign_in_as_guest("Remembered")
        await client.start_game((await client.create_room(2)).id, ["easy"])
    shutil.copytree(tmp_path / "my data", copied := tmp_path / "copy" / "my data")
    assert "now void: 1." in (await whist("admin", "restored", "--data", copied)).out
    async with up(tmp_path / "copy") as copy, Client(copy.address, session=client.session) as again:
        assert await again.players([player.id]) == [player]
