"""Grow a data folder to a large size, by copying its stored records and vectors.

    python -m benchmarks grow SOURCE HOME (--elements N | --pages N)

SOURCE is a data folder of real documents. HOME starts as a copy of it, and may be grown again.
Each copy's vectors are moved at random, to a cosine of about 0.9. Its words are not, so a word is
as common in the large corpus as in the small one.
"""

import argparse
import shutil
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from app.jobs.pipeline.indexing import described_parts
from retrieval.embedder import vector_key
from retrieval.points import page_points
from store.documents import Scope
from tests.running import open_home

NOISE = 0.025
TABLES = ("document", "tag", "page", "element", "indexed", "description", "blob_use")
FACT_TABLES = ("fact", "fact_set", "fact_sort")


def renamed(name, copy):
    return f"{copy:03x}{name}"


def points_of(source):
    store, version = source.store, source.store.versions.active()
    for document in store.documents.find(Scope()):
        elements = list(store.elements.of(document.id, decoration=False))
        parts = described_parts(store, elements, version.config)
        for page in store.pages.of(document.id):
            here = [part for part in parts if part.page == page.number]
            keys = [
                vector_key(version.embedder, version.dimension, p.description.text) for p in here
            ]
            held = store.cache.get(keys)
            yield from page_points(
                document, page, here, [np.frombuffer(held[k], "<f4") for k in keys]
            )


def moved(point, copy, chance):
    names = {
        n: renamed(point.payload[n], copy)
        for n in ("document", "page", "element")
        if n in point.payload
    }
    dense = point.dense
    if dense is not None:
        vector = dense + NOISE * chance.standard_normal(len(dense))
        dense = (vector / np.linalg.norm(vector)).tolist()
    return replace(point, id=point.id ^ copy << 40, payload=point.payload | names, dense=dense)


def copy_rows(database, copy):
    def content(packed, element_id, document_id):
        return zlib.compress(plain(zlib.decompress(packed), element_id, document_id), 1)

    def plain(text, *ids):
        for name in ids:
            text = text.replace(name.encode(), renamed(name, copy).encode())
        return text

    database.create_function("renamed", 1, lambda name: name and renamed(name, copy))
    database.create_function("content", 3, content)
    database.create_function("plain", 3, plain)
    changed = {
        name: f"renamed({name})" for name in ("id", "document_id", "element_id", "copy_group")
    }
    changed |= {"content": "content(content, id, document_id)", "reading": "NULL"}
    changed |= {"name": f"'{copy}-' || name"}
    with database:
        for table in TABLES + FACT_TABLES:
            if table in FACT_TABLES:
                changed["content"] = "plain(content, element_id, document_id)"
            columns = [row[1] for row in database.execute(f"PRAGMA source.table_info({table})")]
            values = ", ".join(changed.get(name, f'"{name}"') for name in columns)
            database.execute(f"INSERT INTO main.{table} SELECT {values} FROM source.{table}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("home", type=Path)
    parser.add_argument("--elements", type=int, default=0)
    parser.add_argument("--pages", type=int, default=0)
    options = parser.parse_args()
    if not options.home.exists():
        shutil.copytree(options.source, options.home)
    with open_home(options.source) as source:
        points = list(points_of(source))
        documents = source.store.documents.find(Scope())
    pages = sum(document.page_count for document in documents)
    elements = len({point.payload["element"] for point in points if point.dense})
    copies = max(-(-options.elements // elements), -(-options.pages // pages))

    with (
        open_home(options.home) as exhibit,
        closing(sqlite3.connect(options.home / "exhibit.db")) as database,
    ):
        database.execute("ATTACH ? AS source", [str(options.source / "exhibit.db")])
        index = exhibit.store.versions.active().index_name
        for copy in range(exhibit.store.documents.count(Scope()) // len(documents), copies):
            chance = np.random.default_rng(copy)
            exhibit.engine.upsert(index, [moved(point, copy, chance) for point in points])
            copy_rows(database, copy)
            print(f"{(copy + 1) * elements:,} elements, {(copy + 1) * pages:,} pages")
        if exhibit.engine.needs_optimising(index):
            exhibit.engine.optimise(index)


if __name__ == "__main__":
    main()
