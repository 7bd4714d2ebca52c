import pytest

from app.operations import backup
from app.operations.check import check
from app.sample.questions import QUESTIONS
from store.documents import Scope
from store.errors import BadInput, Conflict, Damaged
from store.sql.jobs import new_job
from tests.app.access.serving import client_of
from tests.holdings import differences, holdings, replies
from tests.running import open_home, run_exhibit


@pytest.fixture
def exhibit(home):
    with open_home(home) as exhibit:
        yield exhibit


def test_a_backup_beside_a_server_restores_to_the_same_results_and_citations(exhibit, tmp_path):
    home, folder, new_home = exhibit.settings.home, tmp_path / "backup", tmp_path / "new"
    (home / "glossary.txt").write_text("smelter, furnace\n")
    client = client_of(exhibit)
    before = replies(client)
    answer = client.post("/v1/ask", json={"question": QUESTIONS[0].question}).json()
    picture = answer["citations"][0]["image_url"]
    with exhibit.store.database.writing() as session:  # a write that is under way all the while
        session.add(new_job("optimise"))
        session.flush()
        assert "Backed up 1 document(s)" in run_exhibit(home, "backup", folder).stdout
    assert "Restored 1 document(s)" in run_exhibit(new_home, "restore", folder, workers=1).stdout
    with open_home(new_home) as restored:
        again = client_of(restored)
        assert differences(holdings(restored), holdings(exhibit)) == []
        assert replies(again) == before
        for path in (f"/v1/answers/{answer['id']}", picture):
            assert again.get(path).raise_for_status().content == client.get(path).content
        assert (check(restored).faults, restored.store.jobs.open()) == ([], [])
    assert (new_home / "glossary.txt").read_text() == "smelter, furnace\n"


def test_a_document_deleted_in_mid_backup_is_left_out_whole(exhibit, tmp_path, monkeypatch):
    store, copy_rows = exhibit.store, backup.copy_rows

    def copy_then_delete(*databases):
        copy_rows(*databases)
        store.files.sweep(store.documents.delete(*store.documents.ids(Scope())))

    monkeypatch.setattr(backup, "copy_rows", copy_then_delete)
    assert backup.back_up(exhibit, tmp_path / "backup") == backup.Copied(0, [])
    assert b"Brennock" not in (tmp_path / "backup" / "exhibit.db").read_bytes()


def test_a_backup_names_a_document_whose_file_is_damaged(exhibit, tmp_path, sample_pdf):
    next(exhibit.settings.home.glob("blobs/*/*")).write_bytes(b"torn")
    assert backup.back_up(exhibit, tmp_path / "backup") == backup.Copied(1, [sample_pdf.name])


def test_nothing_is_overwritten_and_no_broken_backup_is_restored(exhibit, tmp_path):
    backup.back_up(exhibit, folder := tmp_path / "backup")
    with pytest.raises(Conflict, match="not an empty folder"):
        backup.back_up(exhibit, folder)
    with pytest.raises(Conflict, match="in use"):
        backup.restore(exhibit, folder)
    with pytest.raises(BadInput, match="nowhere to move to"):
        backup.move(exhibit, exhibit.settings.home)
    with open_home(tmp_path / "new") as empty:
        with (folder / "exhibit.db").open("ab") as database:
            database.write(b"\0")
        with pytest.raises(Damaged, match="has changed"):
            backup.restore(empty, folder)
        (folder / backup.MANIFEST).unlink()
        with pytest.raises(BadInput, match="not a whole backup"):
            backup.restore(empty, folder)
        assert empty.store.documents.count(Scope()) == 0
