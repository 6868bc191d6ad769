"""A replica's HTTP port, as Prometheus and the edge read it."""

import asyncio

from prometheus_client.parser import text_string_to_metric_families


async def http_get(address, path):
    """The status and the body."""
    host, _, port = address.rpartition(":")
    reader, writer = await asyncio.open_connection(host, port)
    try:
        writer.write(f"GET {path} HTTP/1.0\r\n\r\n".encode())
        head, _, body = (await reader.read()).decode().partition("\r\n\r\n")
    finally:
        writer.close()
    if not head:
        raise ConnectionResetError
    return int(head.split()[1]), body


async def scrape(address):
    """Each sample, by its name and then its labels' values."""
    _, text = await http_get(address, "/metrics")
    return {
        " ".join([sample.name, *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
