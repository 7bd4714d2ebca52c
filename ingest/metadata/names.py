"""The places in which a document prints a company's name, each with the way it is put there."""

import re
from collections import Counter

from ingest.metadata.evidence import REPORT_KIND, plain_words

LEGAL_FORM = (
    r"(?i:inc|incorporated|corp|corporation|company|co|ltd|limited|llc|l\.?p|plc|gmbh|oyj|asa)"
    r"|AG|SE|AB|S\.?A|N\.?V|S\.p\.A|A/S"
)
NAME_WORD = r"(?:[A-ZÀ-Þ]|\d+[A-Z]|[a-z][A-Z])(?:[\w&-]|\.(?=\w)|['’](?!s\b)(?=\w)){0,40}"
NAME = rf"{NAME_WORD}(?: (?:(?:&|of|de) )?{NAME_WORD}){{0,4}}"
LEGAL_ENDING = rf"(?:,? (?:{LEGAL_FORM})\b\.?){{1,2}}"
LEGAL_NAME = re.compile(rf"{NAME}?{LEGAL_ENDING}")
_FULL_NAME = rf"(?<![\w&.’'-])({NAME}(?:\.?{LEGAL_ENDING}|\.(?= \())?)"

LISTED = re.compile(rf"{_FULL_NAME} \((?:NYSE|NASDAQ|Nasdaq|LSE|TSX|ASX|Euronext)[\w ]*: ?[A-Z]")
# It opens its line and has a year, which a photograph's credit or a heading does not.
COPYRIGHT = re.compile(
    rf"^(?=.*\b\d{{4}}\b)(?:(?:©|\(c\)|(?i:copyright)) ?)+(?:[\d–-]{{4,9}},? )?{_FULL_NAME}"
    r"(?!\w| (?:for|and) [A-Z])",
    re.MULTILINE,
)
NOTICE = re.compile(r"(?:©|\(c\)|(?i:copyright)).*")
REPORT_OWNER = re.compile(
    rf"(?:^|(?<=[|•·–—] ))(?:\d{{4}} )?({NAME}?(?:{LEGAL_ENDING})?)(?:['’][sS]?)?(?: [|•·–—-])?"
    rf" (?:(?:FY ?)?\d{{2,4}}(?:[-–/]\d{{2,4}})? )?{REPORT_KIND}"
)
# The headline of an earnings release: "Lark Reports Fourth Quarter 2022 Results".
RELEASE = re.compile(
    rf"^({NAME}?(?:{LEGAL_ENDING})?) (?i:reports|announces|delivers|posts|releases)\b"
    r"(?=.*(?i:quarter|Q\d|year|results))"
)
SPEAKERS = [
    re.compile(rf"\b(?:At|Here at|Within|As) ({NAME}), (?:we|our)\b"),
    re.compile(rf"\b(?:We are|We at|Welcome to|About) ({NAME})(?=[,.’'\n])"),
    re.compile(rf"{_FULL_NAME} \([^()]{{0,80}}[“\"](?:the )?(?:Company|Group|we)\b"),
]
# A company owns things and acts, which a topic, a standard or a heading seldom does.
_ACTOR = re.compile(
    rf"(?<![\w&.’'-])(?<![Tt]he )(?<![Oo]ur )({NAME})"
    r"(?:['’]s\b| (?:is|has|will|was|also|[a-z]{3,20}(?:ed|[^s]s) (?:to|its|a|an|the|that))\b)"
)
WEB_ADDRESS = re.compile(r"\b([a-z0-9-]{2,40})\.(?:com|org|net|co|[a-z]{2}(?=/))\b", re.IGNORECASE)

# Words that stand where a name would in titles, notices and sentences.
NOT_A_NAME = frozenset(
    """a about action all an and annual as at board business by change climate combined company
    consolidated corporate csr data development directors draft each emissions energy environment
    environmental esg final financial first for fy ghg global governance gri group he if impact in
    integrated interim it its management net notice on our performance plan progress report
    reserved responsibility rights sasb scope she social statement strategy summary sustainability
    sustainable tcfd that the there these they this transition us water we what which who
    zero""".split()  # noqa: SIM905
)


def is_name(text: str) -> bool:
    return any(word not in NOT_A_NAME and not word.isdigit() for word in plain_words(text))


def tidied(name: str) -> str:
    """Without the words that follow a name in a notice or stand before it in a sentence."""
    name = re.split(r"(?i)[.,]? all(?: rights|$)", name)[0]
    return re.sub(r"^(?:(?:In|At|As|For|By|On|If|While|When|With|Since|About|FY\d+) )+", "", name)


def actors(text: str) -> Counter[str]:
    """How often each name owns or does something."""
    return Counter(name for found in _ACTOR.findall(text) if is_name(name := tidied(found)))
