"""Two libraries are called past their public parts. An upgrade has to be looked at."""

from importlib.metadata import version

import pytest


@pytest.mark.parametrize(
    ("package", "checked", "caller"),
    [
        ("pymupdf", "2.2", "ingest/layout/network.py"),
        ("pymupdf-layout", "2.2", "ingest/layout/network.py"),
        ("rapidocr", "3.10.1", "fitting/ocr_weights.py"),
    ],
)
def test_the_version_is_the_one_that_its_caller_was_written_for(package, checked, caller):
    assert version(package) == checked, (
        f"{caller} uses private parts of {package} {checked}. Check it against {version(package)}, "
        "run tests/ingest and the grids benchmark, and then change the version here."
    )
