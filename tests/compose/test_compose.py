"""Run by `make test-compose`, and not by `make test`: it needs a container engine."""

import asyncio
import json
import os
import shutil
from functools import partial

import grpc
import pytest

from tests.compose.playing import audit, play_through, two_guests
from tests.compose.project import ROOT
from tests.support.certificates import self_signed
from tests.support.deployment import eventually
from tests.support.fetching import Fetcher
from tests.support.processes import whist
from tests.support.wire import play_out, refused, start_in_a_room
from whist.v1.accounts_pb2 import SignInRequest
from whist.v1.accounts_pb2_grpc import AccountServiceStub
from whist_client import Client, WhistError
from whist_protocol.channels import open_channel

pytestmark = pytest.mark.timeout(900)


async def serves_browsers(project):
    """On a busy machine, the gateway's first call can fail to connect in time."""
    browser = Fetcher(f"http://{project.edges()[0]}/")
    return (await browser.post("LedgerService/ListKeys", {})).status == 200


async def fails_its_health_check(container):
    await asyncio.to_thread(container.reload)
    return container.attrs["State"]["Health"]["Log"][-1]["ExitCode"] != 0


async def test_games_outlive_a_table_container_and_an_upgrade(project):
    await project.up()
    async with two_guests(project.edges()[0]) as players:
        victim, _ = project.containers("table")
        await play_through(players, lambda: asyncio.to_thread(victim.kill))
        await project.up()

        old = {
            each.id
            for name in ("lobby", "table", "ledger", "web")
            for each in project.containers(name)
        }
        project.set(WHIST_LOG_LEVEL="loud")
        assert "WHIST_LOG_LEVEL" in (await project.attempt("upgrade")).err
        project.set(WHIST_LOG_LEVEL="info", WHIST_TOKEN_PUBLIC_KEY="not-a-key")
        assert "the old ones serve on" in (await project.attempt("upgrade")).err
        assert old <= {container.id for container in project.containers()}
        project.set(WHIST_TOKEN_PUBLIC_KEY="")
        await play_through(players, lambda: project.run("upgrade"))
        browser = Fetcher(f"http://{project.edges()[0]}/").signed_in_as(players[0])
        async with browser.stream("LobbyService/WatchRooms", {}) as next_message:
            assert (await next_message())["rooms"] == []
        assert not old & {container.id for container in project.containers()}
        assert len(project.containers("table")) == 2

        await project.compose("run --rm -T secrets --rotate-seal-key --rotate-token-key")
        await play_through(players, lambda: project.compose("restart lobby table ledger"))
        assert len((await players[0].keys()).by_id) == 2
    assert (await audit(project))["finished"] == 36


async def test_the_edge_is_the_only_way_in_and_cannot_be_fooled(project):
    project.set(WHIST_MAX_SIGN_INS_PER_ADDRESS_PER_MIN=2)
    await project.up()
    published = {
        (container.labels["com.docker.compose.service"], binding["HostIp"])
        for container in project.containers()
        for bindings in container.ports.values()
        for binding in bindings or ()
    }
    assert published == {("edge", "127.0.0.1")}
    assert (await project.compose("exec -T table id -u")).strip() == "10001"
    assert (await project.compose("exec -T ledger ls /secrets")).split() == [
        "whist_ledger_database_password",
        "whist_nats_password",
        "whist_nats_user",
        "whist_token_public_key",
    ]

    async with open_channel(project.edges()[0]) as channel:
        for path in (
            "/whist.v1.TableControlService/OpenGame",
            "/whist.v1.LedgerControlService/StartRebuild",
            "/whist.v1.TableService/../whist.v1.TableControlService/OpenGame",
        ):
            with pytest.raises(grpc.aio.AioRpcError) as caught:
                await channel.unary_unary(path)(b"")
            assert caught.value.code() is grpc.StatusCode.UNIMPLEMENTED
        for number, reason in enumerate(["WRONG_CREDENTIALS"] * 2 + ["RATE_LIMITED"]):
            with refused(reason):
                await AccountServiceStub(channel).SignIn(
                    SignInRequest(name="Nobody", password="not a password"),
                    metadata=[("x-forwarded-for", f"192.0.2.{number}")],
                )
    sign_in = "echo not-a-password | whist account sign-in Nobody --server edge:7400"
    from_elsewhere = await project.attempt("compose", "exec", "-T", "ledger", "sh", "-c", sign_in)
    assert "WRONG_CREDENTIALS" in from_elsewhere.err
    await eventually(partial(serves_browsers, project))
    # Through the gateway it is still this machine, whose tries are used up.
    browser, guess = Fetcher(f"http://{project.edges()[0]}/"), {"name": "A", "password": "not this"}
    refusal = await browser.post("AccountService/SignIn", guess, {"x-forwarded-for": "192.0.2.9"})
    assert refusal.reason == "RATE_LIMITED"
    assert (await browser.post("TableControlService/OpenGame", {})).status == 404
    assert "PASSWORD=\n" in await project.compose("exec -T web env")


async def test_health_checks_fail_without_postgres_and_play_resumes_with_it(project):
    await project.up()
    async with two_guests(project.edges()[0]) as players:
        await project.compose("stop postgres")
        for service in ("lobby", "table", "ledger", "edge"):
            await eventually(partial(fails_its_health_check, project.containers(service)[0]))
        await project.compose("start postgres")
        await play_out(players, (await start_in_a_room(players))[1])


async def test_a_proxy_changes_nothing_and_changed_files_apply(project):
    # Docker gives its own proxy to every container. Nothing listens at this one.
    proxy = {"environment": dict.fromkeys(("http_proxy", "https_proxy"), "http://127.0.0.1:3128")}
    services = dict.fromkeys(("nats", "lobby", "table", "ledger", "web", "edge"), proxy)
    (project.folder / "office.yml").write_text(json.dumps({"services": services}))
    project.set(COMPOSE_FILE="docker-compose.yml:office.yml")
    await project.up()
    await project.compose("exec -T lobby whist demo")
    assert (await audit(project))["finished"] == 1
    await eventually(partial(serves_browsers, project))

    edge, nats = (project.folder / "deploy" / name for name in ("haproxy.cfg", "nats.conf"))
    header = "    http-response set-header x-club ours\n"
    edge.write_text(
        edge.read_text().replace(
            "backend web from replicas\n", f"backend web from replicas\n{header}"
        )
    )
    nats.write_text(f"{nats.read_text()}server_name: renamed\n")
    await project.compose("up --detach --no-build")
    await project.compose("restart nats edge")
    await project.up()
    assert "renamed" in await project.compose("logs nats")
    browser = Fetcher(f"http://{project.edges()[0]}/")
    assert (await browser.request("GET", "")).headers["x-club"] == "ours"


async def test_the_gateway_finds_an_edge_that_has_moved(project):
    async def signs_in():
        browser = Fetcher(f"http://{project.edges()[0]}/")
        return (await browser.post("AccountService/SignInAsGuest", {})).status

    await project.up()
    await eventually(partial(serves_browsers, project))
    await project.compose("rm --stop --force edge")
    await project.up()
    # The call that finds the old address gone may fail. The retry of it must not.
    await signs_in()
    assert await signs_in() == 200


@pytest.mark.parametrize(
    ("written", "meant"), [("'pa$$w${or}d #1'", "pa$$w${or}d #1"), ('"it\'s \\$5"', "it's $5")]
)
async def test_a_password_that_is_quoted_as_the_manual_says_arrives_whole(project, written, meant):
    project.set(
        COMPOSE_FILE="docker-compose.yml:deploy/outside.yml",
        WHIST_DATABASE_URL="postgresql://database:5432/games",
        WHIST_NATS_URL="nats://nats1:4222",
        WHIST_ADMIN_DATABASE_PASSWORD=written,
        WHIST_NATS_PASSWORD=written,
    )
    names = "WHIST_ADMIN_DATABASE_PASSWORD WHIST_NATS_PASSWORD"
    seen = await project.compose(f"run --rm -T --no-deps --entrypoint printenv migrate {names}")
    assert seen.splitlines() == [meant, meant]


async def test_every_service_scales_and_the_edges_speak_tls(project):
    certificate, key = self_signed()
    (trusted := project.folder / "ca.pem").write_text(certificate)
    (project.folder / "tls.pem").write_text(certificate + key)
    (project.folder / "tls.pem").chmod(0o600)
    project.set(WHIST_TLS_CERTIFICATE="tls.pem", WHIST_PUBLISH="127.0.0.1:")
    await project.up("--scale lobby=2 --scale table=3 --scale ledger=2 --scale edge=2")
    first, second = (edge.replace("127.0.0.1", "tls://localhost") for edge in project.edges())
    async with two_guests(first, tls_ca=trusted) as players:
        one_of_each = [project.containers(name)[0] for name in ("lobby", "table", "ledger")]
        await play_through(
            players, lambda: asyncio.gather(*(asyncio.to_thread(c.kill) for c in one_of_each))
        )
    browser = Fetcher(first.replace("tls:", "https:") + "/", trusted)
    assert b"Knockout Whist" in (await browser.request("GET", "")).body
    assert (await whist("demo", "--server", second, WHIST_TLS_CA=trusted)).code == 0
    (await whist("demo", "--server", project.edges()[0])).check_failed_plainly("if it speaks TLS")


async def test_a_backup_taken_in_play_is_restored(project):
    await project.up()
    async with two_guests(project.edges()[0]) as players:
        await play_out(players, (await start_in_a_room(players))[1])
        _, live_id = await start_in_a_room(players)
        await project.run("backup", backup := project.folder / "my backup")
        await play_out(players, live_id)
        session, keys = players[0].session, (await players[0].keys()).by_id.keys()
    assert "already a deployment" in (await project.attempt("restore", backup)).err

    await project.compose("down --volumes")
    shutil.copytree(backup, damaged := project.folder / "damaged")
    os.truncate(damaged / "whist.dump", 20_000)
    assert "not restored" in (await project.attempt("restore", damaged)).err
    assert (await project.attempt("compose", "up", "--detach", "--no-build")).code
    assert not project.containers("table")

    await project.compose("down --volumes")
    assert "now void: 1." in await project.run("restore", backup)
    async with Client(project.edges()[0], session=session) as player:
        assert ((await player.stats()).games, (await player.keys()).by_id.keys()) == (1, keys)
        with pytest.raises(WhistError, match="restored from a backup"):
            async with player.sit(live_id) as game:
                await game.result()
    assert (await whist("demo", "--server", project.edges()[0])).code == 0
    report = await audit(project)
    assert (report["finished"], report["voided"]) == (2, 1)


async def test_it_runs_on_an_outside_postgres_and_a_nats_cluster_that_loses_a_node(project):
    theirs = ROOT / "tests/compose/outside-servers.yml"
    project.set(
        COMPOSE_FILE=f"docker-compose.yml:deploy/outside.yml:{theirs}",
        WHIST_DATABASE_URL="postgresql://database:5432/games",
        WHIST_ADMIN_DATABASE_USER="dba",
        WHIST_ADMIN_DATABASE_PASSWORD="their-password",
        WHIST_NATS_URL="nats://nats1:4222,nats://nats2:4222,nats://nats3:4222",
        WHIST_NATS_USER="theirs",
        WHIST_NATS_PASSWORD="their-nats-password",
        WHIST_NATS_REPLICAS=3,
    )
    await project.up("database nats1 nats2 nats3")
    await project.up()
    assert project.containers("postgres") == project.containers("nats") == []
    assert "for yours, see" in (await project.attempt("backup", project.folder / "backup")).err
    assert "their-password" not in await project.compose("exec -T table env")
    async with two_guests(project.edges()[0]) as players:
        await play_through(players, lambda: asyncio.to_thread(project.containers("nats1")[0].kill))
    assert (await audit(project))["finished"] == 12
