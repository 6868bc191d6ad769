import asyncpg
import pytest

from tests.support.wire import refused
from whist_service.database import Database


async def test_a_file_that_cannot_grow_is_an_outage_and_other_internal_errors_are_not(deployment):
    database = await Database.connect(deployment.settings(), "table")
    deployment.stack.callback(database.close)
    fail = "do $$ begin raise using errcode = 'XX000', hint = '{}'; end $$"
    with refused("TEMPORARILY_UNAVAILABLE"):
        await database.fetch(fail.format("Check free disk space."))
    with pytest.raises(asyncpg.InternalServerError):
        await database.fetch(fail.format("Something else."))
