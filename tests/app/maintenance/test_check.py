"""Each kind of damage is done by hand to a real data folder, then found and mended."""

import hashlib
import io
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from app.operations import check as checking
from app.operations.cleanup import Cleanup
from app.operations.repair import repair
from app.use_cases import library
from retrieval.index.engine import PAGE_BM25, IndexPoint
from store.documents import Document, Scope
from store.errors import Conflict
from store.sql.audit import Audit
from tests.holdings import differences, do_an_analysts_work, holdings, is_settled
from tests.running import open_home, run_exhibit

INDEX = "exhibit-v1"


@pytest.fixture
def exhibit(home, monkeypatch):
    monkeypatch.setattr(checking, "SECOND_LOOK_SECONDS", 0)
    with open_home(home) as exhibit:
        yield exhibit


def by_hand(exhibit, statement):
    with closing(sqlite3.connect(exhibit.settings.home / "exhibit.db")) as database, database:
        assert database.execute(statement).rowcount


def sample(exhibit):
    return exhibit.store.documents.ids(Scope())[0]


def render(exhibit, page):
    return exhibit.store.blobs.path(Audit(exhibit.store.database).renders(sample(exhibit))[page])


def original(exhibit):
    return exhibit.store.blobs.path(exhibit.store.documents.source(sample(exhibit)).original)


def stray_blob(exhibit):
    exhibit.store.blobs.put(hashlib.sha256(b"stray").hexdigest(), io.BytesIO(b"stray"))


def stray_point(exhibit):
    exhibit.engine.upsert(INDEX, [IndexPoint(1, {"document": "gone"}, {PAGE_BM25: {1: 1.0}})])


def sql(statement):
    return lambda exhibit: by_hand(exhibit, statement)


MENDABLE = {
    "render missing": ("render", lambda exhibit: render(exhibit, 1).unlink()),
    "render corrupt": ("render", lambda exhibit: render(exhibit, 6).write_bytes(b"torn")),
    "claim lost": (
        "claim",
        sql("DELETE FROM blob_use WHERE digest = (SELECT sha256 FROM document)"),
    ),
    "page lost": ("pages", sql("DELETE FROM page WHERE number = 4")),
    "element corrupt": ("elements", sql("UPDATE element SET content = x'00' WHERE position = 2")),
    "descriptions lost": ("elements", sql("DELETE FROM description")),
    "stray row": ("orphaned_rows", sql("INSERT INTO tag VALUES ('gone', 'year', '1999')")),
    "points lost": ("points", lambda exhibit: exhibit.engine.delete(INDEX, sample(exhibit))),
    "stray point": ("orphaned_points", stray_point),
    "stray index": ("orphaned_index", lambda exhibit: exhibit.engine.create("exhibit-v9", 2)),
    "stray blob": ("orphaned_blob", stray_blob),
}
DAMAGE = MENDABLE | {
    "facts lost": ("facts", sql("DELETE FROM fact")),
    "fact corrupt": ("facts", sql("UPDATE fact SET content = x'00' WHERE serial = 2")),
    "job lost": ("stalled", sql("UPDATE document SET status = 'processing'")),
    "index lost": ("index", lambda exhibit: exhibit.engine.drop(INDEX)),
    "file corrupt": ("source", lambda exhibit: original(exhibit).write_bytes(b"torn")),
}


def kinds(exhibit, quick=False):
    return [fault.kind for fault in checking.check(exhibit, quick).faults]


@pytest.mark.parametrize("name", DAMAGE)
def test_each_kind_of_damage_is_found_and_named(exhibit, name):
    kind, damage = DAMAGE[name]
    assert kinds(exhibit) == []
    damage(exhibit)
    assert kinds(exhibit) == [kind]
    assert kinds(exhibit, quick=True) == ([] if name.endswith("corrupt") else [kind])


def test_one_repair_brings_back_all_that_can_be_derived(home):
    with open_home(home) as exhibit:
        before = holdings(exhibit)
        for _, damage in MENDABLE.values():
            damage(exhibit)
    report = json.loads(run_exhibit(home, "check", "--repair", "--json", workers=1).stdout)
    assert report["faults"] == []
    assert {each["kind"] for each in report["repaired"]} == {k for k, _ in MENDABLE.values()}
    with open_home(home) as exhibit:
        assert differences(holdings(exhibit), before) == []


def test_a_lost_index_is_rebuilt_and_a_lost_file_comes_back_by_adding_it(exhibit, sample_pdf):
    before = holdings(exhibit)
    original(exhibit).unlink()
    exhibit.engine.drop(INDEX)
    repair(exhibit, checking.check(exhibit))
    assert kinds(exhibit) == ["source"]
    assert not library.add_document(exhibit, library.Upload(sample_pdf, "again.pdf"))[1]
    assert kinds(exhibit) == []
    assert differences(holdings(exhibit), before) == []


def test_facts_are_made_again_and_lost_work_of_people_is_named(exhibit):
    do_an_analysts_work(exhibit)
    before = holdings(exhibit)
    by_hand(exhibit, "DELETE FROM fact WHERE serial > 5")
    repair(exhibit, checking.check(exhibit))
    assert differences(holdings(exhibit), before) == [] == kinds(exhibit)
    for table in ("repair", "questionnaire_cell", "answer"):
        by_hand(exhibit, f"UPDATE {table} SET content = x'00'")
    repair(exhibit, checking.check(exhibit))
    assert kinds(exhibit) == ["records"] * 3


def test_repair_deletes_nothing_when_the_database_is_the_thing_lost(home):
    for file in home.glob("exhibit.db*"):
        file.unlink()
    blobs = sorted(home.glob("blobs/*/*"))
    refusal = run_exhibit(home, "check", "--repair", exits=1).stderr
    assert "unknown to this database, so nothing was changed" in refusal
    assert sorted(home.glob("blobs/*/*")) == blobs != []


def test_an_interrupted_upload_and_deletion_are_no_fault_and_are_cleared(exhibit):
    store = exhibit.store
    store.documents.delete(sample(exhibit))
    store.documents.reserve(Document("half", "half.pdf"), "")
    store.files.keep("half", io.BytesIO(b"half"))
    (left := exhibit.settings.home / "incoming" / "left").mkdir(parents=True)
    report = checking.check(exhibit)
    assert (report.faults, len(report.under_way)) == ([], 2)
    with library.scratch_folder(exhibit):  # as an upload that is still running does
        Cleanup(exhibit).run(jobs_are_idle=True)
        assert list(store.documents.reserved()) == ["half"]
    Cleanup(exhibit).run(jobs_are_idle=True)
    assert is_settled(exhibit) and not left.exists()
    assert (list(store.blobs.digests()), exhibit.engine.counts(INDEX)) == ([], {})


def test_data_from_a_newer_release_is_refused_untouched(home):
    def contents():
        return {file: file.read_bytes() for file in home.rglob("*") if file.is_file()}

    shutil.rmtree(home / "index")  # its files are large and mostly empty
    with open_home(home) as exhibit:
        by_hand(exhibit, "UPDATE alembic_version SET version_num = '9999'")
    before = contents()
    with pytest.raises(Conflict, match="newer Exhibit"):
        open_home(home)
    assert contents() == before
