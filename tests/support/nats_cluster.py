"""Three NATS nodes with JetStream, as local programs."""

import json
from contextlib import AsyncExitStack, asynccontextmanager

from whist_stack.child import lasting_port
from whist_stack.credentials import nats_authorization
from whist_stack.nats_server import run_nats


@asynccontextmanager
async def nats_cluster(folder, secrets):
    """Yields the nodes by name, and their URLs as one setting."""
    ports = {f"node{number}": (lasting_port(), lasting_port()) for number in range(3)}
    routes = [f"nats://127.0.0.1:{route_port}" for _, route_port in ports.values()]
    async with AsyncExitStack() as stack:
        nodes = {}
        for name, (port, route_port) in ports.items():
            cluster = {"name": "test", "listen": f"127.0.0.1:{route_port}", "routes": routes}
            config = f"server_name: {name}\ncluster {json.dumps(cluster)}\n"
            (folder / name).mkdir()
            node = run_nats(folder / name, port, config + nats_authorization(secrets))
            nodes[name] = await stack.enter_async_context(node)
        yield nodes, ",".join(f"nats://127.0.0.1:{port}" for port, _ in ports.values())
