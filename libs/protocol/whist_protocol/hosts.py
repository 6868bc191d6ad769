"""What a server's host says about the way to it."""

from ipaddress import IPv4Address, IPv6Address, ip_address


def host_of(address: str) -> str:
    """From `HOST:PORT`, or one of gRPC's longer forms such as `dns:///HOST:PORT`."""
    address = address.rpartition("/")[2].removeprefix("ipv4:").removeprefix("ipv6:")
    if address.startswith("["):
        return address[1:].partition("]")[0]
    return address.removeprefix("dns:").partition(":")[0].lower().removesuffix(".")


def is_a_name(host: str) -> bool:
    return _as_number(host) is None


def is_this_machine(host: str) -> bool:
    if (number := _as_number(host)) is None:
        return host.rpartition(".")[2] == "localhost"
    return number.is_loopback or number.is_unspecified


def _as_number(host: str) -> IPv4Address | IPv6Address | None:
    try:
        number = ip_address(host)
    except ValueError:
        return None
    return getattr(number, "ipv4_mapped", None) or number
