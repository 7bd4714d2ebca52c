"""The sustainability report of Tarnwick Glass, a company that does not exist."""

import io
import random
from pathlib import Path

import pymupdf
from PIL import Image, ImageChops, ImageFilter

from app.sample import figures
from app.sample.canvas import (
    CAPTION,
    COLUMN,
    DEEP,
    HEADING,
    INK,
    LEFT,
    MINT,
    RIGHT,
    SMALL,
    TITLE,
    WHITE,
    WIDTH,
    Canvas,
    Style,
)
from store.pictures import jpeg

NAME = "tarnwick-sustainability-2025.pdf"
COMPANY = "Tarnwick Glass"
REPORT = "Sustainability Report 2025"
LOOP_CAPTION = "Heat recovery loop at the Dunmarrow plant"


def write_sample(path: Path) -> None:
    """The same bytes every time, so that a second demo finds the report already ingested."""
    with pymupdf.open() as document:
        for write_page in (_cover, _climate, _resources, _operations, _assurance, _targets):
            write_page(document)
        document.set_metadata({"title": f"{COMPANY} {REPORT}", "author": COMPANY})
        path.write_bytes(document.tobytes(garbage=3, deflate=True, no_new_id=True))


def _chapter(document: pymupdf.Document, title: str) -> Canvas:
    canvas = Canvas(document)
    canvas.text(LEFT, 40, COMPANY, Style(8, DEEP).bold())
    canvas.text(RIGHT, 40, REPORT, SMALL, "right")
    canvas.line([(LEFT, 48), (RIGHT, 48)])
    canvas.text(LEFT, 98, title, TITLE)
    _footer(canvas)
    return canvas


def _footer(canvas: Canvas) -> None:
    canvas.text(LEFT, 812, "A sample document. The company and its figures are made up.", SMALL)
    canvas.text(RIGHT, 812, str(canvas.page.number + 1), SMALL, "right")


def _cover(document: pymupdf.Document) -> None:
    canvas = Canvas(document)
    canvas.box(0, 0, WIDTH, 330, DEEP)
    figures.bottles(canvas, 379, 330)
    canvas.text(LEFT, 84, COMPANY, Style(16, MINT).bold())
    canvas.prose(LEFT, 212, 300, REPORT, Style(38, WHITE).bold())
    canvas.text(LEFT, 382, "The year at a glance", HEADING)
    facts = [
        ("31%", "cut in emissions since 2021"),
        ("72%", "of electricity from renewable sources"),
        ("94%", "of waste diverted from landfill"),
        ("1,846", "employees at four plants"),
    ]
    figures.tiles(canvas, 398, facts)
    canvas.text(LEFT, 540, "From the chief executive", HEADING)
    canvas.columns(
        566,
        [
            "Tarnwick Glass makes bottles and jars for food and drink. Melting glass takes a great "
            "deal of heat, so the way we fire our furnaces decides most of our effect on the "
            "climate.",
            "In March 2025 we lit our first hybrid furnace, at Dunmarrow. It draws most of its "
            "heat from electricity and has run without an unplanned stop. Over the year we "
            "invested €48 million in furnace upgrades.",
        ],
        [
            "Glass can be melted again without end, and each returned bottle saves both sand and "
            "fuel. New contracts with town councils brought us more used glass than ever before.",
            "Much remains to be done. Three of our four plants still burn natural gas, and water "
            "use has fallen more slowly than we planned. Tarnwick aims to reach net zero "
            "emissions by 2045.",
        ],
    )
    _footer(canvas)


def _climate(document: pymupdf.Document) -> None:
    canvas = _chapter(document, "Climate")
    canvas.columns(
        132,
        [
            "Our emissions fell for the fourth year in a row. Scope 1 covers the fuel that we burn "
            "and the carbon that raw materials release as they melt. Scope 2 covers the "
            "electricity that we buy."
        ],
        [
            "The largest saving came from the hybrid furnace. Lighter bottles helped too: our "
            "standard wine bottle now weighs 365 grams, so each one takes less glass to make and "
            "less fuel to deliver."
        ],
    )
    canvas.text(LEFT, 238, "Figure 1. Greenhouse gas emissions (thousand tonnes CO2e)", CAPTION)
    emissions = {"Scope 1": [412, 398, 371, 344, 309], "Scope 2": [126, 118, 97, 81, 64]}
    figures.bar_chart(
        canvas, pymupdf.Rect(LEFT + 24, 272, RIGHT, 448), emissions, range(0, 501, 100)
    )
    canvas.text(LEFT, 514, "Our plants", HEADING)
    canvas.prose(
        LEFT,
        538,
        RIGHT - LEFT,
        "Aldmoor is our oldest and largest plant, and the next to be rebuilt. Dunmarrow has the "
        "lowest emissions for each tonne of glass.",
    )
    canvas.text(LEFT, 592, "Table 1. Output, emissions and energy by plant, 2025", CAPTION)
    plants = [
        ["Plant", "Glass melted (t)", "Emissions (t CO2e)", "Energy use (GWh)", "Employees"],
        ["Aldmoor", "286,000", "131,400", "468", "612"],
        ["Brennock", "231,500", "104,900", "377", "498"],
        ["Calder Quay", "198,200", "88,300", "318", "431"],
        ["Dunmarrow", "142,300", "48,400", "197", "305"],
        ["Total", "858,000", "373,000", "1,360", "1,846"],
    ]
    canvas.table(604, plants, first=95, total=True)
    canvas.text(
        LEFT, 764, "Note: Emissions are the sum of Scope 1 and market-based Scope 2.", SMALL
    )


def _resources(document: pymupdf.Document) -> None:
    canvas = _chapter(document, "Energy, materials and water")
    canvas.columns(
        132,
        [
            "Natural gas is still our main fuel, but its share shrinks with each furnace that we "
            "rebuild. Biogas from farms near Brennock now feeds the ovens in which new bottles "
            "cool slowly."
        ],
        [
            "Crushed used glass, called cullet, melts at a lower temperature than sand and soda "
            "ash. Our sorting line at Calder Quay separates it by colour and removes caps, "
            "corks and ceramics."
        ],
    )
    canvas.text(LEFT, 238, "Figure 2. Energy use by source, 2025", CAPTION)
    sources = {"Natural gas": 52, "Electricity": 31, "Biogas": 11, "Fuel oil": 6}
    figures.pie_chart(canvas, (LEFT + 70, 338), 70, sources)
    x = RIGHT - COLUMN
    canvas.text(x, 238, "Figure 3. Recycled content of our glass (%)", CAPTION)
    plot = pymupdf.Rect(x + 18, 262, RIGHT, 404)
    figures.line_chart(canvas, plot, [38, 44, 50, 55, 63], range(0, 81, 20))
    canvas.text(LEFT, 476, "Water", HEADING)
    canvas.prose(
        LEFT,
        500,
        RIGHT - LEFT,
        "We use water to cool machines and to wash cullet. Closed cooling circuits now serve three "
        "plants. Withdrawal rose in 2023, when a hot summer made us run the cooling towers longer.",
    )
    canvas.text(LEFT, 556, "Figure 4. Water withdrawal (megalitres)", CAPTION)
    canvas.page.insert_image((LEFT, 566, RIGHT, 766), stream=_water_chart_picture())


def _water_chart_picture() -> bytes:
    with pymupdf.open() as scratch:
        canvas = Canvas(scratch, RIGHT - LEFT, 200)
        plot = pymupdf.Rect(30, 12, RIGHT - LEFT, 178)
        figures.bar_chart(canvas, plot, {"Water": [865, 842, 871, 793, 746]}, range(0, 1001, 250))
        buffer = io.BytesIO()
        canvas.page.get_pixmap(dpi=200).pil_image().save(buffer, "PNG")
        return buffer.getvalue()


def _operations(document: pymupdf.Document) -> None:
    canvas = _chapter(document, "Using heat twice")
    canvas.columns(
        132,
        [
            "Exhaust leaves a furnace hot enough to do more work. At Dunmarrow it passes through a "
            "heat exchanger before it is filtered, and the heat that we win back dries and warms "
            "the next batch."
        ],
        [
            "What the plant cannot use goes to the town. The district heating network warms 2,300 "
            "homes and a swimming pool, and lets the council keep its own gas boilers off for "
            "most of the year."
        ],
    )
    canvas.text(LEFT, 238, f"Figure 5. {LOOP_CAPTION}", CAPTION)
    figures.heat_recovery_loop(canvas, 250)
    canvas.text(LEFT, 514, "People and safety", HEADING)
    canvas.prose(
        LEFT,
        538,
        RIGHT - LEFT,
        "Hot work is dangerous work. Everyone who joins a furnace crew now trains on a simulator "
        "first, and any employee may stop a line that seems unsafe.",
    )
    canvas.text(LEFT, 592, "Table 2. Workforce and safety", CAPTION)
    people = [
        ["Measure", "2023", "2024", "2025"],
        ["Lost-time injuries", "23", "17", "11"],
        ["Training hours per employee", "26", "31", "38"],
        ["Women in management", "27%", "30%", "34%"],
        ["Staff turnover", "9.4%", "8.8%", "7.9%"],
        ["Apprentices", "41", "52", "67"],
    ]
    canvas.table(604, people, first=220, total=False)


def _assurance(document: pymupdf.Document) -> None:
    with pymupdf.open() as scratch:
        letter = Canvas(scratch)
        _write_letter(letter)
        clean = letter.page.get_pixmap(dpi=150, colorspace=pymupdf.csGRAY).pil_image()
    askew = clean.rotate(0.5, Image.Resampling.BICUBIC, fillcolor=255)
    grain = Image.frombytes("L", (310, 438), random.Random(2025).randbytes(310 * 438))
    paper = grain.point(lambda level: 240 + level // 24).resize(clean.size)
    scan = ImageChops.multiply(askew.filter(ImageFilter.GaussianBlur(0.45)), paper)
    page = Canvas(document).page
    page.insert_image(page.rect, stream=jpeg(scan, quality=70))


def _write_letter(letter: Canvas) -> None:
    serif = Style(12.5, INK, "tiro")
    letter.text(WIDTH / 2, 100, "Hollin & Marsh Assurance", Style(22, INK, "tibo"), "centre")
    letter.line([(80, 118), (515, 118)], INK)
    letter.text(80, 180, "Independent assurance statement", Style(16, INK, "tibo"))
    y = 220.0
    for paragraph in (
        "To the directors of Tarnwick Glass:",
        "We have carried out a limited assurance review of the emissions, energy and water figures "
        "in this report, for the year ended 31 December 2025.",
        "We visited the Aldmoor and Dunmarrow plants and interviewed their managers. We checked "
        "214 meter readings against invoices from suppliers.",
        "Nothing has come to our attention that causes us to believe that the figures are "
        "materially misstated.",
        "Signed on 12 February 2026",
    ):
        y = letter.prose(80, y, 435, paragraph, serif) + 6
    letter.text(80, y + 16, "Hollin & Marsh", Style(22, INK, "tiit"))
    letter.page.draw_rect((370, y - 20, 505, y + 30), color=(0.4, 0.4, 0.4), width=2, radius=0.15)
    letter.text(437.5, y + 12, "REVIEWED", Style(19, (0.4, 0.4, 0.4)).bold(), "centre")


def _targets(document: pymupdf.Document) -> None:
    canvas = _chapter(document, "The road to 2030")
    canvas.prose(
        LEFT,
        132,
        RIGHT - LEFT,
        "The board reviews four targets every quarter, and a fifth of each director's bonus "
        "depends on them.",
    )
    canvas.text(LEFT, 180, "Table 3. Targets for 2030", CAPTION)
    targets = [
        ["Measure", "2021 baseline", "2030 target", "Status"],
        ["Total emissions (thousand tonnes CO2e)", "538", "250", "On track"],
        ["Renewable electricity", "35%", "100%", "On track"],
        ["Waste diverted from landfill", "81%", "99%", "Ahead"],
        ["Water withdrawal (megalitres)", "865", "550", "Behind"],
    ]
    canvas.table(192, targets, first=220, total=False)
    canvas.text(LEFT, 366, "Next: Aldmoor", HEADING)
    canvas.prose(
        LEFT,
        390,
        RIGHT - LEFT,
        "The Aldmoor furnace will be rebuilt in 2027. It will copy the Dunmarrow design, shown "
        "again below, and its spare heat will go to the glasshouses of a neighbouring tomato farm.",
    )
    canvas.text(LEFT, 446, f"Figure 6. {LOOP_CAPTION}", CAPTION)
    figures.heat_recovery_loop(canvas, 458)
