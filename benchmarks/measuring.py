"""Measuring a command with all of its processes, and timing calls."""

import os
import re
import subprocess
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from tests.running import COMMAND, environment


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    peak_megabytes: int  # of all its processes together
    largest_megabytes: int  # the peak of any one

    def a_page(self, pages: int) -> str:
        return (
            f"{self.cpu / pages:.3f} CPU s a page, {pages / self.wall:.2f} pages a second, "
            f"{self.wall:.0f} s, peak {self.peak_megabytes} MB"
        )


def measured(home: Path, *arguments: object, cores: int | None = None) -> Usage:
    """Run `exhibit`, on only so many cores if asked."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    start, peak, largest = time.perf_counter(), 0, 0
    process = psutil.Popen(
        [*COMMAND, *map(str, arguments)],
        env=environment(home, workers=os.environ.get("EXHIBIT_WORKERS", len(allowed))),
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with suppress(psutil.Error, OSError):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
            largest = max(largest, *map(_peak_kilobytes, family))
        time.sleep(0.2)
    _, status, used = ended
    if status:
        raise SystemExit(f"exhibit {arguments[0]} failed")
    cpu = used.ru_utime + used.ru_stime
    return Usage(time.perf_counter() - start, cpu, peak >> 20, largest >> 10)


def _peak_kilobytes(process: psutil.Process) -> int:
    """Not from `wait4`, whose peak begins at that of the process that forked."""
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return int(peak[1]) if peak else 0


def milliseconds(call: Callable[[Any], object], inputs: Iterable[Any]) -> list[float]:
    taken = []
    for each in inputs:
        start = time.perf_counter()
        call(each)
        taken.append(1000 * (time.perf_counter() - start))
    return taken


def spread(taken: list[float]) -> str:
    return f"median {np.median(taken):.1f} ms, p95 {np.percentile(taken, 95):.1f} ms"
