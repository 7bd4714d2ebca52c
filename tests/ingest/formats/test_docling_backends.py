"""The private parts of Docling that Exhibit calls. An upgrade that moves one fails here."""

import inspect
import re
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.ingest.formats.laid_out import NEEDS_DOCLING

backends = pytest.importorskip("ingest.formats.docling_backends", reason=NEEDS_DOCLING)
MEND = "Check ingest/formats/docling_backends.py against this Docling, and then move the pin."


def test_the_installed_docling_is_the_pinned_one():
    project = (Path(__file__).parents[3] / "pyproject.toml").read_text()
    assert re.findall(r'docling-slim\[.*\]==(.*?)"', project) == [version("docling-slim")], MEND


def test_its_private_parts_are_where_they_were():
    slides = backends.mspowerpoint_backend.MsPowerpointDocumentBackend
    arguments = list(inspect.signature(slides._series_values).parameters)
    assert arguments == ["self", "ser", "x_chart", "max_rows"], MEND
    assert "self._backend = " in inspect.getsource(backends.InputDocument), MEND
    for module in (
        backends.msexcel_backend,
        backends.mspowerpoint_backend,
        backends.msword_backend,
    ):
        # Were it renamed, Docling would hand drawings to LibreOffice, which follows their links.
        assert "get_docx_to_pdf_converter()" in inspect.getsource(module), MEND
