"""A Postgres of the test's own, whose files the operating system will not let grow."""

import os
import resource
from contextlib import AsyncExitStack, closing

import asyncpg
import pytest

from tests.support.wire import new_id
from whist.v1.events_pb2 import Event
from whist_eventlog import SCHEMA
from whist_eventlog.postgres import PostgresStore
from whist_eventlog.store import Addition, StoredEvent
from whist_fairness.proofs import CHAIN_START
from whist_protocol.errors import WhistError
from whist_service.postgres.database import Database
from whist_service.postgres.schemas import migrate
from whist_stack.local import local_servers

MEGABYTE = 2**20
LARGEST_FILE_MB = 17
"""Just over a segment of the write-ahead log, so that it is a table that meets the limit."""


@pytest.fixture
async def database(tmp_path):
    async with AsyncExitStack() as stack:
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE_MB * MEGABYTE, usual[1]))
        try:
            servers = await stack.enter_async_context(local_servers(tmp_path))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        await migrate(servers.settings(), [SCHEMA])
        yield stack.enter_context(closing(await Database.connect(servers.settings(), "table")))


async def test_a_file_that_cannot_grow_is_an_outage_and_other_internal_errors_are_not(database):
    store, stored = PostgresStore(database, database), 0

    async def fill_the_log():
        nonlocal stored
        for _ in range(LARGEST_FILE_MB + 1):
            huge = StoredEvent(Event(sequence=1), os.urandom(MEGABYTE), bytes(32), seal=None)
            stored += len(await store.append([Addition(new_id(), CHAIN_START, [huge], 0)]))

    with pytest.raises(WhistError, match="TEMPORARILY_UNAVAILABLE") as caught:
        await fill_the_log()
    assert isinstance(caught.value.__cause__, asyncpg.InternalServerError)
    assert await store.head() == stored > 0
    with pytest.raises(asyncpg.InternalServerError, match="object class"):
        await database.fetch("select pg_describe_object(1, 1, 0)")
