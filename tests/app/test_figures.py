"""Copies, triage and descriptions, through a real server."""

import threading

import pytest

from generation.trials import picture_request
from tests.ingest.figures.drawings import brochure, drawing, manual
from tests.running import served, until, upload
from tests.scripted_model import Fault, ScriptedModel

DRAWING = "Type: drawing\nTitle: Impeller\nUnits: mm\nSummary: A bore of 58 mm, for 4321 rpm.\n"
DATA = "Data:\n| Label | Value |\n|---|---|\n| Bore | 58 mm |\n| Stroke | 77 mm |"


class Describer:
    def __init__(self):
        self.down = threading.Event()

    def __call__(self, request):
        if self.down.is_set():
            return Fault(503)
        if "Sector:" in request.text:
            return "Sector: Industrials\nFramework: GRI, SASB"
        return "DECORATION" if "DECORATION" in request.text else DRAWING + DATA


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    describer = Describer()
    with (
        ScriptedModel(describer) as model,
        served(tmp_path_factory.mktemp("figures"), vlm_url=model.url, vlm_model="m") as client,
    ):
        client.model, client.describer = model, describer
        yield client


def figure_hits(client, query="bore", **filters):
    body = {"query": query, "kinds": ["figure"], **filters}
    return client.post("/v1/search", json=body).raise_for_status().json()["hits"]


def places(client, **filters):
    hits = figure_hits(client, **filters)
    return sorted(sorted((at["document_id"], at["page"]) for at in h["locations"]) for h in hits)


def wait_for_jobs(client):
    until(lambda: not client.get("/v1/jobs").json()["items"])


def test_copies_are_one_hit_across_documents_filters_and_deletions(client):
    part, revised = drawing(0), drawing(0, digit="9")
    first_pdf = manual([(part, {}), (revised, {}), (part, {"dpi": 130, "quality": 55})])
    second_pdf = manual([(part, {"scale": 0.75}), (revised, {"dpi": 200})])
    a = upload(client, first_pdf, collection="plant")["id"]
    b = upload(client, second_pdf, collection="plant", metadata='{"site": "north"}')["id"]
    c = upload(client, second_pdf, collection="elsewhere")["id"]

    together = [sorted([(a, 1), (a, 3), (b, 1)]), sorted([(a, 2), (b, 2)])]
    assert places(client, collections=["plant"]) == sorted(together)
    assert places(client, documents=[a]) == [[(a, 1), (a, 3)], [(a, 2)]]
    assert places(client, metadata={"site": "north"}) == [[(b, 1)], [(b, 2)]]
    assert places(client, collections=["elsewhere"]) == [[(c, 1)], [(c, 2)]]

    client.delete(f"/v1/documents/{a}").raise_for_status()
    assert places(client, collections=["plant"]) == [[(b, 1)], [(b, 2)]]
    upload(client, first_pdf, collection="plant")
    assert places(client, collections=["plant"]) == sorted(together)


def test_descriptions_follow_a_searchable_document_and_are_paid_for_once(client):
    wait_for_jobs(client)
    pdf, requests = brochure(), client.model.requests
    client.describer.down.set()
    requests.clear()
    document = upload(client, pdf, collection="first", metadata='{"sector": "Pumps"}')["id"]
    until(lambda: requests)
    assert places(client, documents=[document]) == [[(document, 1)], [(document, 2)]]

    client.describer.down.clear()
    wait_for_jobs(client)
    [hit] = figure_hits(client, "impeller", documents=[document])
    description = client.get(f"/v1/elements/{hit['element_id']}").json()["description"]
    assert "Impeller" in description and "Bore: 58 mm" in description
    assert "4321" not in description and "77" not in description
    report = client.get(f"/v1/documents/{document}/report").json()
    assert report["figures"]["decoration"] == {
        "it is the size of an icon": 1,
        "the model judged it decoration": 1,
    }
    assert (report["model"]["calls"], report["model"]["numbers_rejected"]) == (2, 2)
    metadata = client.get(f"/v1/documents/{document}").json()["metadata"]
    assert (metadata["sector"], metadata["framework"]) == ("Pumps", "GRI")

    requests.clear()
    again = upload(client, pdf, collection="second")["id"]
    wait_for_jobs(client)
    assert client.get(f"/v1/documents/{again}").json()["metadata"]["sector"] == "Industrials"
    assert client.get(f"/v1/documents/{again}/report").json()["figures"] == report["figures"]
    assert not requests


def test_a_picture_that_is_refused_alone_in_its_batch_is_given_up(client):
    wait_for_jobs(client)
    trial = picture_request().parts[0]
    client.model.play(lambda sent: "red" if sent.images in ([], [trial]) else Fault(400, "No."))
    try:
        document = upload(client, manual([(drawing(7), {})]), collection="refused")["id"]
        wait_for_jobs(client)
    finally:
        client.model.play(client.describer)
    assert [trial] in [request.images for request in client.model.requests]
    assert places(client, documents=[document]) == [[(document, 1)]]
