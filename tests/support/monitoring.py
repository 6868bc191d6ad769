"""A replica's HTTP port, as Prometheus and the edge read it."""

from prometheus_client.parser import text_string_to_metric_families

from whist_stack.probes import http_get


async def scrape(address):
    """Each sample, by its name and then its labels' values."""
    _, text = await http_get(address, "/metrics")
    return {
        " ".join([sample.name, *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
