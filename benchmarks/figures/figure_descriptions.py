"""What a real model's descriptions cost, and how many of its numbers the check turns down.

    EXHIBIT_VLM_URL=... EXHIBIT_VLM_MODEL=... python -m benchmarks figure_descriptions COUNT HOME...

Small models seldom keep to the schema, and nothing in such a reply is used. So that they still
test the check, every reply's text goes through it here, whether it was usable or not.

A small model mostly copies the words that it is given. With `--blind` it gets charts as pixels
alone and is asked for their values, which makes it invent some.
"""

import asyncio
import random
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from benchmarks.figures.stored_figures import Stored, stored
from generation.requests import CutOff, Reply, Request
from ingest.figures.describe import describe
from ingest.figures.number_check import NumberCheck
from prompts.loader import Prompts
from store.described import Described, Effort
from store.pictures import jpeg

MAX_TOKENS = 150  # a small model on a CPU writes a few a second


async def described(item: Stored, blind: bool) -> tuple[Described, list[str]]:
    replies = []

    async def ask(request: Request) -> Reply:
        assert item.exhibit.model, "Set EXHIBIT_VLM_URL and EXHIBIT_VLM_MODEL."
        try:
            reply = await item.exhibit.model.complete(replace(request, max_tokens=MAX_TOKENS))
        except CutOff as error:
            replies.append(error.reply.text)
            raise
        replies.append(reply.text)
        return reply

    if blind:
        with suppress(CutOff):
            await ask(Request([jpeg(item.crop()), "List the values shown in this chart."]))
        return Described("fallback"), replies
    return await describe(item.element, item.crop(), Prompts(), ask), replies


def main(count: int, homes: list[Path], blind: bool) -> None:
    figures = [item for item in stored(homes) if sum(map(str.isdigit, item.element.markdown)) >= 8]
    if blind:
        figures = [item for item in figures if item.element.chart and item.element.chart.points]
    totals: Counter[str] = Counter()
    effort = Effort()
    for item in random.Random(0).sample(figures, count):
        result, replies = asyncio.run(described(item, blind))
        check = NumberCheck(item.element)
        print(f"\n## {item} {item.element.id}: {result.outcome} {result.reason}")
        for reply in replies:
            print(f"wrote:   {reply!r}\nchecked: {check.prose(reply)!r}", flush=True)
        totals.update({result.outcome: 1, "kept": check.kept, "rejected": check.rejected})
        effort += result.effort
    print(dict(totals), effort)


if __name__ == "__main__":
    count, *homes = (argument for argument in sys.argv[1:] if argument != "--blind")
    main(int(count), [Path(home) for home in homes], "--blind" in sys.argv)
