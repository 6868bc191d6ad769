"""How to connect to a server."""

from pathlib import Path
from typing import Final

import grpc

from whist_protocol.errors import Reason, WhistError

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


def open_channel(address: str, tls_ca: str | Path | None = None) -> grpc.aio.Channel:
    """`HOST:PORT`, or `tls://HOST:PORT`. `tls_ca` is a PEM file to trust in place of the usual."""
    if not address.startswith(TLS_SCHEME):
        return grpc.aio.insecure_channel(address, _OPTIONS)
    trusted = Path(tls_ca).read_bytes() if tls_ca else None
    if trusted is not None and b"-----BEGIN CERTIFICATE-----" not in trusted:
        raise WhistError.of(Reason.INVALID_VALUE, f"{tls_ca} holds no certificate in PEM form")
    credentials = grpc.ssl_channel_credentials(trusted)
    return grpc.aio.secure_channel(address.removeprefix(TLS_SCHEME), credentials, _OPTIONS)


def bearer(token: str) -> tuple[str, str]:
    return "authorization", f"Bearer {token}"
