"""A document's title, company and year, from all that it shows of them.

Answers are confined by company and year, so where the signs are weak it gives nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ingest.metadata.company import Company, find_company
from ingest.metadata.evidence import REPORT_KIND, Evidence, Line, joined, plain_words
from ingest.metadata.names import LEGAL_NAME, REPORT_OWNER
from ingest.metadata.short_names import one_word_name, ticker
from ingest.metadata.year import period_in_year, period_year, reporting_year, year_end

MAX_TITLE = 160
TITLE_SIZE = 0.75  # lines this near to the largest in size belong to the title
FORM = re.compile(r"\bFORM ?((?:10|8|6|11|20|40) ?[-‑–] ?[KQF](?:/A)?)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Inferred:
    tags: dict[str, str]  # title, company, year and so on; empty where not known
    possible_companies: list[str] = field(default_factory=list)  # when it is unsure


def infer_metadata(evidence: Evidence, known_companies: Sequence[str] = ()) -> Inferred:
    """A company that is among the known ones is spelt as it is there."""
    end = year_end(evidence)
    for page in evidence.first_pages:
        if form := _form(page):
            registrant, year = _registrant(page), period_year(joined(page), evidence)
            company = Company(registrant) if registrant else find_company(evidence, "annual report")
            within = period_in_year(joined(page), end)
            title = " ".join(filter(None, [company.name, "Form", form, within, year]))
            break
    else:
        title = _title(evidence)
        company, year = find_company(evidence, title), reporting_year(evidence, title, end)
    company = company.among(known_companies)
    tags = {"title": title, "company": company.name, "year": year}
    tags["fiscal_year_end"] = f"{end:%m-%d}" if end and year else ""
    tags["ticker"] = ticker(evidence, company.name)
    tags["short_name"] = one_word_name(evidence, company.name)
    return Inferred(tags, company.suggestions)


def _form(page: list[Line]) -> str:
    """Empty unless this is the cover of a form. Prose names forms and the Commission too."""
    headings = [line for line in page if not re.search(r"\b(?:with|our|its|on|in) ", line.text)]
    form = next(filter(None, (FORM.search(line.text) for line in headings)), None)
    if not (form and "exchange commission" in joined(headings).casefold()):
        return ""
    return re.sub(r" ?[-‑–] ?", "-", form[1].upper())


def _registrant(cover: list[Line]) -> str:
    printed = sorted(
        (line for line in cover if plain_words(line.text)), key=lambda line: line.box.y0
    )
    for above, line in pairwise(printed):
        if label := re.search(r"\(?exact name of", line.text, re.IGNORECASE):
            return line.text[: label.start()].strip() or above.text
    return next((line.text for line in printed if LEGAL_NAME.fullmatch(line.text)), "")


def _title(evidence: Evidence) -> str:
    """The file's own title is often a template's or an id, so the cover has to bear it out."""
    cover, stated = evidence.cover, plain_words(evidence.file.title)
    if len(stated) > 1 and set(plain_words(joined(cover))).issuperset(stated):
        return " ".join(evidence.file.title.split())[:MAX_TITLE]
    for text in evidence.cover_headings:  # a report's largest words are often a slogan or a logo
        if REPORT_OWNER.match(text) or re.fullmatch(rf"(?:\d{{4}} )?{REPORT_KIND} ?\d*", text):
            return text
    worded = [line for line in cover if re.search(r"[^\W\d]{2}", line.text)]
    largest = max((line.size for line in worded), default=0.0)
    large = [line for line in cover if TITLE_SIZE * largest <= line.size <= largest / TITLE_SIZE]
    title = joined(large)
    return title if largest and len(title) <= MAX_TITLE else ""
