"""Read seeded pages of the kinds that pipelines get wrong, in random fonts, sizes and angles.

`python -m benchmarks seeded_pages [--count 20] [--first 0] [KIND...]` prints each fault, and how
many documents of each kind were read exactly.
"""

import argparse
import random
import tempfile
import textwrap
from pathlib import Path

import pymupdf

from store.geometry import Box
from store.grids import body_rows, column_labels, row_texts
from tests.ingest.pages import (
    all_text,
    box_of,
    garble,
    new_page,
    of_kind,
    outlines_of,
    read,
    right_aligned,
    scan_of,
)

FONTS = ["helv", "tiro", "cour", "tiit", "hebo", "tibo", "heit"]
PAPERS = [(595, 842), (612, 792), (842, 595)]
PARTS = ["rotor", "coupling", "manifold", "impeller", "damper", "nozzle", "actuator", "bearing"]
SENTENCES = [
    "Only trained staff may open the housing while the line is isolated.",
    "Keep the work area dry and return all tools to the marked cabinet.",
    "Report unusual noise or vibration to the supervisor before restarting.",
    "Worn seals are to be replaced with those listed in the catalogue.",
    "A permit is needed for any hot work within ten metres of the tank.",
]
ITEMS = ["Net sales", "Cost of sales", "Research and development", "Interest expense"]
ITEMS += ["Other income, net", "Income taxes", "Depreciation", "Purchases of equipment"]


class Made:
    """A page with a heading and a paragraph, in a style drawn by chance."""

    def __init__(self, chance):
        self.chance = chance
        self.font, self.size = chance.choice(FONTS), chance.choice([8, 9, 10, 11, 12, 14])
        self.document, self.page = new_page(None, *chance.choice(PAPERS))
        self.width, self.height = self.page.rect.br
        self.page.insert_text((60, 80), "Maintenance notes", fontname="hebo", fontsize=17)
        for at, line in enumerate(self.wrapped(" ".join(chance.sample(SENTENCES, 2)), 470)):
            self.write(60, 108 + at * 1.35 * self.size, line)

    def write(self, x, y, text, **options):
        self.page.insert_text((x, y), text, fontname=self.font, fontsize=self.size, **options)

    def length(self, text):
        return pymupdf.get_text_length(text, self.font, self.size)

    def wrapped(self, text, width):
        return textwrap.wrap(text, int(0.92 * width / self.length(text) * len(text)))

    def fact(self):
        value = self.chance.choice([self.chance.randint(101, 999), 111, 117, 331, 100, 88])
        text = f"Tighten the {self.chance.choice(PARTS)} bolts to a torque of {value} Nm."
        self.origin = self.chance.uniform(60, 110), self.chance.uniform(220, 480)
        self.write(*self.origin, text)
        return text, f"{value} Nm"

    def scanned(self, page):
        turn = self.chance.choice([0, 90, 180, 270])
        skew = self.chance.choice([0, self.chance.uniform(-1, 1), self.chance.uniform(-4, 4)])
        dpi = self.chance.choice([100, 150, 200, 300] if self.size > 9 else [150, 200, 300])
        return *scan_of(page, turn + skew, dpi), turn + skew


def found(elements, text, place):
    """The fault, if no one passage holds the text and lands on its place."""
    holders = [element for element in of_kind(elements, "text") if text in element.markdown]
    if len(holders) != 1:
        return f"{text!r} is in {len(holders)} passages: {all_text(elements)!r}"
    box = holders[0].locations[0].box
    if box.overlap(place) < 0.5 * min(box.area, place.area) or box.area > 0.25:
        return f"{box} is not on {place}"
    return None


def scans(made, reader):
    text, value = made.fact()
    document, page, angle = made.scanned(made.page)
    if made.chance.random() < 0.5:
        stamp = "Scanned by the records office, archive box 12, uncontrolled copy when printed"
        page.insert_text((40, page.rect.height - 20), stamp, fontsize=8)
    page.set_rotation(made.chance.choice([0, 0, 90, 180, 270]))
    turning = pymupdf.Matrix(angle + page.rotation)
    frame = made.page.rect * turning
    place = (made.page.search_for(text)[0] * turning) * frame.torect((0, 0, 1, 1))
    return found(reader(document), value, Box(*place))


def geometry(made, reader):
    text, _ = made.fact()
    left, top, right, bottom = (made.chance.uniform(0, 50) for _ in range(4))
    made.page.set_cropbox(pymupdf.Rect(left, top, made.width - right / 3, made.height - bottom))
    made.page.set_rotation(made.chance.choice([0, 90, 180, 270]))
    return found(reader(made.document), text, box_of(made.page, text))


def garbled(made, reader):
    text, value = made.fact()
    place = box_of(made.page, text)
    garble(made.page, made.chance.choice([*range(0x01, 0x20), *range(0x21, 0x40), 0xF020]))
    return found(reader(made.document), value, place)


def outlines(made, reader):
    text, value = made.fact()
    return found(reader(outlines_of(made.page)), value, box_of(made.page, text))


def hidden(made, reader):
    secret, chance = "Tighten all the bolts to a torque of 7654 Nm.", made.chance
    x, y = chance.uniform(60, 110), chance.uniform(220, 520)
    cover = x - 3, y - 1.2 * made.size, x + made.length(secret) + 3, y + 0.4 * made.size
    way = chance.choice(["white", "nearly white", "unpainted", "covered", "outside", "clear"])
    options = {
        "white": {"color": (1, 1, 1)},
        "nearly white": {"color": (0.98, 0.98, 0.98)},
        "unpainted": {"render_mode": 3},
        "clear": {"fill_opacity": 0},
    }
    made.write(x - 900 * (way == "outside"), y, secret, **options.get(way, {}))
    if way == "covered":
        shade, radius = chance.choice([0, 0.9, 1]), chance.choice([None, 0.2])
        made.page.draw_rect(cover, color=None, fill=(shade,) * 3, radius=radius)
        if shade == 0:
            y -= 60
    text = f"Tighten the {chance.choice(PARTS)} bolts to a torque of {chance.randint(10, 99)} Nm."
    made.write(x, y + chance.choice([0, 0, 1.2 * made.size, 40]), text)
    elements = reader(made.document)
    if "7654" in all_text(elements):
        return f"{way} text was read: {all_text(elements)!r}"
    return found(elements, text, box_of(made.page, text))


def columns(made, reader):
    chance = made.chance
    count = chance.choice([2, 2, 3] if made.size <= 10 else [2])
    gutter, pitch = chance.uniform(14, 50), made.size * chance.uniform(1.15, 1.6)
    width = (made.width - 120 + gutter) / count - gutter
    passages = [
        f"The {part} is supplied as a complete unit and is tested at the factory. Under "
        f"continuous duty it must be serviced after {chance.randint(100, 999)} hours of "
        "operation, whatever the load. Keep a record of each service with the unit."
        for part in chance.sample(PARTS, count)
    ]
    top = chance.uniform(190, 260)
    lines = [
        (top + at * pitch, 60 + column * (width + gutter), line)
        for column, passage in enumerate(passages)
        for at, line in enumerate(made.wrapped(passage, width))
    ]
    for y, x, line in sorted(lines):
        made.write(x, y, line)
    elements = reader(made.document)
    for column, passage in enumerate(passages):
        left = (60 + column * (width + gutter)) / made.width
        place = Box(left, top / made.height, left + width / made.width, lines[-1][0] / made.height)
        if fault := found(elements, passage, place):
            return fault
    if any(element.markdown.count("hours") > 1 for element in elements):
        return "two columns are in one passage"
    return None


def draw_rows(made, top, rows, ruling, flush_right):
    pitch, width = 1.9 * made.size, (made.width - 120) / len(rows[0])
    for at, row in enumerate(rows):
        y = top + at * pitch
        if ruling == "across":
            made.page.draw_line((60, y + pitch), (made.width - 60, y + pitch), width=0.4)
        if ruling == "striped" and at % 2:
            made.page.draw_rect((60, y, made.width - 60, y + pitch), color=None, fill=(0.9,) * 3)
        for column, text in enumerate(row):
            x, baseline = 60 + column * width, y + 1.3 * made.size
            if ruling == "grid":
                made.page.draw_rect((x, y, x + width, y + pitch), width=0.5)
            if flush_right and column > 1:
                right_aligned(made.page, x + width - 4, baseline, text, made.font, made.size)
            else:
                made.write(x + 4, baseline, text)


def fittings(chance, count):
    return [
        [
            f"FLG-{chance.randint(1000, 9999)}-{chance.choice('ABC')}",
            f"{chance.choice(['Elbow', 'Tee', 'Reducer'])}, {chance.randint(1, 9)} in",
            str(chance.randint(100, 999)),
            f"{chance.uniform(1, 60):.1f}",
        ]
        for _ in range(count)
    ]


def table_fault(elements, header, rows, squeeze=str):
    tables = [element.table for element in of_kind(elements, "table")]
    if len(tables) != 1:
        return f"{len(tables)} tables among {[(e.kind, e.markdown[:70]) for e in elements]}"
    read_rows = [column_labels(tables[0]), *map(row_texts, body_rows(tables[0]))]
    for got, wanted in zip([*read_rows, []], [header, *rows, []], strict=False):
        if list(map(squeeze, got)) != list(map(squeeze, wanted)):
            return f"{got} should be {wanted}"
    return None


def long_tables(made, reader):
    chance, header = made.chance, ["Part number", "Description", "Rating (psi)", "Mass (kg)"]
    made.size = min(made.size, 12)
    style = chance.choice(["grid", "grid", "across", "striped", "none"]), chance.random() < 0.5
    repeated, numbered = chance.random() < 0.4, chance.random() < 0.5
    top = chance.uniform(210, made.height - 160)
    made.page.insert_text((60, top - 8), "Table 4. Ratings of fittings", fontname="hebo")
    rows, count = [], chance.choice([2, 2, 3])
    for number in range(count):
        room = int((made.height - 60 - top) / (1.9 * made.size)) - 1
        part = fittings(chance, chance.randint(1, room) if number == count - 1 else room)
        draw_rows(made, top, [header] * (repeated or not number) + part, *style)
        if numbered:
            made.write(made.width / 2, made.height - 25, f"Page {number + 1}")
        rows, top = rows + part, 60
        if number < count - 1:
            made.page = new_page(made.document, made.width, made.height)[1]
    return table_fault(reader(made.document), header, rows)


def without_spaces(text):
    return text.replace(" ", "")


def scanned_tables(made, reader):
    header, rows = ["Part number", "Description", "Rating", "Mass"], fittings(made.chance, 7)
    made.size = min(made.size, 12)
    ruling = made.chance.choice(["grid", "across", "striped", "none"])
    draw_rows(made, 220, [header, *rows], ruling, made.chance.random() < 0.5)
    return table_fault(reader(made.scanned(made.page)[0]), header, rows, without_spaces)


def statements(made, reader):
    """Borderless, with brackets and with currency signs set apart; a third are scanned."""
    chance, made.size = made.chance, min(made.size, 11)
    years = [str(2024 - at) for at in range(chance.choice([2, 3]))]
    edges = [made.width - 60 - 85 * at for at in range(len(years))][::-1]
    rows = [
        [item, *(f"{chance.randint(10, 29999):,}" for _ in years)]
        for item in chance.sample(ITEMS, chance.randint(3, 8))
    ]
    for at, row in enumerate(rows):
        form = "${}" if at in (0, len(rows) - 1) else chance.choice(["{}", "({})"])
        row[1:] = map(form.format, row[1:])
    header, pitch = ["(In millions)", *years], made.size * chance.uniform(1.3, 2)
    for at, (label, *values) in enumerate([header, *rows]):
        y = 230 + at * pitch
        made.write(60, y, label)
        for edge, value in zip(edges, values, strict=True):
            right_aligned(made.page, edge, y, value.lstrip("$"), made.font, made.size)
            if value.startswith("$"):
                made.write(edge - 62, y, "$")
    document = made.scanned(made.page)[0] if chance.random() < 1 / 3 else made.document
    return table_fault(reader(document), header, rows, without_spaces)


KINDS = [scans, geometry, garbled, outlines, hidden, columns, long_tables, scanned_tables]
KINDS = {kind.__name__: kind for kind in (*KINDS, statements)}


def fault_in(kind, seed, folder):
    made = Made(random.Random(f"{kind} {seed}"))
    return KINDS[kind](made, lambda document: read(document, folder)[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(KINDS))
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--first", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for kind in arguments.kinds:
            right = 0
            for seed in range(arguments.first, arguments.first + arguments.count):
                fault = fault_in(kind, seed, Path(folder))
                right += not fault
                if fault:
                    print(f"  {kind} {seed}: {fault}", flush=True)
            print(f"{kind}: {right} of {arguments.count}", flush=True)


if __name__ == "__main__":
    main()
