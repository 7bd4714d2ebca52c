"""The contract that the store keeps on every back end."""

import hashlib
import io
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from language.periods import Period
from store.answers import Alternative, Answer, Citation, Exchange, ResultItem, Step
from store.blobs import is_intact
from store.documents import Coverage, Document, Scope, Source
from store.elements import Element, Location, Page
from store.errors import BadInput, Conflict, Damaged, NotFound
from store.facts import Fact, Label
from store.geometry import Box
from store.sql.audit import Audit
from store.sql.elements import Correction
from store.sql.facts import Sort
from store.sql.jobs import new_job
from store.sql.transfer import all_tables
from store.versions import Description, DescriptionConfig, Indexed
from tests.running import open_home
from tests.servers import on_servers

CONFIG = DescriptionConfig({"table_summary": "Table."})


@pytest.fixture(params=["embedded", "servers"])
def store(request, tmp_path):
    settings = on_servers(request) if request.param == "servers" else {}
    with open_home(tmp_path / "a home? 100%", **settings) as exhibit:
        yield exhibit.store


def sha(content):
    return hashlib.sha256(content).hexdigest()


def accepted(store, key, collection="default", content=None, **metadata):
    content = content or key.encode()
    store.documents.reserve(Document(key, f"{key}.pdf", collection, page_count=2), sha(content))
    digest = store.files.keep(key, io.BytesIO(content))
    return store.documents.accept(key, Source(digest, digest), metadata)


def ready(store, key, first_page="text", **options):
    """With two pages, one of them failed, and three figures."""
    accepted(store, key, **options)
    store.pages.put(key, Page(1, first_page), b"reading", f"render of {key}".encode())
    store.pages.put(key, Page(2, "failed", "unreadable"))
    figures = [
        Element("figure", [Location(1, Box(0, n / 4, 1, 1))], f"Δ {n}", f"{key}{n}", key)
        for n in range(3)
    ]
    store.elements.replace(key, figures)
    version = store.versions.first("embedder", 2, CONFIG)
    store.descriptions.put(version.id, [Description(each.id, 0, "words") for each in figures])
    store.versions.mark_indexed(version.id, key, Indexed(CONFIG, 4, 0))
    assert store.documents.publish(store.jobs.latest("ingest", key), version.id, None)
    return figures


@pytest.mark.parametrize("size", [0, 10, 6_000_000])
def test_a_blob_comes_back_every_way_until_it_is_deleted(store, size):
    blobs, content = store.blobs, random.Random(size).randbytes(size)
    digest = sha(content)
    for _ in range(2):
        blobs.put(digest, io.BytesIO(content))
    path = blobs.path(digest)
    assert blobs.read(digest) == path.read_bytes() == content
    assert list(blobs.digests()) == [digest]
    assert is_intact(blobs, digest)
    for _ in range(2):
        blobs.delete(digest)
    assert not path.exists()
    assert list(blobs.digests()) == []
    for getting in (blobs.read, blobs.path):
        with pytest.raises(Damaged, match="missing"):
            getting(digest)


def test_a_changed_blob_is_not_intact_even_if_a_good_copy_is_cached(store):
    store.blobs.put(sha(b"good"), io.BytesIO(b"good"))
    store.blobs.path(sha(b"good"))
    store.blobs.put(sha(b"good"), io.BytesIO(b"evil"))
    assert not is_intact(store.blobs, sha(b"good"))


def test_a_shared_blob_goes_with_its_last_document(store):
    for key in "ab":
        accepted(store, key, collection=key, content=b"same")
    store.files.sweep(store.documents.delete("a"))
    assert store.blobs.read(sha(b"same")) == b"same"
    store.files.sweep(store.documents.delete("b"))
    assert list(store.blobs.digests()) == []


def test_a_blob_cannot_be_kept_for_a_deleted_document(store):
    with pytest.raises(Conflict):
        store.files.keep("gone", io.BytesIO(b"late"))
    assert list(store.blobs.digests()) == []


def test_of_simultaneous_uploads_one_is_accepted(store):
    together = threading.Barrier(6)

    def upload(_):
        together.wait()
        return accepted(store, "a")

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(upload, range(6))) == 1
    assert [job.subject for job in store.jobs.open("ingest")] == ["a"]


def test_only_an_unchanged_reservation_can_be_abandoned(store):
    store.documents.reserve(Document("a", "a.pdf"), "")
    assert store.documents.find(Scope()) == []
    first = store.documents.reserved()["a"]
    store.documents.reserve(Document("a", "again.pdf"), "")
    store.documents.abandon("a", first)
    second = store.documents.reserved()["a"]
    store.documents.abandon("a", second)
    assert store.documents.reserved() == {}
    accepted(store, "a")
    store.documents.abandon("a", store.documents.get("a").added_at)
    assert store.documents.exists("a")


def test_a_job_that_was_called_off_cannot_change_its_document(store):
    documents, version = store.documents, store.versions.first("embedder", 2, CONFIG)
    accepted(store, "a")
    [first] = store.jobs.open()
    documents.end_ingest(first, "cancelled")
    documents.begin_ingest(first)
    assert documents.get("a").status == store.jobs.get(first.id).status == "cancelled"
    second = store.jobs.get(documents.requeue("a"))
    documents.delete("a")
    accepted(store, "a")
    assert not documents.publish(second, version.id, None)
    documents.end_ingest(second, "failed", "too late")
    assert documents.get("a").status == "queued"


def test_running_jobs_are_listed_before_queued_ones_within_a_scope(store):
    jobs = [store.jobs.add(new_job("ingest", "x", name)).id for name in ("a", "a", "a", "b")]
    for running in jobs[2:]:
        store.jobs.update(running, status="processing")
    assert [job.id for job in store.jobs.under_way(["a"], 2)] == [jobs[2], jobs[0]]


def test_a_searchable_document_stays_so_when_reading_it_again_is_cancelled(store):
    ready(store, "a")
    store.documents.end_ingest(store.jobs.latest("ingest", "a"), "cancelled")
    assert (store.documents.get("a").status, store.jobs.open()) == ("ready", [])


def test_documents_are_found_and_counted_within_a_scope(store):
    ready(store, "a", "partial", collection="north", Company="Škoda", year="2024")
    accepted(store, "b", collection="south")
    documents = store.documents
    assert [each.id for each in documents.find(Scope())] == ["b", "a"]
    assert documents.ids(Scope(metadata={"company": "ŠKODA"})) == ["a"]
    assert documents.ids(Scope(collections=[])) == []
    assert documents.collections(Scope()) == ["north", "south"]
    assert documents.coverage(Scope()) == Coverage(1, 1, 2, 1, 1)
    assert abs(documents.get("a").added_at - datetime.now(UTC)) < timedelta(hours=1)
    assert store.metrics.pages()["failed"] == 1
    assert [each.year for each in store.hits.issuers(["šk"], [], Scope())] == ["2024"]
    with pytest.raises(NotFound):
        documents.get("a", ["south"])


def test_text_that_cannot_be_stored_is_bad_input(store):
    with pytest.raises(BadInput):
        store.documents.reserve(Document("a", "\ud800.pdf"), "")


def test_elements_are_replaced_in_place_and_hidden_from_hits(store):
    first, second, third = ready(store, "a")
    store.elements.replace("a", [third, first])
    store.elements.drop_retired("a")
    assert list(store.elements.of("a")) == [third, first]
    store.elements.correct(first, Correction(hidden=True))
    assert list(store.hits.showable([first.id, second.id, third.id], Scope())) == [third.id]
    assert store.descriptions.tally(1) == {("a", "figure", False): 2}
    assert store.descriptions.undescribed("figure", "key") == {"a": (2, 0)}
    assert list(store.pages.readings("a")) == [b"reading"]


def test_copies_are_nominated_within_a_collection(store):
    for key, collection in (("a", "north"), ("b", "north"), ("c", "south")):
        ready(store, key, collection=collection)
        store.copies.register(f"{key}0", 2**70, [2**62, 5])
    assert store.copies.nominees("a0", "north", [2**62]) == {"b0": 2**70}
    store.copies.unite("a0", "b0")
    shown = store.hits.showable(["a0"], Scope())["a0"]
    assert [place.document_id for place in store.hits.places_of_copies(shown, Scope())] == ["b"]


def test_a_version_is_switched_to_only_when_whole(store):
    ready(store, "a")
    job_id = store.versions.start(new_job("reindex"), store.versions.active())
    with pytest.raises(Conflict):
        store.versions.start(new_job("reindex"), None)
    assert not store.versions.activate(2, job_id)
    store.versions.mark_indexed(2, "a", Indexed(CONFIG, 4, 0))
    assert store.versions.activate(2, job_id)
    assert [version.state for version in store.versions.all()] == ["retired", "active"]


def test_deleting_a_document_takes_every_row_made_from_it(store):
    figure, *_ = ready(store, "a", year="2024")
    store.elements.correct(figure, Correction("mine"))
    store.copies.register(figure.id, 1, [1])
    store.cache.put("a", {"key": b"vector"})
    store.descriptions.put_by_model(figure.id, "key", b"described")
    store.answers.add(Answer("Why?", "not_found", "", id="answer"), ["a"], ["default"], True)
    assert store.answers.get("answer", ["default"]).question == "Why?"
    blobs = store.documents.delete("a")
    with store.database.reading() as session:
        left = {t.name for t in all_tables() if session.connection().execute(t.select()).first()}
    assert left == {"answer", "answer_collection", "job", "remains", "version"}
    assert store.jobs.open() == []
    assert store.files.remains() == {"a": blobs}
    assert set(blobs) == set(store.blobs.digests())
    assert Audit(store.database).orphaned_rows() == {}


def test_a_snapshot_does_not_see_later_writes(store):
    [jobs] = [table for table in all_tables() if table.name == "job"]
    with store.database.snapshot() as session:
        assert session.connection().execute(jobs.select()).all() == []
        store.jobs.add(new_job("optimise"))
        assert session.connection().execute(jobs.select()).all() == []
    assert store.jobs.depth() == 1


def test_keys_sessions_prompts_and_tallies(store):
    key = store.keys.add("id", "digest", "Ana", "read", None)
    store.keys.open_session("live", key.id, datetime.now(UTC) + timedelta(hours=1))
    store.keys.open_session("stale", key.id, datetime.now(UTC) - timedelta(hours=1))
    assert store.keys.holder("live").collections is None
    assert store.keys.holder("stale") is None
    for text in ("one", "two"):
        store.prompts.add("answer", text)
        store.metrics.add("model_calls", "ok")
        store.metrics.flush()
    assert store.prompts.latest()["answer"].text == "two"
    assert store.metrics.tallies("model_calls") == {"ok": 2}


def test_a_nul_in_a_files_words_is_stored_as_a_replacement_sign(store):
    accepted(store, "a")
    store.pages.put("a", Page(1, "failed", "bad \ud800", label="i\0v"))
    store.documents.set_metadata("a", inferred={"title": "A\0"})
    store.documents.end_ingest(store.jobs.latest("ingest", "a"), "failed", "at \0")
    assert store.pages.of("a") == [Page(1, "failed", "bad \ufffd", label="i\ufffdv")]
    document = store.documents.get("a")
    assert (document.metadata, document.error) == ({"title": "A\ufffd"}, "at \ufffd")


def test_a_deletion_keeps_the_answers_that_do_not_cite_it_without_its_words(store):
    def citation(key):
        return Citation(f"{key}0", key, 1, Box(0, 0, 1, 1), quote=f"words of {key}")

    for key in ("gone", "kept"):
        ready(store, key)
    others = [Alternative(ResultItem(f"value of {k}"), citation(k)) for k in ("gone", "kept")]
    read = {"context": ["gone0", "kept0"], "exchanges": [Exchange("words of gone", "")]}
    read["steps"] = [Step("search", "words of gone", ["gone1"])]
    answers = [
        Answer("Q?", "answered", "7", [citation("gone")], id="citing", **read),
        Answer("Q?", "answered", "7", [citation("kept")], alternatives=others, id="other", **read),
        Answer(
            "Q?",
            "not_found",
            "gone Not in gone.pdf, kept.pdf.",
            reason="gone",
            unverified="gone",
            id="none",
        ),
    ]
    for answer in answers:
        store.answers.add(answer, [] if answer.context else ["gone"], ["default"], listed=True)
    asked = [{"document": f"{key}.pdf"} for key in ("gone", "kept")]
    building = store.jobs.add(new_job("reindex", "2", arguments={"questions": asked}))
    failed = store.jobs.add(new_job("reindex", "3", arguments={"questions": asked}))
    store.jobs.update(failed.id, status="failed", error="gone.pdf is not ready.")
    assert store.answers.count_citing("gone") == 1

    store.documents.delete("gone")
    left = {each.id: store.answers.get(each.id) for each in store.answers.recent(["default"], 9)}
    assert left.keys() == {"other", "none"}
    assert (left["other"].citations, left["other"].alternatives) == ([citation("kept")], others[1:])
    assert left["none"].text == "Not in a deleted document, kept.pdf."
    assert store.jobs.get(building.id).arguments == {"questions": asked[1:]}
    assert "gone" not in repr([left, store.jobs.get(failed.id)])


def test_a_question_belongs_to_all_collections_that_it_was_put_to(store):
    ready(store, "a", collection="north", sector="steel")
    ready(store, "b", collection="south")
    collections, tags = store.documents.collections, {"sector": "steel"}
    assert collections(Scope(metadata=tags)) == ["north", "south"]
    assert collections(Scope(["north", "west"], metadata=tags)) == ["north", "west"]
    assert collections(Scope(["north", "south"], ["a"])) == ["north"]


def test_a_follow_up_is_hidden_from_those_who_cannot_read_what_it_follows(store):
    store.answers.add(Answer("Secret?", "not_found", "", id="a"), [], ["north", "south"], True)
    store.answers.add(Answer("And?", "not_found", "", id="b", follows="a"), [], ["north"], True)
    assert store.answers.recent(["north"], 9) == []
    assert len(store.answers.recent(["north", "south"], 9)) == 2


def test_facts_are_listed_by_sort_from_any_offset_less_the_hidden(store, monkeypatch):
    monkeypatch.setattr("store.sql.facts.DOCUMENTS_AT_ONCE", 2)
    chance, shown = random.Random(0), []
    for key in "abcde":
        figures, facts = ready(store, key, year="2023"), []
        for at in range(12):
            owner, unit = figures[at // 4], chance.choice(["t", "MWh"])
            period = Period(chance.choice([2022, 2023]), chance.choice(["", "Q2"]))
            ids = {"element_id": owner.id, "document_id": key, "position": at}
            facts.append(
                Fact("point", Label(), "1", owner.locations[0], 1, unit, period=period, **ids)
            )
        store.documents.revise(key)
        [(wanted, _)] = store.facts.keys(Scope(documents=[key]), 1, only_stale=True).values()
        store.facts.replace(key, facts, wanted)
        store.elements.correct(figures[0], Correction(hidden=key == "b"))
        shown += facts[4 * (key == "b") :]
    assert wanted.endswith("/2023/") and store.facts.keys(Scope(), 1, only_stale=True) == {}
    assert sorted(store.facts.units()) == ["MWh", "t"]
    some = [fact for fact in shown if (fact.period, fact.unit) == (Period(2023, "Q2"), "t")]
    for sort, expected in ((Sort(), shown), (Sort([2023], ["Q2"], ["t"]), some)):
        for skipped in range(0, len(expected) + 2, 3):
            assert list(store.facts.listed(Scope(), sort, skipped)) == expected[skipped:]
