"""A real disk fills up under a server, at different points of an ingest, and is then freed.

unshare -Urm sh -c 'mount -t tmpfs -o size=200m none /mnt && python -m benchmarks full_disk /mnt'

Requests must succeed or get a 503, the server must stay up, and what it accepted must end as in a
clean run, with no restart and a passing `check`.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from app.operations.check import check
from benchmarks.serving import small_pdf
from tests.holdings import differences, holdings, is_settled
from tests.running import open_home, served, until, upload

LARGEST_DISK = 2**30
KILOBYTES_LEFT = [0, 16, 64, 128, 192, 256, 512, 1024, 16_000, 16_800, 40_000]
PATIENCE_SECONDS = 120


@contextmanager
def filled(disk: Path, leaving: int):
    with tempfile.TemporaryFile(dir=disk) as ballast:
        os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(disk).free - leaving)
        yield


def use(client, pdf: bytes):
    """Each reply's status, and whether a job was then held up."""
    added = client.post("/v1/documents", files={"file": ("water.pdf", pdf)})
    deadline, last = time.monotonic() + PATIENCE_SECONDS, (None, time.monotonic())
    while (jobs := client.get("/v1/jobs").json()["items"]) and not jobs[0]["error"]:
        # On a full disk a job cannot always say that it waits.
        last = last if last[0] == jobs else (jobs, time.monotonic())
        if time.monotonic() > min(deadline, last[1] + 5):
            break
        time.sleep(0.2)
    return {
        "upload": added.status_code,
        "search": client.post("/v1/search", json={"query": "water"}).status_code,
        "ask": client.post("/v1/ask", json={"question": "What did Fallow withdraw?"}).status_code,
    }, bool(jobs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("disk", type=Path, help="a folder on a small disk of its own")
    disk = parser.parse_args().disk
    if shutil.disk_usage(disk).total > LARGEST_DISK:
        parser.error("this fills the disk, so give one of at most 1 GiB")
    home, pdf = Path(tempfile.mkdtemp(dir=disk)), small_pdf(random.Random(1), "table")
    faults, outcomes = [], Counter()
    with served(home, log_level="error") as client, open_home(home) as exhibit:
        upload(client, small_pdf(random.Random(0)))
        without = holdings(exhibit)
        path = f"/v1/documents/{upload(client, pdf, 'water.pdf')['id']}"
        clean = holdings(exhibit)
        for kilobytes in KILOBYTES_LEFT:
            client.delete(path)
            with filled(disk, kilobytes * 1024):
                statuses, held_up = use(client, pdf)
            until(lambda: is_settled(exhibit))
            found = differences(holdings(exhibit), clean if statuses["upload"] == 202 else without)
            found += [fault.detail for fault in check(exhibit).faults]
            found += [f"{k}: {v}" for k, v in statuses.items() if v not in (200, 202, 503)]
            outcome = "refused" if statuses["upload"] != 202 else "delayed" if held_up else "read"
            outcomes[outcome] += 1
            print(f"{kilobytes:>6} kB left: {outcome}, {statuses}: {'; '.join(found) or 'sound'}")
            faults += found
    print(dict(outcomes), f"{len(faults)} fault(s)")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
