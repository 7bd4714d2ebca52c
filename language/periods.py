"""Years, fiscal years, quarters, halves, dates and ranges, as they are printed and as compared."""

import calendar
import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from language.quantities import COUNT_WORDS

YEAR = r"(?:(?<![\d.,$€£])|(?<=[Qq][1-4]))(?:19[5-9]\d|20[0-7]\d)(?![.,]?\d)"
MONTHS = {name.lower(): at for at, name in enumerate(calendar.month_abbr) if name}
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_ORDINALS = {
    "first": 1,
    "second": 2,
    "third": 3,
    "fourth": 4,
    "1st": 1,
    "2nd": 2,
    "3rd": 3,
    "4th": 4,
}
_ORDINAL = "|".join(_ORDINALS)
_FISCAL = r"(?:fy|f|(?:fiscal|financial)(?: years?)?)"
_YEAR = (
    rf"(?:(?P<fiscal>{_FISCAL})|cy|calendar(?: years?)?)? ?"
    rf"(?:(?P<year>{YEAR})(?:/(?P<split>(?:20)?\d\d)(?![\d/]))?"
    r"|(?:(?<=[yf])|(?<=fy )|(?<=[’'])|(?<=fiscal ))[’']?(?P<short>\d\d)(?![\d%]|[.,]\d))"
)
_PART = (
    rf"q(?P<quarter>[1-4])|(?P<quarter_first>[1-4])q|h(?P<half>[12])|(?P<half_first>[12])h"
    rf"|(?P<ordinal>{_ORDINAL})[ -](?:fiscal )?(?P<of>quarters?|half|halves)"
)
# Retailers count in weeks, and their quarters are of 12 to 17.
_MONTHS_IN_WEEKS = {
    3: "1[23467]|twelve|(?:thir|four|six|seven)teen",
    6: "2[4-8]|twenty[ -](?:four|five|six|seven|eight)",
    9: "3[679]|4[01]|thirty[ -](?:six|seven|nine)|forty",
    12: "5[23]|fifty[ -](?:two|three)",
}
_LENGTH = (
    r"(?:(?P<length>three|six|nine|twelve|3|6|9|12)[ -]months?"
    rf"|(?P<weeks>{'|'.join(_MONTHS_IN_WEEKS.values())})[ -]weeks?)(?: periods?)?"
    r"|(?P<term>quarters?|years?)"
)
_DAY = r"(?:[0-2]?\d|3[01])(?:st|nd|rd|th)?\b"
_PERIOD = re.compile(
    r"(?<![^\W_])(?=[\w’'])"
    rf"(?:(?:fiscal |financial )?(?:{_LENGTH}) end(?:ed|ing)(?: on)?,? ?)?"
    rf"(?:(?:{_PART})(?![a-eg-z])(?: of| in|,)?(?:[ -]|['’](?=\d{{4}}))?)?"
    rf"(?:(?:(?P<day_first>{_DAY}) )?(?P<month>{MONTH})(?: (?P<day>{_DAY}))?,?[ -]?"
    r"|(?P<numeric>[0-3]?\d[/.][0-3]?\d)[/.](?=\d{4}))?"
    rf"(?:{_YEAR}(?![a-z]{{2}})"
    r"(?:[ -]?(?P<part_after>q[1-4]|h[12])\b"
    rf"| (?P<quarter_after>{_ORDINAL})[ -]quarter\b(?! of))?)?",
    re.IGNORECASE,
)
_NUMERIC_YEAR = re.compile(r"(?:19|20)\d\d")
_SHORT_RANGE = re.compile(r"[-–](\d\d)(?![\d/%-]|\.\d)")
_DECADE = re.compile(r"(?<=0)s\b")
_RELATIVE = re.compile(
    r"\b(?:(?P<prior>prior|previous|prev\.?|preceding)"
    r"|latest|most recent|current|last|this|reporting)"
    r"[ -](?:reported |reporting |fiscal |financial )?(?:year|period|fy)\b"
    r"|\b(?P<earlier>a year (?:earlier|ago|before)|the year before)",
    re.IGNORECASE,
)
_SHARES_A_WORD = re.compile(  # the "first" of "the first and second quarters"
    rf"(?i)\b(?P<ordinal>{_ORDINAL})"
    rf"(?=(?:(?:,|,? and| to| or)(?: the)? (?:{_ORDINAL})){{1,3}} (?P<of>quarter|hal[fv]))"
)
_THE_QUARTER = re.compile(
    r"(?i)\b(?:the|this|latest|last|recent|current) quarter\b(?![ -](?:end|of))"
)
_LAST_YEARS = re.compile(
    r"\b(?:(?:last|past|latest|recent|all|(?:across|over|for|of) (?:the|these|those)) "
    rf"(?P<count>\d|{'|'.join(COUNT_WORDS)})|both)"
    r"[ -](?:fiscal |financial |reported )?(?:years|fys|year period)\b",
    re.IGNORECASE,
)
# A year of 52 or 53 weeks that is named for December can end this many days into January.
SPILL_DAYS = 7


@dataclass(frozen=True, order=True)
class Period:
    year: int = 0  # 0 when only a part of the year or a day is given
    part: str = ""  # "Q1" to "Q4", "H1", "H2", or the months up to its date: "3M", "6M", "9M"
    month: int = 0
    day: int = 0
    fiscal: bool = False  # the year is named as a fiscal one
    until: int = 0  # the last year of a range
    short: bool = field(default=False, compare=False)  # printed as "FY22"
    year_ended: bool = field(default=False, compare=False)  # the date closes a year's flow

    def __str__(self) -> str:
        digits = str(self.year or "")[2 * (self.short and self.fiscal) :]
        year = "FY" * self.fiscal + digits + f" to {self.until}" * bool(self.until)
        date = f"{self.day or ''} {calendar.month_name[self.month]} {year}".strip()
        if self.part.endswith("M") and not date:
            return "the quarter"
        if self.part.endswith("M"):
            return f"the {self.part[0]} months ended {date}"
        if self.year_ended and self.month and not self.part:
            return year if (self.month, self.day) == (12, 31) and year else f"the year ended {date}"
        return f"{self.part} {year}".strip() if self.part else date

    @property
    def is_a_day(self) -> bool:
        """As a balance has, and no flow."""
        return bool(self.day) and not (self.part or self.year_ended)

    def filled_from(self, other: "Period") -> "Period":
        """One heading may give the year and another the quarter or the day."""
        dated = self if self.month else other
        named = self if self.year else other
        part, year_ended = self.part or other.part, self.year_ended or other.year_ended
        return replace(named, part=part, month=dated.month, day=dated.day, year_ended=year_ended)


@dataclass(frozen=True)
class Mention:
    period: Period
    span: tuple[int, int]
    years_back: int | None = None  # for "the prior year" and "the latest year", which name none


@dataclass(frozen=True)
class FiscalYear:
    """How a document names its years."""

    last_month: int = 12
    named_by_start: bool = False  # some call the year to January 2023 "fiscal 2022"

    @classmethod
    def ending(cls, month: int, day: int) -> "FiscalYear":
        return cls(_month_ended(Period(1, month=month, day=day))[1])

    @classmethod
    def ending_on(cls, tag: str) -> "FiscalYear":
        """From "MM-DD". Anything else gives the calendar year."""
        end = re.fullmatch(r"(0[1-9]|1[0-2])-([0-3]\d)", tag)
        return cls.ending(int(end[1]), int(end[2])) if end else cls()

    def quarter_to(self, date: Period) -> str:
        return self.part_of(replace(date, part="3M"))

    def year_of(self, period: Period) -> int:
        if not period.month or period.fiscal:
            return period.year
        year, month = _month_ended(period)
        return year + (month > self.last_month) - self.named_by_start

    def part_of(self, period: Period) -> str:
        """ "Q2" for the three months to the middle of the fiscal year."""
        if not (period.part.endswith("M") and period.month):
            return period.part
        quarter = (round((_month_ended(period)[1] - self.last_month) % 12 / 3) - 1) % 4 + 1
        return {"3M": f"Q{quarter}", "6M": "H1" if quarter == 2 else "H2"}.get(period.part, "9M")


def find_periods(text: str) -> list[Mention]:
    return list(_periods(text))


def years_in(text: str) -> list[int]:
    return [each.period.year for each in _periods(text) if each.period.year]


def last_years(text: str) -> tuple[int, tuple[int, int]] | None:
    """The count and the span of "the last three years"."""
    if not (found := _LAST_YEARS.search(text)):
        return None
    count = (found["count"] or "2").lower()
    return COUNT_WORDS.get(count) or int(count), found.span()


def meets(asked: Period, given: Period, fiscal: FiscalYear) -> bool:
    """A year is not met by its quarter. A date is met by a year that gives no other date."""
    if asked.until != given.until:
        return False
    years = {fiscal.year_of(given)} if asked.fiscal else {given.year, fiscal.year_of(given)}
    if asked.month and given.month and not (asked.fiscal or given.fiscal):
        years = {given.year}
    elif given.month and not given.part and not asked.fiscal:
        years = {_month_ended(given)[0]}
    if asked.year and asked.year not in years:
        return False
    if asked.month and given.month:
        if asked.month != given.month or (asked.day and given.day and asked.day != given.day):
            return False
        if not asked.part:
            return True
    return asked.part == given.part or fiscal.part_of(asked) == fiscal.part_of(given)


def _month_ended(period: Period) -> tuple[int, int]:
    if 1 < period.day <= SPILL_DAYS or (period.day == 1 and period.month == 1):
        return (period.year - 1, 12) if period.month == 1 else (period.year, period.month - 1)
    return period.year, period.month


@lru_cache(maxsize=20_000)
def _periods(text: str) -> tuple[Mention, ...]:
    mentions = []
    for found in _PERIOD.finditer(text):
        if found[0] and (period := _period(found)):
            end = found.start() + len(found[0].rstrip(" ,-"))
            if period.year and (short := _SHORT_RANGE.match(text, end)):
                until = period.year // 100 * 100 + int(short[1])
                if until > period.year:
                    next_year = until == period.year + 1  # "2022-23" is one fiscal year
                    period = (
                        Period(until, fiscal=True) if next_year else replace(period, until=until)
                    )
                    end = short.end()
            elif found["year"] and (decade := _DECADE.match(text, end)):
                period, end = replace(period, until=period.year + 9), decade.end()
            mentions.append(Mention(period, (found.start(), end)))
    for found in _RELATIVE.finditer(text):
        back = int(bool(found["prior"] or found["earlier"]))
        mentions.append(Mention(Period(), found.span(), back))
    for found in _SHARES_A_WORD.finditer(text):
        part = f"{found['of'][0].upper()}{_ORDINALS.get(found['ordinal'].lower(), 1)}"
        mentions.append(Mention(Period(part=part), found.span()))
    mentions += [Mention(Period(part="3M"), found.span()) for found in _THE_QUARTER.finditer(text)]
    return tuple(sorted(mentions, key=lambda mention: mention.span))


def _period(found: re.Match[str]) -> Period | None:
    year = int(found["year"] or 0)
    if found["short"]:
        year = 2000 + int(found["short"]) - 100 * (found["short"] > "79")
    elif found["numeric"] and (digits := _NUMERIC_YEAR.match(found.string, found.end())):
        year = int(digits[0])
    split = bool(found["split"]) and int(found["split"]) % 100 == (year + 1) % 100
    month = MONTHS.get((found["month"] or "")[:3].lower(), 0)
    day = int(re.sub(r"\D", "", found["day"] or found["day_first"] or "0"))
    if found["numeric"]:
        month, day = sorted(map(int, re.split("[/.]", found["numeric"])))
        month, day = (month, day) if month <= 12 < day or month == day <= 12 else (0, 0)
    part = _part(found)
    if not (year or part or (month and day)):
        return None
    fiscal = bool(found["fiscal"]) or split
    has_length = any(found.group("term", "length", "weeks"))
    short, ended = bool(found["short"]), has_length and not part
    return Period(year + split, part, month, day, fiscal, short=short, year_ended=ended)


def _part(found: re.Match[str]) -> str:
    if found["ordinal"]:
        return f"{found['of'][0].upper()}{_ORDINALS.get(found['ordinal'].lower(), 1)}"
    if found["quarter_after"]:
        return f"Q{_ORDINALS.get(found['quarter_after'].lower(), 1)}"
    if quarter := found["quarter"] or found["quarter_first"]:
        return f"Q{quarter}"
    if half := found["half"] or found["half_first"]:
        return f"H{half}"
    length = (found["length"] or "").lower()
    months = COUNT_WORDS.get(length) or (int(length) if length.isdigit() else 12)
    if (found["term"] or "").lower().startswith("q"):
        months = 3
    if weeks := found["weeks"]:
        months = next(n for n, its in _MONTHS_IN_WEEKS.items() if re.fullmatch(f"(?i){its}", weeks))
    return f"{months}M" if months < 12 else (found["part_after"] or "").upper()
