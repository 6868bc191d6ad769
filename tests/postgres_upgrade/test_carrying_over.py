"""Run by `make test-postgres-upgrade`: it needs two major versions of Postgres."""

import os
import shutil

import pytest

from tests.support.processes import server_process, whist
from tests.support.wire import play_games, play_out, start_in_a_room
from whist_client import Client
from whist_stack.local import local_servers
from whist_stack.programs import installed_postgres

INSTALLED = installed_postgres()
OLD, NEW = min(INSTALLED), max(INSTALLED)


def up(data, **variables):
    return server_process(data.parent / "log", "up", "--data", data, "--port", 0, **variables)


def major_of(database):
    return int((database / "PG_VERSION").read_text())


@pytest.fixture(scope="module")
async def club(tmp_path_factory):
    assert OLD < NEW, "install another major version of Postgres, or put its programs on PATH"
    data = tmp_path_factory.mktemp("club") / "data"
    path = f"{INSTALLED[OLD]}{os.pathsep}{os.environ['PATH']}"
    async with up(data, PATH=path) as at, Client(at.address) as one, Client(at.address) as other:
        for player in (players := [one, other]):
            await player.sign_in_as_guest("Zoë")
        await play_games(players, 1)
        _, live_id = await start_in_a_room(players)
    assert major_of(data / "postgres" / "data") == OLD
    return data, [one.session, other.session], live_id


@pytest.fixture
def data(club, tmp_path):
    return shutil.copytree(club[0], tmp_path / "my data")


async def check_play_goes_on(data, club):
    _, (first, second), live_id = club
    async with (
        up(data) as at,
        Client(at.address, session=first) as one,
        Client(at.address, session=second) as other,
    ):
        await play_out([one, other], live_id)
        assert (await one.stats()).games == 2
        audit = await whist("audit", "--data", data, "--server", at.address, "-o", data / "audit")
        assert audit.code == 0, audit


async def test_a_folder_is_carried_over_with_its_game_in_play(data, club):
    assert "data-" in (await whist("migrate", "--data", data, PGSSLMODE="require")).out
    home = data / "postgres"
    majors = {path.name: major_of(path) for path in home.iterdir()}
    assert majors == {"data": NEW, f"data-{OLD}": OLD}
    again = await whist("migrate", "--data", data)
    assert (again.code, "data-" in again.out) == (0, False)
    await check_play_goes_on(data, club)


async def test_a_failure_leaves_the_old_database_in_use(data, club):
    async with local_servers(data) as servers:
        admin = await servers.connect_as_admin()
        # Its owner will not be in the new database.
        await admin.execute("create role visitor; create schema notes authorization visitor")
        await admin.close()
    failed = await whist("migrate", "--data", data, WHIST_LOG_LEVEL="warning")
    failed.check_failed_plainly("pg_restore failed, and the database is as it was")
    assert {path.name: major_of(path) for path in (data / "postgres").iterdir()} == {"data": OLD}
    await check_play_goes_on(data, club)


async def test_a_crash_between_the_last_two_steps_loses_nothing(data, club):
    assert (await whist("migrate", "--data", data)).code == 0
    (data / "postgres" / "data").rename(data / "postgres" / "upgraded")
    await check_play_goes_on(data, club)


async def test_a_folder_that_is_in_use_is_refused(data):
    async with up(data):
        (await whist("migrate", "--data", data)).check_failed_plainly("already using")
