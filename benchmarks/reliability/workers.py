"""Two workers on real PostgreSQL and S3 read a folder of PDFs, and one is killed on the way.

python -m benchmarks workers FOLDER

The result must equal that of an embedded installation: pages, elements, descriptions and points.
`initdb` and `weed` must be installed, as for the tests.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from app.operations.check import check
from app.use_cases.library import Upload, add_document
from tests.holdings import differences, holdings, is_settled
from tests.running import open_home, until
from tests.servers import Postgres, Seaweed, Worker

PATIENCE_SECONDS = 3600


def wait_for(condition):
    """Asks seldom, to leave the cores to the workers."""
    return until(lambda: condition() or time.sleep(0.5), PATIENCE_SECONDS)


def on_servers(home: Path, files: list[Path]):
    with ExitStack() as stack:
        database, bucket = stack.enter_context(Postgres()), stack.enter_context(Seaweed())
        settings = database.settings() | bucket.settings()
        exhibit = stack.enter_context(open_home(home, **settings))
        workers = [stack.enter_context(Worker(home, settings)) for _ in range(2)]
        wait_for(lambda: all(each.logged("taking jobs") for each in workers))
        documents = [add_document(exhibit, Upload(file, file.name))[0] for file in files]
        longest, count = max(documents, key=lambda each: each.page_count), exhibit.store.pages.count
        wait_for(lambda: count(longest.id) > longest.page_count / 3)
        [victim] = [each for each in workers if each.logged("job started", subject=longest.id)]
        victim.process.kill()
        killed_at, [heir] = time.monotonic(), set(workers) - {victim}
        held = len(victim.logged("job started")) - len(victim.logged("job ended"))
        print(f"killed with {held} job(s), at page {count(longest.id)} of {longest.page_count}")
        wait_for(lambda: heir.logged("job started", subject=longest.id))
        print(f"the other took over after {time.monotonic() - killed_at:.0f} s")
        wait_for(lambda: is_settled(exhibit))
        return holdings(exhibit), [fault.detail for fault in check(exhibit).faults]


def embedded(home: Path, files: list[Path]):
    with open_home(home) as exhibit:
        for file in files:
            add_document(exhibit, Upload(file, file.name))
        with Worker(home, {"workers": 2}):
            wait_for(lambda: is_settled(exhibit))
        return holdings(exhibit)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    files = sorted(parser.parse_args().folder.rglob("*.pdf"))
    with tempfile.TemporaryDirectory() as folder:
        found, faults = on_servers(Path(folder, "servers"), files)
        expected = embedded(Path(folder, "embedded"), files)
    for part in ("pages", "elements", "descriptions"):
        print(f"{sum(len(each[part]) for each in found.values()):>7,} {part}")
    print(f"{sum(each['points'] for each in found.values()):>7,} points")
    faults += [f"{key} is not ready" for key in found if found[key]["state"][1] != "ready"]
    faults += differences(found, expected)
    print("\n".join(faults) or "The same as the embedded installation, and check finds no fault.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
