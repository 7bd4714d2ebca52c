"""Ingest when things go wrong: bad files in a batch, kills, and pages that crash or hang."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from app.exhibit import worker_exhibit
from app.jobs.pipeline import reading
from app.jobs.pipeline.assembling import assemble
from app.jobs.pipeline.reading import _read as really_read
from app.jobs.runner import Runner
from app.use_cases import browsing, library, prompting, searching
from app.use_cases.bulk.entries import Entry, entries_at
from app.use_cases.deleting import delete_document
from app.use_cases.index_versions import writable_version
from app.workers import WorkerLost, worker_settings
from retrieval.search import Search
from store import blobs
from store.documents import Scope
from store.elements import Page
from store.errors import BadInput, Unavailable
from tests.running import environment, open_home, prose_pdf, run_exhibit, until


def pages(count):
    return [
        f"Depot {n} keeps {100 + n} spare rotors, which it inspects weekly. " * 5
        for n in range(count)
    ]


def test_a_bad_file_does_not_stop_its_batch(tmp_path):
    inputs = tmp_path / "in"
    (inputs / "deeper").mkdir(parents=True)
    (inputs / "a-empty.pdf").touch()
    (inputs / "~$lock.docx").write_text("left by Word")
    (inputs / "deeper" / "GOOD.PDF").write_bytes(prose_pdf(*pages(1), ""))
    (inputs / "old.doc").write_text("from Word 97")
    (inputs / "moved.pdf").symlink_to(inputs / "nowhere")
    (inputs / "loop").symlink_to(inputs)
    (inputs / os.fsdecode(b"r\xe9sum\xe9.pdf")).write_bytes(prose_pdf(""))
    done = run_exhibit(
        tmp_path / "home", "add", inputs, tmp_path / "absent.pdf", exits=1, workers=1
    )
    assert "a-empty.pdf is empty" in done.stderr
    assert "absent.pdf: No such file" in done.stderr
    assert "moved.pdf: No such file" in done.stderr
    assert all(f"skipped: {inputs / name}:" in done.stderr for name in ("old.doc", "loop"))
    assert "r\ufffdsum\ufffd.pdf" in done.stdout
    assert "2 document(s), 3 refused, 3 skipped. Pages: 2 blank, 1 text." in done.stdout


def test_a_folder_that_cannot_be_read_is_an_entry_to_refuse(tmp_path, monkeypatch):
    def scandir(path, real=os.scandir):
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    (tmp_path / "locked").mkdir()
    (tmp_path / "a.pdf").touch()
    monkeypatch.setattr(os, "scandir", scandir)  # permissions do not stop root
    entries = entries_at(str(tmp_path), Entry(library.Upload(Path(), "")))
    assert [(e.upload.name, e.skipped) for e in entries] == [("a.pdf", ""), ("locked", "")]


def test_a_prompt_that_fails_on_real_pages_jams_nothing(tmp_path):
    faulty = "{{ text }}{% if 'Depot' in text %}{{ section[7].upper() }}{% endif %}"
    (pdf := tmp_path / "depots.pdf").write_bytes(prose_pdf(*pages(1)))
    with open_home(tmp_path / "home") as exhibit, Runner(exhibit):
        prompting.save_prompt(exhibit, "text_passage", "Left behind: {{ text }}")
        writable_version(exhibit)
        prompting.save_prompt(exhibit, "text_passage", faulty)
        key = library.add_document(exhibit, library.Upload(pdf, pdf.name))[0].id
        until(lambda: not exhibit.store.jobs.open())
        [found] = browsing.as_indexed(exhibit, browsing.elements_on(exhibit, key, 1, None), None)
    assert found.description.text.startswith("Depot 0 keeps")
    assert "The prompt text_passage fails" in found.description.reason


@pytest.mark.parametrize("command", ["backup", "check"])
def test_a_mistyped_data_folder_is_no_success(tmp_path, command):
    arguments = [command, tmp_path / "backup"] if command == "backup" else [command]
    assert "Check EXHIBIT_HOME" in run_exhibit(tmp_path / "hoem", *arguments, exits=1).stderr
    assert list(tmp_path.iterdir()) == []


def hang_on_seven(document_id, number):
    if number == 7:
        time.sleep(3600)
    really_read(document_id, number)


def test_ingest_resumes_after_a_kill(tmp_path):
    home, pdf = tmp_path / "home", tmp_path / "depots.pdf"
    pdf.write_bytes(prose_pdf(*pages(14)))
    code = f"import app.cli, {__name__} as t; t.reading._read = t.hang_on_seven; app.cli.main()"
    adding = subprocess.Popen([sys.executable, "-c", code, "add", pdf], env=environment(home))
    until(lambda: len(list(home.glob("blobs/*/*"))) > 5)
    workers = psutil.Process(adding.pid).children()
    adding.kill()
    adding.wait()
    until(lambda: all(not w.is_running() or w.status() == psutil.STATUS_ZOMBIE for w in workers))
    with open_home(home) as exhibit:
        [document] = exhibit.store.documents.find(Scope())
        read = exhibit.store.pages.count(document.id)
        first_few = sorted((p.stat().st_mtime_ns, p) for p in home.glob("blobs/*/*"))[:4]
    assert document.status == "processing"
    assert 3 < read < 14

    added = json.loads(run_exhibit(home, "add", pdf, "--json", workers=1).stdout)
    assert added["pages"] == {"text": 14}
    assert all(path.stat().st_mtime_ns == written for written, path in first_few)
    hits = json.loads(run_exhibit(home, "search", "depot 13", "--json").stdout)["hits"]
    assert hits[0]["locations"][0]["page"] == 14


def crash_on_two_and_hang_on_three(document_id, number):
    if number == 2:
        os.abort()
    if number == 3:
        time.sleep(3600)
    really_read(document_id, number)


def test_a_page_that_crashes_or_hangs_fails_alone_and_can_be_retried(tmp_path, monkeypatch):
    pdf = tmp_path / "depots.pdf"
    pdf.write_bytes(prose_pdf(*pages(4)))
    with open_home(tmp_path / "home") as exhibit, Runner(exhibit):
        submit, lost_once = exhibit.workers.submit, {assemble}

        def faulty(task, *arguments, seconds=None):
            if task in lost_once:
                lost_once.remove(task)
                raise WorkerLost("it was killed from outside")
            if task is not reading._read:
                return submit(task, *arguments, seconds=seconds)
            limit = 1 if arguments[1] == 3 else seconds
            return submit(crash_on_two_and_hang_on_three, *arguments, seconds=limit)

        monkeypatch.setattr(exhibit.workers, "submit", faulty)
        key = library.add_document(exhibit, library.Upload(pdf, pdf.name))[0].id
        until(lambda: not exhibit.store.jobs.open())
        document, found = exhibit.store.documents.get(key), exhibit.store.pages.of(key)
        assert (document.status, document.error) == (
            "ready",
            "2 of 4 pages could not be read (2, 3).",
        )
        assert not lost_once
        assert "crashed" in found[1].reason
        assert "out of time" in found[2].reason
        assert searching.search(exhibit, Search("depot 3"))[0].locations[0].page == 4

        monkeypatch.undo()
        library.read_again(exhibit, key, "failed")
        until(lambda: not exhibit.store.jobs.open())
        document = exhibit.store.documents.get(key)
        assert (document.outcomes, document.error) == ({"text": 4}, None)
        assert searching.search(exhibit, Search("depot 2"))[0].locations[0].page == 3


@pytest.mark.parametrize(
    ("least_free", "refusal", "cause"),
    [(0, BadInput, "parser fault"), (2**62, Unavailable, "full")],
)
def test_a_file_that_cannot_be_opened_is_blamed_only_if_the_disk_has_room(
    tmp_path, monkeypatch, least_free, refusal, cause
):
    (file := tmp_path / "a.pdf").touch()
    monkeypatch.setattr(blobs, "LEAST_FREE_BYTES", least_free)
    with open_home(tmp_path / "home") as exhibit, pytest.raises(refusal, match=cause):
        monkeypatch.setattr(
            exhibit.upload_workers, "run", Mock(side_effect=ValueError("parser fault"))
        )
        library.add_document(exhibit, library.Upload(file, file.name))


def hang_with_a_note(document_id, number):
    (worker_settings().home / "reading").write_text(str(os.getpid()))
    time.sleep(3600)


def test_deleting_a_document_stops_the_page_that_is_being_read(tmp_path, monkeypatch):
    (pdf := tmp_path / "depots.pdf").write_bytes(prose_pdf(*pages(4)))
    monkeypatch.setattr(reading, "_read", hang_with_a_note)
    with open_home(tmp_path / "home") as exhibit, Runner(exhibit):
        key = library.add_document(exhibit, library.Upload(pdf, pdf.name))[0].id
        note = tmp_path / "home" / "reading"
        reader = int(until(lambda: note.exists() and note.read_text()))
        delete_document(exhibit, key)
        until(lambda: not psutil.pid_exists(reader), seconds=30)
        assert exhibit.workers.run(os.getpid, seconds=60) != reader


def read_slowly(document_id, number):
    time.sleep(0.5)
    worker_exhibit().store.pages.put(document_id, Page(number, "blank"))


@pytest.mark.parametrize("declared", [True, False])
def test_an_upload_does_not_wait_for_a_bulk_load(tmp_path, monkeypatch, declared):
    def add(name, page_count, bulk):
        (pdf := tmp_path / name).write_bytes(prose_pdf(*[name] * page_count))
        return library.add_document(exhibit, library.Upload(pdf, name, bulk=bulk))[0].id

    monkeypatch.setattr(reading, "_read", read_slowly)
    with open_home(tmp_path / "home") as exhibit, Runner(exhibit):
        store, size = exhibit.store, 40 if declared else 3
        load = [add(f"{n}.pdf", size, declared) for n in range(120 // size)]
        until(lambda: any(map(store.pages.count, load)))
        time.sleep(1)
        mine = add("mine.pdf", 1, False)
        until(lambda: store.documents.get(mine).status == "ready")
        assert sum(map(store.pages.count, load)) < 60


def test_help_imports_nothing_heavy():
    code = "import sys; from app.cli import build; build(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "sqlalchemy", "pydantic", "fastapi", "pymupdf", "dbos"} & set(loaded)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"embedder": "another/model"}, "exhibit reindex"),
        ({"workers": "many"}, "EXHIBIT_WORKERS"),
        ({"vlm_url": "http://127.0.0.1/v1"}, "EXHIBIT_VLM_MODEL"),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_mend(home, settings, named):
    assert named in run_exhibit(home, "search", "energy", exits=1, **settings).stderr
