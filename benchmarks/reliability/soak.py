"""Clients search, ask, upload and delete at once. Fails on a 5xx, a wrong reply or growing memory.

python -m benchmarks soak [--clients 32] [--minutes 10] [--think 3]
"""

import argparse
import random
import statistics
import sys
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import httpx
import psutil

from app.sample.questions import QUESTIONS
from benchmarks.serving import SITES, sample_server, small_pdf
from tests.running import run_exhibit, until

MIX = {"search": 70, "ask": 18, "picture": 8, "change": 4}
PERIODS = 5
ALLOWED_GROWTH = 0.05  # from the second period, when all is loaded, to the last
_drawing = threading.Lock()  # PyMuPDF is not thread-safe


class Client:
    def __init__(self, url: httpx.URL, sample_id: str, seed: int) -> None:
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)
        self.faults: Counter[str] = Counter()
        self.deleted: Counter[str] = Counter()
        self._http = httpx.Client(base_url=url, timeout=120, trust_env=False)
        self._sample_id = sample_id
        self._chance = random.Random(seed)
        self._uploaded = ""
        self._gone: set[str] = set()

    def run(self, deadline: float, think: float) -> None:
        with self._http:
            while time.monotonic() < deadline:
                [action] = self._chance.choices(list(MIX), list(MIX.values()))
                with suppress(httpx.HTTPError):  # counted where it was raised
                    getattr(self, action)()
                time.sleep(self._chance.uniform(0, 2 * think))

    def search(self) -> None:
        query = f"{self._question()} {self._chance.randrange(10**6)}"  # no two alike, for caches
        hits = self._call("search", "POST", "/v1/search", json={"query": query}).json()["hits"]
        found = {place["document_id"] for hit in hits for place in hit["locations"]}
        if not found or found & self._gone:
            self.faults["search: no hits, or a deleted document"] += 1

    def ask(self) -> None:
        self._call("ask", "POST", "/v1/ask", json={"question": self._question()})

    def picture(self) -> None:
        page = f"/v1/documents/{self._sample_id}/pages/{self._chance.randint(1, 4)}"
        self._call("picture", "GET", f"{page}/image?box=0.1,0.1,0.5,0.5&width=600")

    def change(self) -> None:
        """Uploads and deletions take turns, so some documents go while they are being read."""
        if self._uploaded:
            was = self._call("delete", "DELETE", f"/v1/documents/{self._uploaded}").json()
            self.deleted[was["status"]] += 1
            self._gone.add(self._uploaded)
            self._uploaded = ""
            return
        with _drawing:
            files = {"file": ("water.pdf", small_pdf(self._chance))}
        self._uploaded = self._call("upload", "POST", "/v1/documents", files=files).json()["id"]

    def _question(self) -> str:
        about_uploads = [f"How much water did {site} withdraw?" for site in SITES]
        return self._chance.choice([*(each.question for each in QUESTIONS), *about_uploads])

    def _call(self, name: str, method: str, path: str, **options: Any) -> httpx.Response:
        start = time.perf_counter()
        try:
            return self._http.request(method, path, **options).raise_for_status()
        except httpx.HTTPStatusError as error:
            self.faults[f"{name}: {error.response.text[:200]}"] += 1
            raise
        except httpx.HTTPError as error:
            self.faults[f"{name}: {error!r}"] += 1
            raise
        finally:
            self.seconds[name].append(time.perf_counter() - start)


def megabytes(server: psutil.Process) -> tuple[float, float]:
    """Resident memory of the server, and of its workers."""
    workers = 0
    for child in server.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            workers += child.memory_info().rss
    return server.memory_info().rss / 2**20, workers / 2**20


def report_requests(clients: list[Client]) -> bool:
    print("request      count  median ms   p99 ms")
    for name in sorted({name for client in clients for name in client.seconds}):
        times = sorted(1000 * each for client in clients for each in client.seconds[name])
        p99 = times[int(0.99 * len(times))]
        print(f"{name:<10}{len(times):>8}{statistics.median(times):>11.0f}{p99:>9.0f}")
    print("deleted while:", dict(sum((client.deleted for client in clients), Counter())))
    faults = sum((client.faults for client in clients), Counter())
    print("faults:", dict(faults) or "none")
    return not faults


def report_memory(samples: list[tuple[float, float]]) -> bool:
    steady, size = True, len(samples) // PERIODS
    for name, series in zip(("server", "workers"), zip(*samples, strict=True), strict=True):
        medians = [statistics.median(series[n * size : (n + 1) * size]) for n in range(PERIODS)]
        growth = medians[-1] / medians[1] - 1
        print(f"{name} MB by fifths: {', '.join(f'{m:.0f}' for m in medians)} ({growth:+.1%})")
        steady &= growth <= ALLOWED_GROWTH
    return steady


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--think", type=float, default=3, help="a client's mean pause, in seconds")
    options = parser.parse_args()
    with sample_server() as (http, sample, home), ThreadPoolExecutor(options.clients) as threads:
        server, samples = psutil.Process(http.process.pid), []
        deadline = time.monotonic() + 60 * options.minutes
        clients = [Client(http.base_url, sample["id"], seed) for seed in range(options.clients)]
        running = [threads.submit(client.run, deadline, options.think) for client in clients]
        while time.monotonic() < deadline:
            samples.append(megabytes(server))
            time.sleep(1)
        for each in running:
            each.result()
        passed = report_requests(clients) & report_memory(samples)
        until(lambda: not http.get("/v1/jobs").json()["items"], 900)
        jobs = [x for x in http.get("/metrics").text.splitlines() if x.startswith("exhibit_jobs")]
        print(*jobs, sep="\n")
        print(run_exhibit(home, "check").stdout, end="")
        return 0 if passed and not any('"failed"' in line for line in jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
