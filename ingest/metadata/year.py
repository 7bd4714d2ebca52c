"""The year that a document reports on, and the day on which its company's years end."""

import re
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta

from ingest.metadata.evidence import REPORT_KIND, Evidence, joined
from ingest.metadata.names import RELEASE
from language.periods import MONTH, SPILL_DAYS, YEAR, FiscalYear, Period, find_periods

DAY = r"\d\d?(?:st|nd|rd|th)?"
DAY_OF_YEAR = rf"(?:{DAY}\s(?:of )?{MONTH}|{MONTH}\s{DAY}\b)"
DATE = rf"{DAY_OF_YEAR} ?,?\s?\d{{4}}"
# "Net zero by 2050" and "Goals 2023-2027" do not date a document, but "2022/23" does.
NO_DATE = re.compile(r"(?i)\b(?:by|to|towards?|until|since) \d{4}|\d{4} ?[-–] ?\d{4}")
COVER_PERIOD = re.compile(
    rf"for the (?P<length>(?:[\w-]+ ){{0,2}}(?:year|period|quarter))"
    rf" end(?:ed|ing):? (?P<end>{DATE})",
    re.IGNORECASE,
)
DATE_OF_REPORT = re.compile(rf"date of report\D{{0,50}}?({DATE})", re.IGNORECASE)
YEAR_END = re.compile(
    rf"(?:\byears?|(?:twelve|12)[- ]months?(?: period)?|5[23][- ]weeks?(?: period)?)"
    rf" (?:end(?:ed|ing)|to)(?: on)?\s({DATE})"
    rf"|(?:1(?:st)? {MONTH}|{MONTH} 1(?:st)?)(?:,? \d{{4}})?,? ?(?:to|through|until|and|[-–~]) ?"
    rf"({DATE})",
    re.IGNORECASE,
)
DATELINE = re.compile(
    rf"(?:(?:\w+ ){{0,2}}(?:release|published|publication|date):? )?(?:{DATE}|{MONTH},? \d{{4}})",
    re.IGNORECASE,
)
DATED_TITLE = re.compile(r"(?i)\b(?:report|review|results|fiscal|quarter|survey|outlook|FY)")
OWN_REPORT = re.compile(
    rf"(?i:\b(?:our|this)) (?:(?:FY ?)?{YEAR} {REPORT_KIND}|{REPORT_KIND} {YEAR})"
)
FISCAL_YEAR = re.compile(r"(?i)\bfiscal (?:year )?(\d{4})\b")
RETAIL_MONTHS = 3  # a year that ends in these first months may be named for the one it began in
NAMED_TIMES = 5
AGREEING_SHARE = 0.6


def year_end(evidence: Evidence) -> date | None:
    """The latest end of a year, on the day that most of the document's statements agree on."""
    for page in evidence.first_pages:
        found = COVER_PERIOD.search(joined(page))
        if found and "year" in found["length"].casefold():
            return _year_end(found["end"])
    ends = []
    for found in YEAR_END.finditer(evidence.text):
        end = _year_end(found[1] or found[2])
        if end and (found[1] or _is_a_whole_year(found[0], end)):
            ends.append(end)
    for month, times in Counter(end.month for end in ends).most_common(1):
        if times >= AGREEING_SHARE * len(ends):
            in_month = Counter(end for end in ends if end.month == month)
            # A debt's maturity or a coming standard names a later year, but only in passing.
            return max(end for end, n in in_month.items() if 2 * n >= max(in_month.values()))
    return None


def period_year(text: str, evidence: Evidence) -> str:
    """The year of the period that a cover gives, by the company's own name for it."""
    if not (found := COVER_PERIOD.search(text)) or not (end := _year_end(found["end"])):
        dated = DATE_OF_REPORT.search(text)
        return dated[1][-4:] if dated else ""
    last = end if "year" in found["length"].casefold() else year_end(evidence)
    if last:
        ended = end.year if last is end else _fiscal(last).year_of(_period(end))
        years = [ended, ended - 1] if last.month <= RETAIL_MONTHS else [ended]
    else:
        years = [end.year, end.year + 1] + [end.year - 1] * (end.month <= RETAIL_MONTHS)
    named = Counter(map(int, FISCAL_YEAR.findall(evidence.text)))
    most = max(named[year] for year in years)
    # The year before is named nearly as often as the year itself, for comparison.
    often = [year for year in years if most >= NAMED_TIMES and 3 * named[year] >= 2 * most]
    return str(max(often, default=years[0]))


def period_in_year(text: str, last: date | None) -> str:
    """The fiscal quarter that a cover gives, or the day of the event that it reports."""
    if found := COVER_PERIOD.search(text):
        end = "year" not in found["length"].casefold() and _year_end(found["end"])
        return _fiscal(last).quarter_to(_period(end)) if end and last else ""
    dated = DATE_OF_REPORT.search(text)
    day = next((each.period for each in find_periods(dated[1])), None) if dated else None
    return str(Period(month=day.month, day=day.day)) if day else ""


def _fiscal(last: date) -> FiscalYear:
    return FiscalYear.ending(last.month, last.day)


def _period(day: date) -> Period:
    return Period(day.year, month=day.month, day=day.day)


def reporting_year(evidence: Evidence, title: str, end: date | None) -> str:
    """Many reports are named for the year in which they come out, and cover the one before."""
    named = _named_year(evidence, title)
    if not (end and _is_titled_a_report(evidence, title)):
        return named
    if not named:
        return str(end.year) if evidence.page_count > 2 else ""
    is_yearly = not re.search(r"(?i)quarter|interim|half|\bplan\b", title)
    return str(end.year) if is_yearly and int(named) == end.year + 1 else named


def _is_titled_a_report(evidence: Evidence, title: str) -> bool:
    return any(re.search(REPORT_KIND, text) for text in [title, *_report_titles(evidence)])


def _report_titles(evidence: Evidence) -> list[str]:
    return [text for text in evidence.cover_headings if re.search(REPORT_KIND, text)]


def _named_year(evidence: Evidence, title: str) -> str:
    """The first of these that names any year decides, and only if it names just one."""
    texts = [line.text for line in evidence.cover]
    release = [text for text in [title, *texts] if RELEASE.match(text)]
    is_report = _is_titled_a_report(evidence, title)
    places = [
        [year for text in release for year in re.findall(YEAR, text)][:1],  # then comes its outlook
        _report_titles(evidence),
        [title] if DATED_TITLE.search(title) or is_report else [],  # not "Pump 2000"
        [period_year(joined(evidence.cover), evidence)],
        [text for text in evidence.running_headers if re.search(REPORT_KIND, text)][:1],
        [found[0] for found in OWN_REPORT.finditer(joined(evidence.opening))][:1],
        [text for text in texts if re.fullmatch(YEAR, text) or DATELINE.fullmatch(text)],
        [evidence.file.title] if is_report else [],
        [evidence.file.name.replace("_", " ").replace("-", " ")] if is_report else [],
    ]
    for place in places:
        text = NO_DATE.sub("", " ; ".join(place))
        if years := {str(m.period.year) for m in find_periods(text) if _is_one_year(m.period)}:
            return years.pop() if len(years) == 1 else ""
    return ""


def _is_one_year(period: Period) -> bool:
    return bool(period.year and not period.until)


def _is_a_whole_year(span: str, end: date) -> bool:
    return find_periods(span)[0].period.month == end.month % 12 + 1


def _year_end(text: str) -> date | None:
    """A year that spills into January is the calendar year before."""
    for mention in find_periods(" ".join(text.split()).replace(" ,", ",").replace(" of ", " ")):
        with suppress(ValueError):
            end = date(mention.period.year, mention.period.month, mention.period.day)
            return end - timedelta(end.day) if end.month == 1 and end.day <= SPILL_DAYS else end
    return None
