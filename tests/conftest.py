import gc
import os

import pytest
import structlog

from tests.support.deployment import fresh_deployment
from tests.support.servers import engine_answers, running_servers
from tests.support.type_cache import remember_types
from whist_service.process.loop import Loop


def pytest_report_header():
    return f"servers: {'testcontainers' if engine_answers() else 'local programs'}"


def pytest_configure():
    # As the command does. gRPC's own work in a forked child can kill it before it becomes Postgres.
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    remember_types()
    _log_tracebacks_plainly()


def pytest_asyncio_loop_factories():
    return {"as the command does": Loop}


def _log_tracebacks_plainly():
    """The default draws each traceback with its variables, and stalls services for seconds."""
    *earlier, _ = structlog.get_config()["processors"]
    plain = [structlog.processors.format_exc_info, structlog.processors.KeyValueRenderer()]
    structlog.configure(processors=[*earlier, *plain])


def pytest_collection_finish():
    gc.freeze()  # Or every full collection goes through all the tests and what they import.
    gc.set_threshold(20_000)  # As a server does.


@pytest.fixture(scope="session")
async def servers():
    async with running_servers() as servers:
        yield servers


@pytest.fixture
async def deployment(servers):
    """An empty database and NATS subjects of its own, with no service started yet."""
    async with fresh_deployment(servers) as deployment:
        yield deployment


@pytest.fixture
async def node(deployment):
    """All three services on one port."""
    return await deployment.start("lobby", "table", "ledger")
