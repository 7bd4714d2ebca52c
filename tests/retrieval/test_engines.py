"""The contract that every engine keeps."""

import json
import math
import os
import random
import socket
import uuid
from dataclasses import replace

import numpy as np
import pytest
from qdrant_client import QdrantClient
from rank_bm25 import BM25Okapi

from language.glossary import Glossary
from retrieval import bm25
from retrieval.candidates import Sought, gather
from retrieval.index.engine import DENSE, PAGE_BM25, PAGE_IMAGE, PASSAGE_BM25, IndexPoint, Probe
from retrieval.index.server import ServerEngine
from retrieval.index.shared import SharedEngine
from retrieval.query import parse_query
from store.errors import Damaged, Unavailable
from tests.app.bulk.site import Reply, Site

pytestmark = pytest.mark.filterwarnings("ignore:Payload indexes have no effect")
SERVER = os.environ.get("EXHIBIT_TEST_QDRANT_URL")


@pytest.fixture(params=["embedded", "embedded-guest", "client", *["server"] * bool(SERVER)])
def engine(request, tmp_path):
    owner = SharedEngine(tmp_path / "index")
    owner.names()
    engine = {
        "embedded": lambda: owner,
        "embedded-guest": lambda: SharedEngine(tmp_path / "index"),
        "client": lambda: ServerEngine(QdrantClient(":memory:")),
        "server": lambda: ServerEngine.at(SERVER, os.environ.get("EXHIBIT_TEST_QDRANT_API_KEY")),
    }[request.param]()
    yield engine
    engine.close()
    owner.close()


@pytest.fixture
def index(engine):
    name = f"test-{uuid.uuid4().hex}"
    engine.create(name, 2)
    yield name
    engine.drop(name)


def point(number, document="a", kind="text", dense=(1.0, 0.0), terms=(1,)):
    payload = {"document": document, "collection": f"of-{document}", "kind": kind, "n": number}
    return IndexPoint(number, payload, {PASSAGE_BM25: dict.fromkeys(terms, 1.0)}, list(dense))


def found(engine, index, using=DENSE, vector=None, **options):
    vector = [1.0, 0.0] if vector is None else vector
    return [each for each, _, _ in engine.search(index, [Probe(using, vector, 99, **options)])[0]]


def test_nearest_come_first_with_the_fields_asked_for(engine, index):
    engine.upsert(index, [point(1, dense=(0, 1)), point(2**62, dense=(1, 0))])
    [matches] = engine.search(index, [Probe(DENSE, [0.8, 0.6], 5, fields=["kind"])])
    assert matches == [
        (2**62, pytest.approx(0.8), {"kind": "text"}),
        (1, pytest.approx(0.6), {"kind": "text"}),
    ]


def test_page_images_are_scored_by_maxsim_and_outlast_an_erasure(engine):
    name, chance = f"test-{uuid.uuid4().hex}", np.random.default_rng(0)
    asked, *pages = (chance.normal(size=(rows, 8)) / 3 for rows in (5, 1, 40, 17, 9))
    engine.create(name, 2, 8)
    engine.upsert(
        name, [replace(point(n, "ab"[n == 3]), image=p.tolist()) for n, p in enumerate(pages)]
    )
    engine.upsert(name, [point(9)])
    engine.delete(name, "b")
    engine.erase_deleted(name, 2, 8)
    [matches] = engine.search(name, [Probe(PAGE_IMAGE, asked.tolist(), 9)])
    engine.drop(name)
    plain = {n: (asked @ page.T).max(axis=1).sum() for n, page in enumerate(pages[:3])}
    assert {n: score for n, score, _ in matches} == pytest.approx(plain, abs=0.01)


def test_a_page_that_only_its_image_finds_is_a_candidate(engine):
    name, query = f"test-{uuid.uuid4().hex}", parse_query("flange", Glossary(""))
    engine.create(name, 2, 2)
    for n in range(1, 61):
        is_drawing, words = n == 60, dict.fromkeys(query.terms, 1 + 1 / n)
        payload = {"page": f"a/{n}", "marks": ""}
        sparse = {} if is_drawing else {PASSAGE_BM25: words, PAGE_BM25: words}
        image = [[1.0, 0.0]] if is_drawing else [[0.5 / n, 0.0]]
        engine.upsert(name, [IndexPoint(n, payload, sparse, [1 / n, 0.0], image)])
    sought = Sought(query, [1.0, 0.0], {}, image=[[1.0, 0.0]])
    scores = gather(engine, name, sought, 10).page_image
    engine.drop(name)
    assert max(scores, key=scores.get) == "a/60"


def test_filters_combine(engine, index):
    points = [point(1), point(2, kind="table"), point(3, "b", ["table", "text"]), point(4, "c")]
    engine.upsert(index, points)
    assert sorted(found(engine, index, where={"kind": ["table"]})) == [2, 3]
    assert found(engine, index, where={"kind": ["table"], "collection": ["of-b", "of-c"]}) == [3]
    assert found(engine, index, PASSAGE_BM25, {1: 1.0}, where={"document": ["c"]}) == [4]


def test_pages_and_passages_are_searched_apart(engine, index):
    engine.upsert(index, [point(1), IndexPoint(2, {"document": "a"}, {PAGE_BM25: {1: 1.0}})])
    assert found(engine, index) == found(engine, index, PASSAGE_BM25, {1: 1.0}) == [1]
    assert found(engine, index, PAGE_BM25, {1: 1.0}) == [2]
    assert found(engine, index, PAGE_BM25, {}) == []


def test_writing_twice_changes_nothing(engine, index):
    for _ in range(2):
        engine.create(index, 2)
        engine.upsert(index, [point(1), point(2, "b")])
    assert engine.counts(index) == {"a": 1, "b": 1}


def test_delete_spares_other_documents_and_points_to_keep(engine, index):
    engine.upsert(index, [point(1), point(2), point(3, "b")])
    engine.delete(index, "a", keep=[2])
    assert sorted(found(engine, index)) == [2, 3]
    engine.delete(index, "a")
    assert engine.counts(index) == {"b": 1}


def test_a_missing_index_is_an_error_with_its_mend(engine, index):
    assert index in engine.names()
    engine.drop(index)
    with pytest.raises(Damaged, match="reindex --rebuild"):
        found(engine, index)


class LuceneBm25(BM25Okapi):
    """rank-bm25 with the IDF that Qdrant uses, which is never negative."""

    def _calc_idf(self, counts):
        for term, n in counts.items():
            self.idf[term] = math.log(1 + (self.corpus_size - n + 0.5) / (n + 0.5))


def test_bm25_agrees_with_rank_bm25_within_a_document(engine, index):
    chance = random.Random(7)
    passages = [
        [int(chance.paretovariate(0.6)) % 200 for _ in range(chance.randint(5, 120))]
        for _ in range(60)
    ]
    reference = LuceneBm25(passages, k1=bm25.K1, b=bm25.B)
    vectors = [bm25.document_vector(terms, reference.avgdl) for terms in passages]
    engine.upsert(
        index,
        [IndexPoint(n, {"document": "a"}, {PASSAGE_BM25: v}) for n, v in enumerate(vectors)]
        + [point(100 + n, "b", terms=range(20)) for n in range(30)],
    )
    own = {"document": ["a"]}
    for _ in range(10):
        query = chance.sample(range(1, 30), 4)
        [matches] = engine.search(
            index, [Probe(PASSAGE_BM25, dict.fromkeys(query, 1.0), 99, own, own)]
        )
        expected = {n: score for n, score in enumerate(reference.get_scores(query)) if score}
        assert {n: score for n, score, _ in matches} == pytest.approx(expected, rel=1e-4)


def test_a_server_that_is_away_is_named():
    with socket.create_server(("127.0.0.1", 0)) as ours:
        port = ours.getsockname()[1]
    with pytest.raises(Unavailable, match="EXHIBIT_QDRANT_URL"):
        ServerEngine.at(f"http://127.0.0.1:{port}", None).names()


def qdrant(version="1.19.0", listing=None):
    def said(content):
        return Reply(json.dumps(content).encode())

    listing = listing or said({"result": {"collections": [{"name": "v"}]}})
    return Site({"/": [said({"title": "qdrant", "version": version})], "/collections": [listing]})


def test_a_server_is_reached_directly(monkeypatch):
    with qdrant() as server, Site({}) as proxy:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        assert ServerEngine.at(server.url, None).names() == ["v"]
    assert proxy.asked == []


def test_a_server_that_is_busy_or_too_old_is_named():
    busy = Reply(b'{"status": {"error": "Rate limited"}}', 429, {"retry-after": "1"})
    for site, cause in ((qdrant(listing=busy), "Rate limited"), (qdrant("1.18.2"), "1.19 or")):
        with site, pytest.raises(Unavailable, match=cause):
            ServerEngine.at(site.url, None).names()


@pytest.mark.parametrize(
    ("url", "port"),
    [("https://localhost", 443), ("https://localhost:7", 7), ("http://localhost", 6333)],
)
def test_a_url_with_no_port_has_its_usual_one(url, port):
    assert ServerEngine.at(url, None)._client._client.rest_uri.endswith(f":{port}")


def test_a_creation_that_was_cut_short_is_finished(monkeypatch):
    client, made = QdrantClient(":memory:"), []
    client.create_collection("v", {})
    monkeypatch.setattr(client, "create_payload_index", lambda _, field, kind: made.append(field))
    ServerEngine(client).create("v", 2)
    assert "document" in made and len(made) == 4


def test_counts_go_past_one_page(engine, index):
    engine.upsert(index, [point(n, "ab"[n % 2]) for n in range(251)])
    assert engine.counts(index) == {"a": 126, "b": 125}
