"""Holding a re-index to the number of model calls that was confirmed."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from app.exhibit import Exhibit
from app.jobs.pipeline.describing import NotAllowed
from store.elements import Element


class Budget:
    """Retries get only what the plan leaves over, so that they starve no element of its turn."""

    def __init__(self, exhibit: Exhibit, job_id: str, allowed: int, planned: int) -> None:
        self._jobs, self._job_id = exhibit.store.jobs, job_id
        self._answered: int = self._jobs.get(job_id).result.get("model_calls", 0)
        self._left = allowed - self._answered
        self._spare = self._left - planned
        self._calls: Counter[str] = Counter()
        self._lock = threading.Lock()

    @contextmanager
    def call(self, element: Element) -> Iterator[None]:
        """Only a call that is answered counts: an outage or a kill uses nothing up."""
        planned = 1 + bool(element.triage and element.triage.verdict == "doubtful")
        with self._lock:
            is_retry = self._calls[element.id] >= planned
            if self._left <= 0 or (is_retry and self._spare <= 0):
                raise NotAllowed
            self._left -= 1
            self._spare -= is_retry
            self._calls[element.id] += 1
        yield
        with self._lock:
            self._answered += 1
            self._jobs.update(self._job_id, result={"model_calls": self._answered})
