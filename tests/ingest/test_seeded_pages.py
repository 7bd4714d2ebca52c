"""Pages of each troublesome kind, in fonts, sizes and angles drawn by chance."""

import pytest

from benchmarks.reading.seeded_pages import KINDS, fault_in


@pytest.mark.parametrize("seed", [1, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_a_seeded_page_is_read_exactly(tmp_path, kind, seed):
    assert fault_in(kind, seed, tmp_path) is None


@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        pytest.param("garbled", 105, id="only spaces, capitals and digits are garbled"),
        pytest.param("long_tables", 121, id="one row on the last page"),
        pytest.param("scanned_tables", 104, id="a slight skew and few long lines"),
        pytest.param("scanned_tables", 108, id="a lone 1 in serif type"),
        pytest.param("statements", 203, id="scanned signs far from their figures"),
    ],
)
def test_rare_pages_are_read_exactly(tmp_path, kind, seed):
    assert fault_in(kind, seed, tmp_path) is None
