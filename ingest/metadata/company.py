"""Whose report it is. No one sign proves it, so each name is weighed by all the signs it has."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from ingest.metadata import names
from ingest.metadata.evidence import REPORT_KIND, Evidence, joined, plain_words
from language.companies import name_words, same_company

WEIGHTS = {
    "listed": 5,  # "Lark Inc. (NYSE: LRK)" on the first page
    "copyright": 3,  # on the first pages; a later one may be the auditor's
    "release": 3,
    "owner": 3,  # "Lark Annual Report"
    "speaker": 2,
    "most used": 2,
    "author": 2,
    "logo": 2,  # a line of the cover is the name alone
    "much used": 1,
    "used": 1,
    "proper": 1,  # it opens the title of a report that says "we", and is no ordinary word there
    "cover": 1,
    "running header": 1,
    "file's title": 1,
    "file's name": 1,
    "web address": 1,
    "legal form": 1,
    "late copyright": 1,
}
# A survey of China is about China in every other way, so only a report may go without one of these.
FIRM_SIGNS = {"listed", "copyright", "release"}
# Signs that the name is the writer's, and not merely a subject.
OWN_SIGNS = FIRM_SIGNS | {"owner", "speaker", "author", "logo", "web address", "legal form"}
SURE, SURE_WITHOUT_A_TITLE, WORTH_ASKING, LEAD = 4, 8, 3, 2
MUCH_USED_NAMES, MUCH_USED_TIMES, MUCH_USED_PAGES = 4, 3, 3
PROPER_WORDS = 2
MAX_CANDIDATES, MAX_SUGGESTIONS = 30, 3

Key = tuple[str, ...]


@dataclass(frozen=True)
class Company:
    name: str = ""  # empty unless it is sure
    suggestions: list[str] = field(default_factory=list)

    def among(self, known: Sequence[str]) -> "Company":
        """Only the legal form and the case may differ: "Lark" may be the parent of "Lark Bank"."""
        name, *suggestions = (
            next((other for other in known if same_company(each, other)), each)
            for each in (self.name, *self.suggestions)
        )
        return Company(name, suggestions)


def find_company(evidence: Evidence, title: str) -> Company:
    spellings: dict[Key, str] = {}
    signs: dict[Key, set[str]] = defaultdict(set)
    for name, sign in _candidates(evidence, title):
        name = names.tidied(name)
        key = name_words(name)
        if key and names.is_name(name) and (key in signs or len(signs) < MAX_CANDIDATES):
            if key not in spellings or (spellings[key].isupper() and sign == "most used"):
                spellings[key] = name
            signs[key].add(sign)
    places = _Places(evidence)
    headings = [title, *evidence.cover_headings]
    naming = [h for h in headings if names.REPORT_OWNER.search(h) or names.RELEASE.match(h)]
    for key, held in signs.items():
        held.update(places.holding(key, spellings[key]))
        if "copyright" in held:
            held.discard("late copyright")
        if held & {
            "owner",
            "release",
            "copyright",
        }:  # the line that gave the name cannot also bear it out
            held.discard("cover")
            if places.uses(spellings[key], apart_from=naming):
                held.add("used")
            elif (
                "owner" in held and evidence.speaks_for_itself and places.is_proper(spellings[key])
            ):
                held.add("proper")
    ranked = _ranked(signs)
    if not ranked:
        return Company()
    best, its_signs = ranked[0]
    score, runner_up = _score(its_signs), _score(ranked[1][1]) if ranked[1:] else 0
    is_report = _is_report(evidence, title)
    if is_report or its_signs & FIRM_SIGNS:
        sure = score >= SURE and bool(its_signs & OWN_SIGNS)
    else:
        sure = score >= SURE_WITHOUT_A_TITLE and bool(its_signs & {"speaker", "legal form"})
    if sure and score - runner_up >= LEAD:
        return Company(spellings[best])
    likely = [spellings[key] for key, held in ranked if _score(held) >= WORTH_ASKING]
    return Company("", likely[:MAX_SUGGESTIONS] if is_report or sure else [])


def _score(signs: Iterable[str]) -> int:
    return sum(WEIGHTS[sign] for sign in signs)


def _ranked(signs: dict[Key, set[str]]) -> list[tuple[Key, set[str]]]:
    """A name and its opening words are one company: the better attested takes the signs of both."""
    companies: list[tuple[Key, set[str]]] = []
    for key in sorted(signs, key=lambda key: (_score(signs[key]), len(key)), reverse=True):
        if same := [held for other, held in companies if _opens(key, other) or _opens(other, key)]:
            same[0].update(signs[key])
        else:
            companies.append((key, set(signs[key])))
    return sorted(companies, key=lambda company: -_score(company[1]))


def _opens(short: Key, long: Key) -> bool:
    return any("".join(short) == "".join(long[: n + 1]) for n in range(len(long)))


def _is_report(evidence: Evidence, title: str) -> bool:
    places = [title, evidence.file.title, " ".join(plain_words(evidence.file.name))]
    places += [joined(evidence.opening), *evidence.running_headers]
    return any(re.search(REPORT_KIND, text) for text in places)


def _candidates(evidence: Evidence, title: str) -> Iterator[tuple[str, str]]:
    """Names, each with the sign that it was found by. The first spelling of a name is kept."""
    headings = [title, *evidence.cover_headings]
    for name in names.LISTED.findall(joined(evidence.cover))[:1]:
        yield name, "listed"
    for text in [title, *(line.text for line in evidence.cover)]:
        yield from ((name, "release") for name in names.RELEASE.findall(text))
    for text in [*headings, *evidence.running_headers, evidence.file.title]:
        yield from (
            (_owner(name, evidence.text), "owner") for name in names.REPORT_OWNER.findall(text)
        )
    for text in [*(line.text for line in evidence.opening), *evidence.running_headers]:
        yield from ((name, "copyright") for name in names.COPYRIGHT.findall(text))
    if evidence.page_count >= MUCH_USED_PAGES:
        used = names.actors(evidence.text).most_common(MUCH_USED_NAMES)
        for rank, (name, times) in enumerate(used):
            if times >= MUCH_USED_TIMES:
                yield name, "much used" if rank else "most used"
    if (author := evidence.file.author.strip()) and author.casefold() in evidence.text.casefold():
        yield author, "author"
    speakers = Counter(name for way in names.SPEAKERS for name in way.findall(evidence.text))
    yield from ((name, "speaker") for name, _ in speakers.most_common(MUCH_USED_NAMES))
    yield from ((name, "late copyright") for name in names.COPYRIGHT.findall(evidence.text))


def _owner(opening: str, text: str) -> str:
    """In "Lark Mills Better Yarn Report", the name ends where it ends in the prose."""
    words = opening.split()
    openings = (" ".join(words[:count]) for count in range(len(words), 1, -1))
    return next(
        (n for n in openings if re.search(rf"{re.escape(n)}(?:['’]s| [a-z]|[,.])", text)), opening
    )


class _Places:
    """Where a name may also stand. Words are run together, as logos and addresses have them."""

    def __init__(self, evidence: Evidence) -> None:
        self._text = evidence.text
        headers = [text for text in evidence.running_headers if not names.NOTICE.search(text)]
        self._logos = evidence.cover_headings
        addresses = names.WEB_ADDRESS.findall(" ".join([evidence.text, *evidence.running_headers]))
        self._addresses = {"".join(plain_words(address)) for address in addresses}
        self._worded = {
            "cover": plain_words(" ".join(evidence.cover_headings)),
            "running header": plain_words(" ".join(headers)),
            "file's title": plain_words(evidence.file.title),
            "file's name": plain_words(PurePath(evidence.file.name).stem),
        }

    def holding(self, key: Key, spelling: str) -> Iterator[str]:
        run_together = "".join(plain_words(" ".join(key)))
        for sign, words in self._worded.items():
            if any(_opens((run_together,), tuple(words[at : at + 6])) for at in range(len(words))):
                yield sign
        if any(same_company(spelling, line) for line in self._logos):
            yield "logo"
        if run_together in self._addresses:
            yield "web address"
        with_form = rf"{re.escape(spelling)}(?: Group)?{names.LEGAL_ENDING}"
        # In "Finch Norway Limited" the form is not Norway's.
        before = (
            self._text[max(0, m.start() - 40) : m.start()]
            for m in re.finditer(with_form, self._text)
        )
        stands_alone = any(not re.search(rf"{names.NAME_WORD} (?:of )?$", each) for each in before)
        if names.LEGAL_NAME.fullmatch(spelling) or stands_alone:
            yield "legal form"

    def uses(self, name: str, apart_from: list[str]) -> bool:
        """As a name is used: outside those headings and any notice, and seldom in lower case."""
        text = names.NOTICE.sub("", self._text)
        for heading in apart_from:
            text = text.replace(heading, "")
        spellings = re.findall(rf"\b{re.escape(name)}\b", text, re.IGNORECASE)
        return 2 * sum(map(str.islower, spellings)) < len(spellings)

    def is_proper(self, name: str) -> bool:
        """Its first word is never in lower case, and it is too short to hold a slogan."""
        words = plain_words(name)
        return len(words) <= PROPER_WORDS and not re.search(rf"\b{words[0]}\b", self._text)
