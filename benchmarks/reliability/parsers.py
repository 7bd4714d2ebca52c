"""Seeded scraps of text go to each of our parsers, which must not crash or slow down with length.

python -m benchmarks parsers [--cases 20000] [--seed 1]
"""

import argparse
import json
import random
import sys
import time
import traceback
from contextlib import suppress

from generation.checks.reply import Unsupported, parse_reply
from generation.completions import Message
from generation.plans.question import read_question
from generation.toolbox import Toolbox
from generation.tools import Tools
from language.marks import split_marks
from language.periods import find_periods
from language.quantities import find_numbers
from language.units import units_stated
from prompts.loader import Prompts
from store.errors import TooLarge
from tests.generation.elements import Shelved, facts, look_up, passage, pixels
from tests.generation.test_from_facts import OTHER, REPORT

_SCRAPS = """1 2 12 0.5 1,400 1.234,5 (3) -7 1e9 2021 2022 2023 FY22 Q2 June 31 $ € % t kt CO2e m3
per / million bn ( ) [ ] [1] [1.2] * + - – , . ; : ? ' " ² Scope emissions sales employees total
Acme Acme's Bolt and or of to from between than the by in not average sum share ratio change rank
second highest which who when how many is did above latest prior year quarter end { } é 年"""
SCRAPS = _SCRAPS.split()
OPENINGS = ["", "What was ", "Which ", "Did ", "How many ", "Rank ", "By how much did "]
SHORT, LONG = 200, 2000  # scraps
SLACK = 3  # times the growth of the text. A quadratic parser takes ten.
LEAST_SECONDS = 0.002  # below it, the clock is noise
REPEATED = 60  # cases for each one that is repeated to a length


def plan(text):
    with suppress(TooLarge):
        look_up(text, REPORT + OTHER)


def reply(text):
    with suppress(Unsupported):
        parse_reply(text)


def tool_call(text):
    box = Toolbox("What were sales?", Prompts(), pixels(), TOOLS, pictures_left=0)
    written = [text, json.dumps({"expression": text})]
    sent = [{"function": {"name": "calculate", "arguments": each}} for each in written]
    for call in Message(tool_calls=sent).calls(1):
        box.run(call)


TOOLS = Tools(Shelved(REPORT))
# Each with its share of the cases, by what it costs.
PARSERS = {
    "quantities": (lambda text: find_numbers(text, "."), 1),
    "units": (lambda text: list(units_stated(text)), 1),
    "periods": (find_periods, 1),
    "marks": (split_marks, 1),
    "questions": (lambda text: read_question(text, ["Acme Corp", "Bolt"], ()).cues, 0.5),
    "sentences": (lambda text: facts(passage(text)), 0.25),
    "replies": (reply, 0.5),
    "tool calls": (tool_call, 0.1),
    "plans": (plan, 0.05),
}


def seconds(parse, text):
    start = time.process_time()
    parse(text)
    return time.process_time() - start


def grows_too_fast(parse, scrap):
    """Each try has its own length, so that no cache answers it."""
    count = len(scrap.split()) or 1
    return all(
        seconds(parse, scrap * (LONG // count + more))
        > SLACK * LONG / SHORT * max(LEAST_SECONDS, seconds(parse, scrap * (SHORT // count + more)))
        for more in range(3)
    )


def faults_of(parse, cases, chance):
    for case in range(cases):
        gap = chance.choice([" ", " ", " ", ""])
        scrap = gap.join(chance.choices(SCRAPS, k=chance.randint(1, 14))) + gap
        text = chance.choice(OPENINGS) + scrap
        try:
            parse(text)
            few = gap.join(chance.choices(SCRAPS, k=chance.randint(1, 3))) + gap
            if not case % REPEATED and grows_too_fast(parse, few):
                yield f"slower than linear on repeats of {few!r}"
        except Exception:
            yield f"{text!r}: {traceback.format_exc(-2)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments, found = parser.parse_args(), 0
    for name, (parse, share) in PARSERS.items():
        cases = round(arguments.cases * share)
        faults = list(faults_of(parse, cases, random.Random(arguments.seed)))
        print(f"{name}: {cases:,} cases, {len(faults)} faults", *faults[:5], sep="\n  ", flush=True)
        found += len(faults)
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
