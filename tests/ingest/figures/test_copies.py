import random
from dataclasses import replace

import pytest
from PIL import Image, ImageChops

from ingest.figures.copies import same_figure
from ingest.figures.grouping import join_copies
from ingest.figures.picture_hash import BITS, hash_bands, near, picture_hash
from store.documents import Scope
from store.elements import Word
from tests.ingest.figures.drawings import drawing, placed
from tests.running import open_home

SEEDS = range(4)
COPIES = {
    "moved and shrunk": {"scale": 0.75, "at": (83.3, 411.7), "margin": 14},
    "enlarged": {"scale": 1.3, "at": (40.2, 90.6), "margin": 0},
    "as a JPEG": {"dpi": 200, "scale": 0.9},
    "as a poor JPEG": {"dpi": 120, "quality": 60},
    "with its caption": {"caption": "Figure 7. The housing, as fitted in Appendix B"},
}


def nominated(first, second):
    a, b = picture_hash(first), picture_hash(second)
    return near(a, b) and bool(set(hash_bands(a)) & set(hash_bands(b)))


def reading(figure, *texts):
    """The figure with these words, as OCR gave them."""
    element, crop = figure
    words = [Word(text, element.locations[0].box, 1, at) for at, text in enumerate(texts)]
    return replace(element, words=words, raster=True), crop


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("how", COPIES)
def test_a_copy_is_nominated_and_confirmed(seed, how):
    original, copy = placed(drawing(seed)), placed(drawing(seed), **COPIES[how])
    assert nominated(original[1], copy[1])
    assert same_figure(*original, *copy)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("change", [{"digit": "9"}, {"extra_line": True}])
@pytest.mark.parametrize("dpi", [None, 150])
def test_a_revision_stays_apart_even_when_ocr_read_nothing(seed, change, dpi):
    original, revision = placed(drawing(seed)), placed(drawing(seed, **change), 0.9, dpi=dpi)
    assert not same_figure(*original, *revision)
    assert not same_figure(*revision, *original)


@pytest.mark.parametrize("seed", range(6))
def test_a_revised_label_beside_the_picture_counts_under_another_caption(seed):
    original = placed(drawing(seed), dpi=150, caption="Figure 1. The housing")
    revision = placed(drawing(seed, digit="3"), dpi=150, caption="Figure 9. The housing again")
    assert not same_figure(*original, *revision)


def test_words_decide_where_pixels_agree():
    figure = placed(drawing(0))
    assert not same_figure(*reading(figure, "Bore", "58"), *reading(figure, "Bore", "5.8"))
    assert same_figure(*reading(figure, "Bore", "58", "12"), *reading(figure, "8ore", "58", "12"))
    assert same_figure(*reading(figure, "Bore", "58", "12"), *reading(figure, "58"))


def test_two_years_of_a_chart_stay_apart_though_only_the_caption_says_so():
    element, crop = placed(drawing(1))
    earlier, later, renumbered = (
        replace(element, caption=caption)
        for caption in ["Figure 2. Use in 2022", "Figure 2. Use in 2023", "Figure 5. Use in 2022"]
    )
    assert not same_figure(earlier, crop, later, crop)
    assert same_figure(earlier, crop, renumbered, crop)


def test_other_colours_make_another_figure():
    element, crop = placed(drawing(1))
    red, green, blue = crop.split()
    swapped = Image.merge("RGB", (blue, green, red))
    assert ImageChops.difference(crop, swapped).getbbox()
    assert not same_figure(element, crop, element, swapped)


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 2), (40, 40)])
def test_degenerate_crops_are_compared_without_an_error(size):
    element, crop = placed(drawing(0))
    flat = Image.new("RGB", size, "grey")
    assert 0 <= picture_hash(flat) < 2**63
    assert not same_figure(element, crop, element, flat)
    assert not same_figure(element, flat, element, Image.new("RGB", size, "red"))


def test_hashes_four_bits_apart_always_share_a_key():
    rng = random.Random(0)
    for _ in range(300):
        first = rng.getrandbits(BITS)
        second = first ^ sum(1 << bit for bit in rng.sample(range(BITS), 4))
        assert set(hash_bands(first)) & set(hash_bands(second))


def test_unrelated_hashes_rarely_share_a_key():
    rng = random.Random(0)
    keys = [key for _ in range(2000) for key in hash_bands(rng.getrandbits(BITS))]
    assert len(keys) - len(set(keys)) < 40  # of two million pairs


def test_a_label_that_layout_took_for_the_caption_still_counts():
    (a, a_crop), (b, b_crop) = placed(drawing(0)), placed(drawing(0, digit="9"))
    a.caption, b.caption = "Bore 58 mm", "Bore 59 mm"
    assert not same_figure(a, a_crop, b, b_crop)


def test_a_copy_under_another_heading_is_still_a_copy():
    figures = []
    for title, dpi in [("Appendix 1", None), ("4.2 Spare parts", 200)]:
        element, crop = placed(drawing(0), caption=title, dpi=dpi)
        figures += [replace(element, caption=title), crop]
    assert same_figure(*figures)


def test_a_label_left_just_outside_the_box_counts_too():
    inside, crop = placed(drawing(1))
    rest = [word for word in inside.words if word.text not in ("Bore", "58", "mm")]
    outside, revised = (
        replace(inside, words=rest, neighbours=f"Refit every seal. Bore {bore} mm")
        for bore in (58, 59)
    )
    assert same_figure(inside, crop, outside, crop)
    assert not same_figure(inside, crop, revised, crop)
    assert not same_figure(outside, crop, revised, crop)


def test_a_copy_whose_label_was_not_read_does_not_link_two_revisions(home):
    figure = placed(drawing(0))
    labels = {"unread": [], "original": ["58"], "revision": ["59"], "copy": ["59"]}
    with open_home(home) as exhibit:
        store = exhibit.store
        [document_id] = store.documents.ids(Scope())
        figures = [
            replace(reading(figure, *texts)[0], id=name, document_id=document_id)
            for name, texts in labels.items()
        ]
        store.elements.replace(document_id, figures)
        for at, each in enumerate(figures):
            mark = picture_hash(figure[1]) ^ 1 << [0, 1, 2, 2][at]
            join_copies(store, "default", each, mark, lambda _: figure[1])
        groups = store.copies.groups(list(labels))
    assert groups["unread"] == groups["original"] != groups["revision"] == groups["copy"]


def test_a_label_may_be_the_caption_of_one_copy_alone():
    element, crop = placed(drawing(1))
    assert same_figure(replace(element, caption="Bore 58 mm"), crop, element, crop)


def test_a_faint_line_across_a_dark_bar_makes_a_revision():
    original, revision = placed(drawing(305), 1.3), placed(drawing(305, extra_line=True), 0.9)
    assert not same_figure(*revision, *original)


def test_a_deleted_figure_that_named_its_group_joins_it_again(home):
    element, crop = placed(drawing(0))
    with open_home(home) as exhibit:
        store = exhibit.store
        [document_id] = store.documents.ids(Scope())
        first, second = (replace(element, id=name, document_id=document_id) for name in "ab")
        store.elements.replace(document_id, [first, second])
        for figure in (first, second):
            join_copies(store, "default", figure, 1, lambda _: crop)
        store.elements.replace(document_id, [second])
        store.elements.replace(document_id, [first, second])
        join_copies(store, "default", first, 1, lambda _: crop)
        shown = store.hits.showable(["a", "b"], Scope())
    assert shown["a"].copy_group == shown["b"].copy_group == "a"
