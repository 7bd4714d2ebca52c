"""Page-image search, end to end on SmolVLM with an untrained projection. It shows no recall."""

import numpy as np
import pymupdf
import pytest
from qdrant_client import QdrantClient
from typer.testing import CliRunner

from app import cli
from app.jobs.runner import Runner
from app.operations import backup
from app.operations.check import check
from app.use_cases import deleting, searching
from app.use_cases.reindex.plan import ReindexOptions
from app.use_cases.reindex.versions import start_reindex
from evaluation.questions import read_questions
from retrieval import page_images
from retrieval.index.server import ServerEngine
from retrieval.ranking import PAGE_IMAGE_WEIGHT
from retrieval.search import Search
from store.errors import BadInput
from tests.app.access.serving import client_of
from tests.real_model import SMALL
from tests.running import ended, open_home, upload

pytestmark = pytest.mark.filterwarnings("ignore:Payload indexes have no effect")
QUERY = "a flange with four bolts"
PAGES = 3


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """With only the first layer of each tower, so that a page takes a fraction of a second."""
    library = pytest.importorskip("sentence_transformers", reason="needs the `models` extra")
    pytest.importorskip("torch").manual_seed(0)
    folder = tmp_path_factory.mktemp("page-model")
    library.MultiVectorEncoder(
        SMALL,
        model_kwargs={"dtype": "float32"},
        processor_kwargs={"do_image_splitting": False},
        config_kwargs={f"{tower}_config": {"num_hidden_layers": 1} for tower in ("text", "vision")},
    ).save(str(folder), create_model_card=False)
    return str(folder)


def add(client, name):
    with pymupdf.open() as pdf:
        for number in range(1, PAGES + 1):
            page = pdf.new_page()
            page.insert_text((72, 100), f"Sheet {number} of the {name} set shows one cast part.")
            page.draw_circle((300, 400), 50 * number + len(name), fill=(0.3 * number, 0.2, 0.5))
        return upload(client, pdf.tobytes(), name)["id"]


def by_image(exhibit):
    hits = searching.search(exhibit, Search(QUERY, limit=50))
    return {
        (h.locations[0].document_id, h.locations[0].page): h.because["page_image"] for h in hits
    }


def by_plain_maxsim(exhibit, model, pages):
    asked = page_images.of_query(model, QUERY).astype(float)
    renders = [exhibit.store.pages.render(*page) for page in pages]
    patches = [page_images.of_render(model, render).astype(float) for render in renders]
    scores = np.array(
        [sum(max(token @ patch for patch in some) for token in asked) for some in patches]
    )
    scaled = PAGE_IMAGE_WEIGHT * (scores - scores.min()) / np.ptp(scores)
    return pytest.approx(dict(zip(pages, scaled, strict=True)), abs=0.03)


def test_page_images_from_the_plan_to_a_deletion(model, tmp_path, monkeypatch):
    (file := tmp_path / "questions.csv").write_text(f"question,document,pages\n{QUERY},first.pdf,2")
    questions = read_questions(file)
    with open_home(tmp_path / "home") as exhibit, Runner(exhibit):
        client = client_of(exhibit)
        gone = add(client, "first.pdf")
        said = CliRunner().invoke(cli.build(), ["reindex", "--page-model", model, "--dry-run"])
        assert "3 page images to encode" in said.stdout
        assert client.post("/v1/reindex", json={"page_model": model}).status_code == 422
        plan, job_id = start_reindex(exhibit, ReindexOptions(page_model=model), 0, questions, True)
        size = page_images.of_render(model, exhibit.store.pages.render(gone, 1)).nbytes
        assert (plan.page_images, plan.page_bytes) == (PAGES, 2 * PAGES * size)
        assert plan.page_seconds > 0 == plan.embeddings
        result = ended(client, f"/v1/jobs/{job_id}")["result"]
        assert (result["switched"], result["comparison"]["after"]["mean"]) == (True, 100)

        add(client, "later-one.pdf")
        assert len(found := by_image(exhibit)) == 2 * PAGES
        assert found == by_plain_maxsim(exhibit, model, list(found))
        key = page_images.render_key(
            exhibit.store.versions.active(), exhibit.store.pages.render(gone, 1)
        )
        assert exhibit.store.cache.get([key])
        deleting.delete_document(exhibit, gone)
        assert not exhibit.store.cache.get([key])
        assert len(found := by_image(exhibit)) == PAGES
        assert found == (expected := by_plain_maxsim(exhibit, model, list(found)))
        assert check(exhibit).faults == []
        backup.back_up(exhibit, tmp_path / "backup")

    # Into the other engine, from the stored vectors alone.
    monkeypatch.setattr("app.exhibit._engine", lambda _: ServerEngine(QdrantClient(":memory:")))
    monkeypatch.setattr("app.jobs.pipeline.page_vectors.of_render", None)
    with open_home(tmp_path / "restored") as exhibit:
        backup.restore(exhibit, tmp_path / "backup")
        assert by_image(exhibit) == expected
        client = client_of(exhibit)
        plan, _ = start_reindex(exhibit, ReindexOptions(page_model=""), 0, [], True)
        listed = client.get("/v1/versions").json()["items"]
    assert plan.reasons == [f"the page model changed from {model} to none"]
    assert [each["page_model"] for each in listed] == ["", model, ""]


@pytest.mark.parametrize("name", [SMALL, "sentence-transformers/all-MiniLM-L6-v2"])
def test_a_model_that_would_get_a_random_projection_is_refused(model, name):
    with pytest.raises(BadInput, match="not a late-interaction model"):
        page_images.dimension_of(name)
