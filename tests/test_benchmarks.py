"""The benchmarks take too long to run here, but none may be lost or fall behind the code."""

import re
from importlib import import_module

import pytest

from benchmarks.__main__ import FOLDER, listing, scripts
from tests.test_docs import PAGES


def test_every_script_is_listed_and_the_docs_name_no_other():
    runnable = {f.stem for f in FOLDER.rglob("[!_]*.py") if '== "__main__"' in f.read_text()}
    named = re.findall(
        r"python -m benchmarks[. ]([a-z][\w.]*)", "".join(p.read_text() for p in PAGES)
    )
    assert set(re.findall(r"(?m)^  (\w+)", listing())) == runnable >= set(named)


@pytest.mark.parametrize("name", scripts())
def test_it_imports(name):
    assert import_module(f"benchmarks.{scripts()[name].parent.name}.{name}").__doc__
