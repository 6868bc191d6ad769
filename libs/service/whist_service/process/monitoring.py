"""The operator's HTTP port: `/metrics` for Prometheus, and `/ready` for the edge."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Final

import prometheus_client
from prometheus_client import CollectorRegistry, Gauge, ProcessCollector, generate_latest

from whist_service.process.logs import ERRORS_LOGGED
from whist_service.process.ports import check_port_is_free, socket_address
from whist_service.process.readiness import Readiness

_CONTENT_TYPE: Final = prometheus_client.CONTENT_TYPE_PLAIN_0_0_4


def new_registry(readiness: Readiness) -> CollectorRegistry:
    prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
    registry = CollectorRegistry()
    registry.register(ERRORS_LOGGED)
    ProcessCollector(registry=registry)
    ready = Gauge("whist_ready", "1 if this replica can serve", registry=registry)
    ready.set_function(lambda: not readiness.why_not())
    return registry


@contextmanager
def monitoring(listen: str, registry: CollectorRegistry, readiness: Readiness) -> Iterator[None]:
    """It has threads of its own, so that a busy replica is not taken for a dead one."""

    def answer(path: str) -> tuple[HTTPStatus, bytes]:
        if path == "/metrics":
            return HTTPStatus.OK, generate_latest(registry)
        if path != "/ready":
            return HTTPStatus.BAD_REQUEST, b"ask for /metrics or /ready\n"
        if not (why_not := readiness.why_not()):
            return HTTPStatus.OK, b"ready\n"
        # HAProxy reads 404 as "send nothing new", and any other failure as "cut what is open".
        status = HTTPStatus.NOT_FOUND if readiness.is_draining else HTTPStatus.SERVICE_UNAVAILABLE
        return status, f"{why_not}\n".encode()

    class Handler(BaseHTTPRequestHandler):
        timeout = 5

        def handle(self) -> None:
            with suppress(ConnectionError):  # A health check hangs up once it has the status.
                super().handle()

        def do_GET(self) -> None:
            path, _, query = self.path.partition("?")
            if query == "from=edge":
                readiness.hear_the_edge()
            status, body = answer(path)
            self.send_response_only(status)
            self.send_header("Content-Type", _CONTENT_TYPE)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    check_port_is_free(listen)
    family, address = socket_address(listen)

    class Server(ThreadingTCPServer):
        address_family = family
        allow_reuse_address = daemon_threads = True

    with Server(address, Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.2], daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
