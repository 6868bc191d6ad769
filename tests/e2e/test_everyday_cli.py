"""Sessions that end, names that cannot be had, spreadsheets and folders."""

import json
import shutil

import pytest

from tests.support.processes import WHIST, run
from tests.support.wire import play_games, play_out, start_in_a_room
from whist_cli.identity import Identity
from whist_client import HouseRules
from whist_protocol.errors import Reason, WhistError

QUICK = HouseRules(starting_cards=1)


async def signed_in(node, name):
    async with Identity(node.address).remembering() as client:
        await client.sign_in_as_guest(name)
    return await node.client(session=client.session)


@pytest.mark.parametrize("how", ["lapsed", "revoked", "damaged"])
async def test_a_session_that_has_ended_is_never_replaced_in_silence(
    node, deployment, command, tmp_path, how
):
    ada = await signed_in(node, "Ada")
    if how == "lapsed":
        deployment.clock.advance(100 * 86_400)
    elif how == "revoked":
        await ada.sign_out()
    else:
        next(tmp_path.rglob("*.json")).write_bytes(b"\xeb")
    for line in ("games", "stats", "export --all -o ~/all", "account show", "admin log", "audit"):
        (await command(line, code=1)).check_failed_plainly("you were signed out")
    await command("account sign-out")
    assert (await command("games")).err == ""


async def test_a_guest_who_only_looked_things_up_is_told_and_goes_on(deployment, command):
    await command("games")
    deployment.clock.advance(100 * 86_400)
    assert "you were signed out as Guest" in (await command("games")).err
    assert (await command("games")).err == ""


async def test_names_are_said_to_be_unavailable_while_the_lobby_is_down(node, command, monkeypatch):
    async def down(*_):
        raise WhistError.of(Reason.TEMPORARILY_UNAVAILABLE, "down")

    ada, ben = await signed_in(node, "Ada"), await node.client("Ben")
    (game_id,) = await play_games([ada, ben], 1, QUICK)
    monkeypatch.setattr("whist_lobby.api.accounts.find_players", down)
    for line in ("leaderboard", "stats", "stats --rivals"):
        assert "(name unavailable)" in (await command(line)).out
    for line in ("games", f"replay {game_id}", "leaderboard --csv", "stats --json"):
        assert "names are unavailable" in (outcome := await command(line)).err
    assert json.loads(outcome.out)["name"] is None
    (await command("stats Ben", code=1)).check_failed_plainly("names are unavailable")
    Identity(node.address).forget()
    monkeypatch.setattr("whist_client.Client.players", down)  # Even for a caller with no token.
    (await command("games", code=1)).check_failed_plainly("signing in is unavailable")
    await command("key -o ~/keys")


async def test_excel_gets_the_same_csv_with_a_mark_that_scripts_do_not(node, command):
    await play_games([await signed_in(node, "Zoë"), await node.client("李雷")], 1, QUICK)
    for line in ("leaderboard", "stats", "stats --rivals", "stats --history"):
        plain = (await command(f"{line} --csv")).out
        assert plain.startswith('"')
        assert (await command(f"{line} --excel")).out == f"\ufeff{plain}"
    assert '"Zoë"' in (await command("leaderboard --csv --excel")).out


async def test_a_folder_does_wherever_a_file_does(node, deployment, command, tmp_path):
    clients = [await signed_in(node, "Ada"), await node.client()]
    for name in ("receipts", "checkpoints", "mine", "empty"):
        (tmp_path / name).mkdir()
    audit = f"audit --data {deployment.servers.secrets.parent} --key ~/keys"
    await command("key -o ~/keys/")
    assert (tmp_path / "keys/keys.pem").is_file()
    (tmp_path / "receipts/._0.JSON").write_bytes(b"\0\5\26\7")
    await command(f"{audit} -o ~/checkpoints/z.json")
    _, game_id = await start_in_a_room(clients, QUICK)
    for seat, game in enumerate(await play_out(clients, game_id)):
        (tmp_path / "receipts" / f"{seat}.JSON").write_text(game.receipt().to_text())
    await command("export --all -o ~/games")
    await command("account export -o ~/mine")
    assert (tmp_path / "mine/account.json").is_file()
    said = await command(f"verify ~/games/{game_id}.json --key ~/keys --receipt ~/receipts")
    assert all(f"seat {seat}" in said.out for seat in (0, 1))
    said = await command(f"{audit} --receipt ~/receipts -o ~/checkpoints")
    assert "agree with the log: 2" in said.out
    assert "All 1 seals" in (await command(f"{audit} --checkpoint ~/checkpoints -o ~/last")).out

    shutil.copy(tmp_path / f"games/{game_id}.json", tmp_path / "games/copy.json")
    (tmp_path / "games/0.json").write_text("{")
    said = await command("replay ~/games --key ~/keys --json", code=1)
    assert [json.loads(line)["game_id"] for line in said.out.splitlines()] == [game_id] * 2
    assert "0.json: the file is cut off" in said.err
    (await command("replay ~/empty", code=1)).check_failed_plainly("no .json file in")


async def test_a_game_that_cannot_be_read_stops_no_export(node, deployment, command, tmp_path):
    damaged, whole = await play_games(await node.clients(2), 2, QUICK)
    await command("games")
    await deployment.as_dishonest_dba(
        "update eventlog.events set body = '\\xff' where game_id = $1 and sequence = 1", damaged
    )
    said = await command("export --all -o ~/games", code=1)
    assert f"game {damaged}: the game's stored record is damaged" in said.err
    assert [file.stem for file in (tmp_path / "games").iterdir()] == [whole]
    (await command(f"replay {damaged}", code=1)).check_failed_plainly("is damaged")


async def test_acknowledged_damage_passes_an_earlier_checkpoint(node, deployment, command):
    _, victim, _ = await play_games(await node.clients(2), 3, QUICK)
    audit = f"audit --data {deployment.servers.secrets.parent} -o ~/first"
    await command(audit)
    await deployment.as_dishonest_dba(
        "update eventlog.events set seal = null where game_id = $1", victim
    )
    audit = f"{audit} --checkpoint ~/first"
    code = (await command(audit, code=1)).out.partition("--acknowledge ")[2].split()[0]
    said = (await command(f"{audit} --acknowledge {code}")).out
    assert f"Acknowledged: 1.\n  game {victim}: it has no seal" in said
    assert "other seals are still there" in said


@pytest.mark.parametrize(
    ("script", "saying"),
    [
        (r"""printf 'caf\351 au lait\n' | "$@" account register Ada""", "password is not UTF-8"),
        (r"""printf '\351\n' | PYTHONIOENCODING=utf-8 "$@" account delete""", "not UTF-8"),
        (r""""$@" games --player Ada --player Ben""", "--player takes one value"),
    ],
    ids=range(3),
)
async def test_what_cannot_be_taken_gets_one_plain_line(script, saying):
    (await run("sh", "-c", script, "sh", *WHIST)).check_failed_plainly(saying)


async def test_a_name_is_printed_where_the_terminal_has_only_ascii(node, tmp_path):
    await play_games([await node.client("Zoë"), await node.client()], 1, QUICK)
    ascii_only = (
        "LC_ALL=C",
        "PYTHONCOERCECLOCALE=0",
        "PYTHONUTF8=0",
        f"XDG_CONFIG_HOME={tmp_path}",
    )
    said = await run("env", *ascii_only, *WHIST, "leaderboard", "--server", node.address)
    assert r"Zo\xeb" in said.out
