"""What every kind of fact must meet: the question's unit, period, page and document."""

import re
from dataclasses import replace
from functools import cache, lru_cache

from generation.evidence import Evidence
from generation.lookup import vocabulary
from generation.lookup.facts import Fact
from generation.lookup.question import Constraints
from generation.lookup.terms import (
    FILLER,
    PERCENT,
    Terms,
    days_in,
    months_in,
    phrases,
    spelled_out,
    stem,
    terms_of,
    word_set,
    years_in,
)
from language.units import CURRENCIES, unit_name
from store.documents import Document
from store.grids import column_labels

# Often left out by one side, but "net sales" is still a closer match for "net sales".
LOOSE = word_set("net expense ghg common")
SHARES = word_set("percent rate ratio margin share mix increase decrease change cagr yield")
EMITTED = word_set("emission ghg carbon footprint scope1 scope2 scope3 co2 co2e")
PERIODS = word_set("quarter half_year nine_months")
LENGTHS = word_set("length width height depth diameter thickness")
MONEY = frozenset(CURRENCIES)


@lru_cache(maxsize=256)
def _named(*texts: str) -> Terms:
    text = " ".join(re.sub(r"[_-]|\.\w{2,4}$", " ", text) for text in texts)
    return terms_of(text)


def document_terms(document: Document) -> Terms:
    return _named(document.name, *document.metadata.values())


def company_terms(document: Document) -> Terms:
    return _named(document.metadata.get("company", ""))


def document_year(document: Document) -> frozenset[int]:
    return frozenset(years_in(document.metadata.get("year", "")))


def in_words_of(asked: Constraints, text: str) -> Constraints:
    """The question with the acronyms that the text spells out, and the names that it clips."""
    terms = asked.terms
    for clipped in set(re.findall(r"\b[A-Z][a-z]{2}(?=[/.]| \|)", text)) if asked.names else ():
        whole = {name for name in asked.names if len(name) > 7 and name[:3] == clipped.lower()}
        if whole:
            terms |= {clipped.lower()}
            asked = replace(asked, implied=asked.implied | whole)
    for acronym in asked.acronyms:
        if stem(acronym) in terms - terms_of(text) and (words := spelled_out(acronym, text)):
            terms = terms - {stem(acronym)} | words
            asked = replace(asked, counted=asked.counted and asked.counted | words)
    return replace(asked, terms=terms)


def could_meet(asked: Constraints, evidence: Evidence) -> bool:
    """A table is costly to take apart, and most lack a word that any match would need."""
    element = evidence.element
    if element.table is None:
        return True
    texts = {cell.text for cell in element.table.cells}
    around = " ".join([element.caption, *element.section, element.neighbours])
    known = terms_of(*texts, " ".join(column_labels(element.table)), around) | document_terms(
        evidence.document
    )
    return asked.required <= known | LOOSE | EMITTED | _dimensions().keys() | {PERCENT}


def unit_terms(fact: Fact) -> Terms:
    """What its unit says of a fact: that "406 Nm" is a torque, and "5 t CO2e" an emission."""
    carbon = "emission ghg carbon" if _is_carbon(fact) else ""
    return terms_of(fact.measure.text, fact.unit, carbon) | dimension_of(fact.unit)


def dimension_of(unit: str) -> Terms:
    return frozenset(name for name, units in _dimensions().items() if unit in units)


def asks_for_share(asked: Constraints, fact: Fact) -> bool:
    """A poll answers "how many" with a share."""
    return bool(asked.terms & SHARES or asked.opinion or (asked.wanted == "count" and fact.is_poll))


def asks_for_a_quantity(asked: Constraints) -> bool:
    measures = word_set("expense price revenue income size") | SHARES | LENGTHS
    named = asked.required & (measures | _dimensions().keys())
    return asked.wanted != "name" and bool(asked.wanted != "anything" or asked.unit or named)


def _is_carbon(fact: Fact) -> bool:
    return bool(re.search(r"CO[2₂]", f"{fact.measure.text} {fact.printed}"))


def fits_kind(asked: Constraints, fact: Fact) -> bool:
    """Whether the value is the sort of thing asked for: a share, a count, an amount in a unit."""
    number, unit = fact.number, fact.unit
    if asked.page and fact.place.page != asked.page:
        return False
    if number is None:
        is_share = bool(re.search(r"\d ?%", fact.printed))
        in_words = asked.wanted in ("anything", "name") and not asked.unit
        if asked.years and not fact.years and asked.wanted == "anything":
            return False  # words with no date are no year's figure
        return in_words and is_share <= asks_for_share(asked, fact)
    if asked.wanted == "name":
        return False
    if asked.wanted == "year":
        return number.is_year
    if asked.unit and unit != asked.unit and (unit or not _may_be_in(asked, fact)):
        return False
    if _is_carbon(fact) and not (asked.terms & EMITTED or asked.unit):
        return False
    if asked.wanted == "percent":
        return unit == "%"
    if asked.wanted == "count" and not asked.unit and dimension_of(unit) & word_set("weight"):
        return False
    if unit == "%" and number.value == 100 and not asks_for_share(asked, fact):
        return False  # the whole of anything
    if unit == "%":
        return asks_for_share(asked, fact) or asked.wanted == "anything"
    if (asked.wanted == "count" or asked.ratio) and not asked.unit and unit in MONEY:
        return False
    return not of_another_dimension(asked, unit)


def _may_be_in(asked: Constraints, fact: Fact) -> bool:
    """Whether a value that has no unit of its own is in the one asked for."""
    words = (word for name in fact.labels for word in re.findall(r"\w{4,}", name.text))
    return asked.unit in MONEY or asked.unit in map(unit_name, words)


def of_another_dimension(asked: Constraints, unit: str) -> bool:
    """Whether a length, say, was asked for, and this is the unit of a torque or of money."""
    named = asked.terms & (_dimensions().keys() - word_set("power current"))
    named |= word_set("distance") if asked.terms & LENGTHS else set()
    measures = {name for name, units in _dimensions().items() if unit in units}
    if named & word_set("distance duration") and measures & word_set("distance duration"):
        return False  # "how long" asks for either
    return bool(named and (measures or unit in MONEY) and not named & measures)


@cache
def _dimensions() -> dict[str, list[str]]:
    return {stem(name): units.split() for name, units in vocabulary.DIMENSIONS.items()}


def period_doubt(asked: Constraints, fact: Fact, text: str) -> float | None:
    """`text` is where the fact's date would be written."""
    days = days_in(text)
    if (asked.days and days and not asked.days <= days) or asked.months - months_in(text):
        return None
    unmet_day = 0.3 if asked.days and not days else 0.0
    if not asked.years:
        return unmet_day
    if fact.years:
        # Companies differ on whether a year that ends in January takes its name from that January.
        early = not asked.days and any(day[:3] in ("jan", "feb") for day in days)
        unmet_day += 0.3 * early
        return unmet_day if fact.years == asked.years else None
    element = fact.evidence.element
    if _spans_the_table(asked, fact):
        return unmet_day
    implied = frozenset(years_in(" ".join(element.section[-1:])))
    implied = implied or document_year(fact.evidence.document)
    # Where the table has years and this cell has none, the header was not understood.
    if not fact.sentence and years_in(element.markdown):
        return None
    return 0.4 + unmet_day if implied == asked.years else None


def _spans_the_table(asked: Constraints, fact: Fact) -> bool:
    """ "From 2012 to 2016" is the period of a column such as "CAGR", after those years' columns."""
    years = [year for rival in fact.rivals for year in years_in(rival.text)]
    over_time = any(key.core & word_set("cagr change increase total") for key in fact.keys)
    return over_time and len(set(years)) > 1 and asked.years == {min(years), max(years)}


def modifiers(text: str, drawn: Terms, said: Terms) -> Terms:
    """Unsaid terms in one phrase with the drawn ones, as "deferred" is in "deferred revenue"."""
    return frozenset().union(*(p for p in phrases(text) if p & drawn)) - said - FILLER - LOOSE


def omissible(fact: Fact) -> Terms:
    """What a question may say and the label leave out. Only money goes without "expense"."""
    is_money = fact.unit in MONEY or (not fact.unit and fact.scale > 1)
    return LOOSE if is_money else LOOSE - word_set("expense")
