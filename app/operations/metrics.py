"""Prometheus metrics. Requests are this process's; the rest is the whole installation's."""

from collections.abc import Iterator, Mapping

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from app.exhibit import Exhibit
from store.sql.metrics import Metrics, Tally

BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30, 120)
TALLIES: dict[Tally, tuple[str, str]] = {
    "stage_seconds": ("stage", "Wall time spent in each stage of a job or an answer"),
    "stage_runs": ("stage", "How often each stage has run"),
    "model_tokens": ("kind", "Tokens sent to and written by the vision model"),
    "model_calls": ("outcome", "Calls to the vision model"),
}


class Registry(CollectorRegistry):
    def __init__(self, exhibit: Exhibit) -> None:
        super().__init__()
        ProcessCollector(registry=self)
        self.register(_Stored(exhibit.store.metrics))
        self.requests = Histogram(
            "exhibit_request_seconds",
            "Time to answer an HTTP request",
            ["method", "route", "status"],
            buckets=BUCKETS,
            registry=self,
        )


class _Stored(Collector):
    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics

    def collect(self) -> Iterator[Metric]:
        metrics = self._metrics
        metrics.flush()
        jobs = metrics.jobs()
        by_kind = GaugeMetricFamily("exhibit_jobs", "Jobs", labels=["kind", "status"])
        for labels, count in jobs.items():
            by_kind.add_metric(labels, count)
        yield by_kind
        depth = sum(n for (_, status), n in jobs.items() if status in ("queued", "processing"))
        yield GaugeMetricFamily("exhibit_queue_depth", "Jobs that are queued or running", depth)
        yield GaugeMetricFamily(
            "exhibit_queue_wait_seconds", "Age of the oldest queued job", metrics.longest_wait()
        )
        yield _family(GaugeMetricFamily, "documents", "status", "Documents", metrics.documents())
        yield _family(GaugeMetricFamily, "pages", "outcome", "Pages", metrics.pages())
        for name, (label, what) in TALLIES.items():
            yield _family(CounterMetricFamily, name, label, what, metrics.tallies(name))


def _family(
    kind: type[GaugeMetricFamily | CounterMetricFamily],
    name: str,
    label: str,
    what: str,
    values: Mapping[str, float],
) -> Metric:
    family = kind(f"exhibit_{name}", what, labels=[label])
    for each, value in sorted(values.items()):
        family.add_metric([each], value)
    return family
