"""Time the facts query: `python -m benchmarks facts_query SOURCE HOME [FACTS]`.

HOME starts as a copy of the data folder SOURCE, and its rows are copied until it holds FACTS facts,
a million by default. The index is not grown, so a query with words searches SOURCE's alone.
"""

import shutil
import sqlite3
import sys
import time
from contextlib import closing
from itertools import islice
from pathlib import Path
from statistics import median

from app.interfaces.fact_schemas import FactOut
from app.use_cases.facts import FactQuery, find_facts
from benchmarks.speed.grow import copy_rows
from facts.building import refresh_facts
from store.documents import Scope
from tests.running import open_home

ALL = Scope()
QUERIES = {
    "unfiltered": (FactQuery(ALL), 0),
    "from the 900,000th": (FactQuery(ALL), 900_000),
    "a year": (FactQuery(ALL, period="2022"), 0),
    "a year that none has": (FactQuery(ALL, period="1951"), 0),
    "a quarter": (FactQuery(ALL, period="Q2 2023"), 0),
    "a unit": (FactQuery(ALL, unit="MWh"), 0),
    "a rare unit": (FactQuery(ALL, unit="bar"), 0),
    "a unit, from the 2,000th": (FactQuery(ALL, unit="t"), 2000),
    "a tag, a year and a unit": (FactQuery(Scope(metadata={"year": "2023"}), "", "2022", "t"), 0),
    "words": (FactQuery(ALL, "Scope 1 emissions"), 0),
    "words, a year and a unit": (FactQuery(ALL, "total revenue", "2022", "USD"), 0),
}


def grow(source, home, wanted):
    with open_home(source) as exhibit:
        refresh_facts(exhibit.store, ALL)
    shutil.copytree(source, home)
    with closing(sqlite3.connect(home / "exhibit.db")) as database:
        database.execute("ATTACH ? AS source", [str(source / "exhibit.db")])
        [(held,)] = database.execute("SELECT count(*) FROM fact")
        for copy in range(1, -(-wanted // held)):
            copy_rows(database, copy)


def main(source, home, wanted=10**6):
    if not Path(home).exists():
        grow(Path(source), Path(home), int(wanted))
    with open_home(Path(home)) as exhibit:
        for name, (query, offset) in QUERIES.items():
            seconds = []
            for _ in range(3):
                started = time.process_time()
                page = list(map(FactOut.of, islice(find_facts(exhibit, query, offset), 100)))
                seconds.append(time.process_time() - started)
            first, usual = 1000 * seconds[0], 1000 * median(seconds)
            print(f"{name}: {len(page)} facts in {usual:.0f} ms of CPU, and {first:.0f} at first")


if __name__ == "__main__":
    main(*sys.argv[1:])
