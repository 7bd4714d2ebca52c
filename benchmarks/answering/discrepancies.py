"""How often a restatement or a broken total that is planted in real reports' facts is found.

Reads the data folder in EXHIBIT_HOME. A restatement is planted in a copy of a report that stands
for next year's, so it measures the comparison alone, and not how well changed wording is followed.
"""

import argparse
import random
from dataclasses import replace

from app.exhibit import Exhibit
from app.settings import Settings
from facts.broken_totals import broken_totals
from facts.building import refresh_facts
from facts.discrepancies import TELLING_DIGITS, differing_facts, is_firm
from store.documents import Scope
from store.facts import Fact
from store.grids import TOTAL


def altered(facts: list[Fact], victim: Fact, chance: random.Random) -> list[Fact]:
    value = (victim.value or 0) * (1 + chance.choice([-1, 1]) * chance.uniform(0.03, 0.09))
    support = tuple(each for each in victim.support if each != "adds_up")
    return [replace(f, value=value, support=support) if f is victim else f for f in facts]


def restatement_is_found(facts: list[Fact], victim: Fact, chance: random.Random) -> bool:
    later = [replace(f, element_id=f"later {f.element_id}") for f in altered(facts, victim, chance)]
    found = differing_facts([("1", facts), ("2", later)])
    return any(
        each.kind == "restated" and each.facts[1].id == f"later {victim.id}" for each in found
    )


def broken_total_is_found(facts: list[Fact], victim: Fact, chance: random.Random) -> bool:
    table = altered([f for f in facts if f.element_id == victim.element_id], victim, chance)
    return any(each.facts[0].id == victim.id for each in broken_totals(table))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", nargs="*")
    parser.add_argument("--each", type=int, default=10, help="of each kind, in each document")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, scope = random.Random(options.seed), Scope(options.collections or None)
    restated: list[bool] = []
    broken: list[bool] = []
    with Exhibit(Settings()) as exhibit:
        for document_id in sorted(refresh_facts(exhibit.store, scope)):
            facts = list(exhibit.store.facts.listed(Scope(documents=[document_id])))
            cells = [f for f in facts if f.source == "cell" and is_firm(f) and f.year]
            cells = [fact for fact in cells if fact.digits >= TELLING_DIGITS]
            totals = [f for f in cells if "adds_up" in f.support and TOTAL.search(f.label.row)]
            for victim in chance.sample(cells, min(options.each, len(cells))):
                restated.append(restatement_is_found(facts, victim, chance))
            for victim in chance.sample(totals, min(options.each, len(totals))):
                broken.append(broken_total_is_found(facts, victim, chance))
    print(f"restatements found: {sum(restated)} of {len(restated)}")
    print(f"broken totals found: {sum(broken)} of {len(broken)}")


if __name__ == "__main__":
    main()
