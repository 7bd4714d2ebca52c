"""Real embedders and a real cross-encoder."""

import numpy as np
import pytest

from app.use_cases import searching
from retrieval.embedder import DEFAULT_EMBEDDER, embed
from retrieval.search import Search
from store.errors import Unavailable
from tests.running import open_home

TEXTS = ["The pump moves forty litres a minute.", "Directors are elected every three years."]


@pytest.fixture
def extra():
    pytest.importorskip("sentence_transformers", reason="needs the `models` extra")


def test_the_default_embedder_matches_by_meaning():
    asked = embed(DEFAULT_EMBEDDER, ["flow rate", "term of board members"], as_query=True)
    assert (asked @ embed(DEFAULT_EMBEDDER, TEXTS).T).argmax(axis=1).tolist() == [0, 1]


def test_a_vector_depends_on_its_cleaned_text_alone():
    alone = embed(DEFAULT_EMBEDDER, ["efficient flow"])[0]
    assert np.array_equal(alone, embed(DEFAULT_EMBEDDER, [TEXTS[0] * 99, "eﬃcient \n ﬂow"])[1])


def test_the_default_is_close_to_the_full_model(extra):
    full = embed("sentence-transformers/all-MiniLM-L6-v2", TEXTS)
    assert ((full * embed(DEFAULT_EMBEDDER, TEXTS)).sum(axis=1) > 0.97).all()


def test_a_folder_with_no_model_is_an_error_that_names_it(extra, tmp_path):
    with pytest.raises(Unavailable, match="could not be loaded"):
        embed(str(tmp_path), TEXTS)


def test_a_cross_encoder_reranks(extra, home):
    with open_home(home, reranker="cross-encoder/ms-marco-MiniLM-L6-v2") as exhibit:
        hits = searching.search(exhibit, Search("How much was invested in furnace upgrades?"))
        assert "€48 million" in exhibit.store.elements.get(hits[0].element_id).markdown
    gains = [hit.because["cross_encoder"] for hit in hits]
    assert gains[0] == max(gains) > min(gains)
