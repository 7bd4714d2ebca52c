import hashlib
import json
from pathlib import Path

import openpyxl
import pytest

from app.use_cases.bulk.adding import DownloadOptions, add_all
from app.use_cases.bulk.entries import Entry, entries_at
from app.use_cases.bulk.failures import write_failures
from app.use_cases.bulk.manifest import looks_like_manifest, read_manifest
from app.use_cases.library import Upload
from store.errors import BadInput
from tests.app.bulk.site import Reply, Site
from tests.running import open_home, prose_pdf, run_exhibit

LIKE = Entry(Upload(Path(), "", "reports", {"batch": "7", "year": "2000"}))
NOWHERE = "http://127.0.0.1/a.pdf"  # only ever parsed


def entries(folder, text):
    (folder / "m.csv").write_text(text)
    return list(read_manifest(folder / "m.csv", LIKE))


def workbook(path, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


def test_columns_become_tags_but_never_the_password(tmp_path):
    first, second = entries(
        tmp_path,
        "Reports to load\n\n;File Path;Company Name;Fiscal Year;Sector;Password;Collection\n"
        f"0;a.pdf;Acme;2,023.0;Steel;hush;\n1;{NOWHERE};Nordvik;;;;ships\n",
    )
    assert first.upload == Upload(
        tmp_path / "a.pdf",
        "a.pdf",
        "reports",
        {"batch": "7", "year": "2023", "company": "Acme", "sector": "Steel"},
        "hush",
    )
    assert (second.url, second.upload.collection, second.place) == (
        NOWHERE,
        "ships",
        "m.csv, line 5",
    )
    assert second.upload.metadata == {"batch": "7", "year": "2000", "company": "Nordvik"}


def test_paths_are_found_however_they_are_spelt(tmp_path):
    (tmp_path / "in here").mkdir()
    (file := tmp_path / "in here" / "a.pdf").touch()
    spellings = ["in here/a.pdf", r"in here\a.pdf", str(file), file.as_uri(), "in here"]
    assert [e.upload.path for e in entries(tmp_path, "\n".join(["path", *spellings]))] == [file] * 5


def test_a_url_is_used_when_the_file_beside_it_is_not_there(tmp_path):
    (tmp_path / "here.pdf").touch()
    here, away = entries(tmp_path, f"filename,url\nhere.pdf,{NOWHERE}\naway.pdf,{NOWHERE}\n")
    assert (here.url, away.url, away.upload.name) == ("", NOWHERE, "away.pdf")


def test_a_manifest_that_could_be_misread_is_refused(tmp_path):
    with pytest.raises(BadInput, match="Head that column with one of: path"):
        entries(tmp_path, "company,year\nAcme,2023\n")
    with pytest.raises(BadInput, match="two columns headed 'year'"):
        entries(tmp_path, "path,year,Year\na.pdf,2023,2024\n")


def test_a_workbook_of_data_is_not_taken_for_a_manifest(tmp_path):
    listing = workbook(tmp_path / "m.xlsx", ["URL", "Year"], [NOWHERE, 2023])
    assert looks_like_manifest(listing)
    assert next(read_manifest(listing, LIKE)).upload.metadata["year"] == "2023"
    data = workbook(tmp_path / "d.xlsx", ["Site", "URL"], ["Aldmoor", "http://127.0.0.1/aldmoor"])
    assert not looks_like_manifest(data)


def test_the_list_of_failures_reads_back_as_the_same_entries(tmp_path):
    listed = entries(tmp_path, f"path,note,password\na.pdf,=1+1,hush\n{NOWHERE},é,\n")
    write_failures(tmp_path / "out" / "f.jsonl", [(entry, "It failed.") for entry in listed])
    again = list(read_manifest(tmp_path / "out" / "f.jsonl", Entry(Upload(Path(), ""))))
    assert "hush" not in (tmp_path / "out" / "f.jsonl").read_text()
    for before, after in zip(listed, again, strict=True):
        assert (after.location, after.upload.collection) == (before.location, "reports")
        assert after.upload.metadata == before.upload.metadata


def test_a_folder_gives_its_documents_and_no_hidden_or_lock_file(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ["b.PDF", "sub/a.docx", "~$a.docx", ".c.pdf", "notes.log"]:
        (tmp_path / name).touch()
    entries = list(entries_at(str(tmp_path), LIKE))
    assert [entry.upload.name for entry in entries if not entry.skipped] == ["b.PDF", "a.docx"]
    assert sum(bool(entry.skipped) for entry in entries) == 3


def test_downloads_are_checked_and_what_is_known_is_not_fetched_again(tmp_path):
    old, new = prose_pdf("Water use was 10 megalitres."), prose_pdf("Water use was 11 megalitres.")
    sha256 = hashlib.sha256(old).hexdigest()
    pages = {"/a.pdf": [Reply(old), Reply(new)], "/wall?key=hush": [Reply(b"<html>Sign in</html>")]}
    with Site(pages) as site, open_home(tmp_path / "home") as exhibit:

        def add(row, refresh=False):
            site.asked.clear()
            listed = entries(tmp_path, f"url,sha256,collection\n{site.url}{row}")
            [added] = add_all(exhibit, listed, DownloadOptions(0, refresh))
            return added.document_id or added.refusal, site.asked[1:]

        first, asked = add("/a.pdf")
        assert asked == ["/a.pdf"]
        assert add("/a.pdf") == add(f"/mirror.pdf,{sha256.upper()}") == (first, [])
        copy, asked = add("/a.pdf,,other")
        assert (exhibit.store.documents.get(copy).collection, asked) == ("other", [])
        newer, _ = add("/a.pdf", refresh=True)
        assert newer != first and add("/a.pdf") == (newer, [])
        assert "not the manifest's" in add(f"/a.pdf,{'0' * 64}")[0]
        assert "not a SHA-256" in add("/a.pdf,../../exhibit.db")[0]
        refusal, _ = add("/wall?key=hush")
        assert "gives a web page" in refusal and "hush" not in refusal


def test_add_goes_on_past_failures_and_its_list_retries_them(tmp_path):
    home = tmp_path / "home"
    (tmp_path / "a.pdf").write_bytes(prose_pdf("Acme used 10 megalitres of water."))
    later = Reply(prose_pdf("Nordvik used 20 megalitres of water."))
    with Site({"/b.pdf": [Reply(status=404), later]}) as site:
        rows = [["a.pdf", "Acme"], [f"{site.url}/b.pdf", "Nordvik"], [None, "Lost"]]
        manifest = workbook(tmp_path / "m.xlsx", ["Path or URL", "Company"], *rows)
        first = run_exhibit(home, "add", manifest, "--pause", 0, "--json", exits=1, workers=1)
        result = json.loads(first.stdout)
        assert "m.xlsx, line 3" in first.stderr and "m.xlsx, line 4" in first.stderr
        again = run_exhibit(home, "add", result["failures_file"], "--json", exits=1, workers=1)
    added = [*result["items"], *json.loads(again.stdout)["items"]]
    assert [(each["name"], each["status"], each["metadata"]["company"]) for each in added] == [
        ("a.pdf", "ready", "Acme"),
        ("b.pdf", "ready", "Nordvik"),
    ]
    assert len(json.loads(again.stdout)["refused"]) == 1
