"""`whist account` and `whist admin`, as a new server's first operator uses them."""

import json

from tests.support.processes import whist
from tests.support.wire import refused, start_in_a_room


async def test_from_no_operator_to_moderating(node, deployment, tmp_path):
    async def command(line, *more, typed=""):
        return await whist(
            *line.split(), *more, typed=typed, WHIST_SERVER=node.address, XDG_CONFIG_HOME=tmp_path
        )

    async def output(line, *more, typed=""):
        outcome = await command(line, *more, typed=typed)
        assert outcome.code == 0, outcome.err
        return outcome.out

    pest, _ = clients = [await node.client("[bold]Pest"), await node.client()]
    _, game_id = await start_in_a_room(clients)
    assert "player, registered" in await output("account register Ada", typed="a password\n")
    (await command("admin games")).check_failed_plainly("needs the role of auditor")
    (await command("admin games --data", tmp_path)).check_failed_plainly("key is not in")
    data = deployment.servers.secrets.parent
    assert "operator" in await output("admin grant ada operator --reason first --data", data)

    assert "[bold]Pest, Guest" in await output("admin games")
    await output("admin void --reason cheating", game_id)
    assert "banned" in await output("admin ban [BOLD]pest --reason cheating")
    with refused("PLAYER_BANNED"):
        await pest.account()
    acts = [json.loads(line) for line in (await output("admin log --json")).splitlines()]
    assert [act["action"] for act in acts] == ["BanPlayer", "VoidGame", "GrantRole"]

    code = (await output("admin reset-password Ada --reason forgot")).strip()
    await output("account sign-out")
    (await command("account show")).check_failed_plainly("not signed in")
    await output("account reset", code, typed="another password\n")
    export = json.loads(await output("account export"))
    assert (export["account"]["player"]["name"], export["games"]) == ("Ada", [])
    await output("account delete --yes", typed="another password\n")
    outcome = await command("account sign-in Ada", typed="another password\n")
    outcome.check_failed_plainly("the name or the password is wrong")
