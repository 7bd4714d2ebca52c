import random

from ingest.layout.nearby import Nearby
from ingest.reading import Block
from store.geometry import WHOLE_PAGE, Box


def test_everything_level_with_a_box_is_found_in_order():
    rng = random.Random(1)

    def box():
        top = rng.randrange(-5, 50) / 50
        return Box(0, top, 1, top + rng.choice([0, 0, 0.02, 0.1, 1]))

    for _ in range(300):
        blocks = [Block("text", box(), str(at)) for at in range(rng.randrange(12))]
        asked = box()
        level = [block for block in blocks if block.box.y0 <= asked.y1 and asked.y0 <= block.box.y1]
        assert [block for block in Nearby(blocks).level_with(asked) if block in level] == level


def test_a_line_among_thousands_is_compared_with_its_neighbours_only():
    blocks = [Block("text", Box(0, at / 4000, 1, (at + 1) / 4000)) for at in range(4000)]
    page = Nearby([Block("figure", WHOLE_PAGE), *blocks])
    assert max(len(page.level_with(block.box)) for block in blocks) < 8
