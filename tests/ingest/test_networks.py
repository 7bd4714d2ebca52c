"""The networks are edited for speed. They must still give what their originals give."""

import cv2
import numpy as np
import pymupdf
import pytest

from fitting.ocr_weights import ORIGINAL, quantised, rounded
from ingest import ocr, ocr_models
from ingest.layout import network
from ingest.layout.canvas import Canvas
from ingest.layout.sessions import packaged, session
from tests.ingest.pages import new_page, notes_page, read


def printed(text):
    _document, page = new_page(width=330, height=24)
    page.insert_text((4, 17), text, fontname="tiro", fontsize=15)
    return cv2.resize(Canvas(page.get_displaylist()).pixels, (512, 48))


@pytest.mark.parametrize("job", ["det", "rec"])
def test_the_shipped_ocr_weights_are_those_that_the_script_makes(job):
    shipped = packaged("ingest", ocr_models.WEIGHTS.format(job)).read_bytes()
    made = quantised(packaged("rapidocr", ORIGINAL.format(job)).read_bytes())
    assert len(made) == len(shipped)
    # Processors add in other orders, which may tip a rounding or two.
    assert (np.frombuffer(made, np.uint8) != np.frombuffer(shipped, np.uint8)).mean() < 1e-4


@pytest.mark.parametrize("seed", range(4))
def test_the_quantised_recogniser_reads_figures_as_the_original_does(seed):
    a, b, c = np.random.default_rng(seed).integers(1000, 999_999, 3)
    line = printed(text := f"Scope 1 was {a:,} t, not ({b / 100:,.2f}) or ${c:,}")
    batch = cv2.dnn.blobFromImage(line, 1 / 127.5, mean=(127.5,) * 3)
    original = session("rapidocr", ORIGINAL.format("rec")).run(None, {"x": batch})[0][0]
    for best in original.argmax(axis=1), ocr_models.run_model("rec", line)[0].astype(int):
        letters = best[np.diff(best, prepend=0) != 0]
        assert "".join(ocr_models.alphabet()[at] for at in letters) == text


def test_rounding_keeps_each_rows_sum_and_moves_no_weight_by_a_step():
    rows = np.random.default_rng(0).normal(0, 20, (200, 96)).astype(np.float32)
    rows[0], rows[1] = 0, 0.999
    whole = rounded(rows)
    assert (whole == np.rint(whole)).all() and np.abs(whole - rows).max() < 1
    assert np.abs((whole - rows).sum(axis=1)).max() < 0.501


def test_a_logo_on_every_page_is_read_once(tmp_path, monkeypatch):
    document, logo = pymupdf.open(), cv2.imencode(".png", printed("Harbour Freight Lines"))[1]
    for _ in range(3):
        document.insert_pdf(notes_page()[0])
        document[-1].insert_image((60, 500, 390, 524), stream=logo.tobytes(), keep_proportion=False)
    jobs, model = [], ocr_models._model
    ocr_models.alphabet(), ocr_models.run_model.cache_clear()
    monkeypatch.setattr(ocr_models, "_model", lambda job: jobs.append(job) or model(job))
    read(document, tmp_path)
    assert jobs == ["det", "rec"]


def test_the_edited_segmentation_gives_the_originals_features(monkeypatch):
    _document, page = notes_page()
    canvas = Canvas(page.get_displaylist())
    boxes = [list(block[:4]) for block in page.get_text("blocks")] + [[590, 0, 700, 0.1]]
    fed, edited = [], session("pymupdf", network.MODELS + "feature_imf1.onnx", network._leaner)
    run = edited.run
    monkeypatch.setattr(edited, "run", lambda names, feed: fed.append(feed) or run(names, feed))
    ours = network.Segmentation(canvas)
    combined, logits = session("pymupdf", network.MODELS + "feature_imf1.onnx").run(None, *fed)
    pool = network._library().roi_pooling.extract_bbox_features_by_roi_pooling
    assert np.allclose(ours.logits, logits, atol=1e-3)
    assert np.allclose(ours.features(boxes), pool(combined, boxes, *canvas.box[2:]), atol=1e-3)


def test_a_render_has_the_pages_own_colours():
    _document, page = new_page()
    for at, colour in enumerate([(0, 0, 0), (0, 0, 1), (0, 1, 0)]):
        page.draw_rect((0, 100 * at, 100, 100 * at + 100), color=None, fill=colour)
    pixels = Canvas(page.get_displaylist()).pixels
    assert pixels[100:600:208, 100].tolist() == [[0, 0, 0], [0, 0, 255], [0, 255, 0]]


@pytest.mark.parametrize(("pair", "spaced"), [("ab", "a b"), ("12", "12"), (",2", ",2")])
def test_a_faint_space_parts_letters_and_never_a_number(pair, spaced):
    signs = dict(zip([0, 2], pair, strict=True))
    assert "".join(ocr._spaced(signs, np.array([0, 0.3, 0])).values()) == spaced
    assert ocr._spaced(signs, np.array([0.3, 0.01, 0.3])) == signs


def test_a_large_image_is_detected_in_parts_that_join_up(monkeypatch):
    _document, page = new_page(width=400, height=400)
    for row in range(25):
        page.insert_text(
            (20, 25 + 15 * row), f"Line {row} of the schedule runs on, " * 2, fontsize=10
        )
    image, sizes, run = Canvas(page.get_displaylist()).pixels, [], ocr.run_model
    monkeypatch.setattr(ocr, "DETECTED_AT_ONCE", 250_000)
    monkeypatch.setattr(
        ocr, "run_model", lambda job, part: sizes.append(part.size) or run(job, part)
    )
    strips = ocr.find_strips(image, 1.0)
    assert len(sizes) == 4 and max(sizes) <= 3 * 250_000
    assert len(strips) == 25 and all(strip.length > 550 for strip in strips)
