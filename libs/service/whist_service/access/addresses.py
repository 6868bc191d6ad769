"""Where a call came from, as limits count it."""

from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Final
from urllib.parse import unquote

from whist_service.settings import Network

FORWARDED_HEADER: Final = "x-forwarded-for"


def client_address(peer: str, forwarded: str, trusted_proxies: Sequence[Network]) -> str:
    """`peer` is as gRPC gives it. Only what a trusted proxy added to the header is believed."""
    address = _parse(unquote(peer).partition(":")[2].rpartition(":")[0])
    hops = forwarded.split(",")
    while address and hops and any(address in network for network in trusted_proxies):
        if not (hop := _parse(hops.pop())):
            break
        address = hop
    if isinstance(address, IPv6Address):  # One household has a whole /64.
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        address = ip_address(text.strip(" []"))
        return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
    return None
