"""Proxies and name look-ups, on the way to a server."""

import asyncio
from contextlib import suppress

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from tests.support.name_server import NameServer
from tests.support.web_proxy import WebProxy
from whist_client import Client
from whist_protocol.channels import open_channel


@pytest.fixture
async def proxy(node, monkeypatch):
    async with WebProxy(node.address) as proxy:
        for name, value in proxy.variables.items():
            monkeypatch.setenv(name, value)
        yield proxy


def port_of(node):
    return node.address.rpartition(":")[2]


async def answers(health):
    with suppress(grpc.aio.AioRpcError):
        return await health.Check(HealthCheckRequest(), timeout=10)


async def test_a_client_uses_its_proxy_only_for_a_distant_server(node, proxy, monkeypatch):
    for host in ("127.0.0.1", "localhost", "LocalHost", "dns:///localhost", "ipv4:127.0.0.1"):
        async with Client(f"{host}:{port_of(node)}", patience_s=0) as client:
            await client.sign_in_as_guest()
    assert proxy.asked_for == []
    monkeypatch.delenv("GRPC_ADDRESS_HTTP_PROXY")  # It would apply to the proxy's own address.
    async with Client("games.invalid:7400") as client:
        await client.sign_in_as_guest()
    assert set(proxy.asked_for) == {"games.invalid:7400"}


async def test_our_own_parts_use_no_proxy_whatever_their_names(node, proxy):
    async with NameServer("127.0.0.1") as dns, open_channel(dns.target(port_of(node))) as channel:
        assert await answers(HealthStub(channel))
    assert proxy.asked_for == []


@pytest.mark.parametrize("may_be_distant", [False, True])
async def test_a_name_that_was_gone_is_asked_for_without_backing_off(node, may_be_distant):
    async with NameServer(None) as dns:
        target = dns.target(port_of(node))
        async with open_channel(target, may_be_distant=may_be_distant) as channel:
            health = HealthStub(channel)
            assert not await answers(health)
            dns.address = "127.0.0.1"
            await asyncio.sleep(0.5)
            # gRPC by itself would fail this call, with the outcome of its last look-up.
            assert await answers(health)


async def test_closing_a_channel_to_a_name_ends_its_calls(node):
    async with NameServer("127.0.0.1") as dns:
        async with open_channel(dns.target(port_of(node))) as channel:
            watching = (health := HealthStub(channel)).Watch(HealthCheckRequest())
            await watching.read()
        assert watching.cancelled()
        with pytest.raises(grpc.aio.UsageError):
            await health.Check(HealthCheckRequest())
