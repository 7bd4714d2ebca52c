"""The docs name every command and setting, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from typer.main import get_command, get_group

from app.cli import build
from app.operations.settings import ServerSettings
from app.settings import Settings
from tests.running import prose_pdf, run_exhibit

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_every_command_is_listed():
    listed = set(re.findall(r"`exhibit ([a-z]+)", (ROOT / "docs/cli.md").read_text()))
    assert listed == set(get_command(build()).commands)


def test_no_command_hides_another():
    groups = [group.typer_instance for group in build().registered_groups]
    names = [name for group in groups for name in get_group(group).commands]
    assert len(names) == len(set(names)) > 20


def test_every_setting_is_explained():
    named = set(re.findall(r"EXHIBIT_(\w+)", "".join(page.read_text() for page in PAGES)))
    assert {name.upper() for name in Settings.model_fields | ServerSettings.model_fields} <= named


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text()))
    assert listed == {page.name for page in PAGES[1:]}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_readmes_commands_add_a_report_and_answer_from_it(tmp_path, monkeypatch):
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports/acme.pdf").write_bytes(prose_pdf("Scope 1 emissions were 344 t in 2024."))
    monkeypatch.chdir(tmp_path)
    add, ask = re.findall(r"(?m)^\.venv/bin/exhibit ((?:add|ask) .*)", PAGES[0].read_text())
    run_exhibit(tmp_path / "home", *shlex.split(add))
    assert "344 t in 2024" in run_exhibit(tmp_path / "home", *shlex.split(ask)).stdout
