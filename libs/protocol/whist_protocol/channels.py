"""How to connect to a server."""

from functools import partial
from pathlib import Path
from typing import Final, cast

import grpc

from whist_protocol.errors import Reason, WhistError
from whist_protocol.hosts import host_of, is_a_name, is_this_machine
from whist_protocol.renewing import RenewingChannel

GAME_ID_HEADER: Final = "whist-game-id"
REQUEST_ID_HEADER: Final = "whist-request-id"
TLS_SCHEME: Final = "tls://"
PING_EVERY_MS: Final = 30_000

_OPTIONS: Final = (
    # Without this, all the channels of a process share one connection.
    ("grpc.use_local_subchannel_pool", 1),
    # gRPC would otherwise wait up to two minutes to notice that a server is back.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    # A stretch of the log can pass the default of 4 MiB.
    ("grpc.max_receive_message_length", 32 * 1024 * 1024),
    ("grpc.keepalive_time_ms", PING_EVERY_MS),
    ("grpc.http2.max_pings_without_data", 0),
    # Callers do their own retrying, and gRPC's costs time on every message.
    ("grpc.enable_retries", 0),
    ("grpc.enable_channelz", 0),
    # A fixed window, since sizing one takes a ping and its answer for almost every message.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 1024 * 1024),
)
_NO_PROXY: Final = (
    ("grpc.enable_http_proxy", 0),
    ("grpc.address_http_proxy_enabled_addresses", ""),
)
# Despite its name, this is how long to wait for a connection. An address that a container has
# left answers nothing, and gRPC would give it 20 seconds.
_NEARBY: Final = ("grpc.min_reconnect_backoff_ms", 1_000)


def open_channel(
    address: str, tls_ca: str | Path | None = None, *, may_be_distant: bool = False
) -> grpc.aio.Channel:
    """`HOST:PORT`, or `tls://HOST:PORT`. `tls_ca` is a PEM file to trust in place of the usual.

    Our own parts reach each other directly. A client's server `may_be_distant`, and is then
    reached through any proxy that the environment names, unless it is on this machine.
    """
    target = address.removeprefix(TLS_SCHEME)
    host, options = host_of(target), list[tuple[str, int | str]](_OPTIONS)
    if is_this_machine(host) or not may_be_distant:
        options += _NO_PROXY
    may_move = is_a_name(host) and not is_this_machine(host)
    if may_move and not may_be_distant:
        options.append(_NEARBY)
    if address.startswith(TLS_SCHEME):
        new_channel = partial(grpc.aio.secure_channel, target, _trusting(tls_ca), options)
    else:
        new_channel = partial(grpc.aio.insecure_channel, target, options)
    return cast(grpc.aio.Channel, RenewingChannel(new_channel)) if may_move else new_channel()


def _trusting(tls_ca: str | Path | None) -> grpc.ChannelCredentials:
    trusted = Path(tls_ca).read_bytes() if tls_ca else None
    if trusted is not None and b"-----BEGIN CERTIFICATE-----" not in trusted:
        raise WhistError.of(Reason.INVALID_VALUE, f"{tls_ca} holds no certificate in PEM form")
    return grpc.ssl_channel_credentials(trusted)


def bearer(token: str) -> tuple[str, str]:
    return "authorization", f"Bearer {token}"
