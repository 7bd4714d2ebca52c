"""Every number in a reply is found, computed or estimated, or the reply does not pass."""

import re

from generation.checks.arithmetic import expressions_in
from generation.checks.asked import is_looked_up, off_question
from generation.checks.claims import Claim, Trace, Unsupported, claims_in
from generation.checks.computed import check_expression, infer, other_sum, unfit_operand
from generation.checks.fit import Setting
from generation.checks.found import estimate_from_axis, fitting_places, found
from generation.checks.language import WANTS_A_NUMBER, values
from generation.checks.reply import ParsedReply
from generation.checks.sources import Source
from generation.lookup.terms import years_in
from language.quantities import agree

MOST_NUMBERS = 60
_ASKS_FOR_A_SUM = re.compile(
    r"(?i)\b(?:combined|together|sum of|in total|in all|difference|gap|total\b.*\band"
    r"|(?:many|much) (?:more|less|fewer|(?:high|low|great|larg|small|bigg)er)"
    r"|by how (?:many|much))\b"
)
_ASKS_FOR_A_GAP = re.compile(
    r"(?i)\bhow (?:many|much) (?:more|less|fewer)\b.*\b(?:than|compared)\b"
)
_IS_A_GAP = re.compile(r"(?i)diff|change|gap|increase|decrease|growth|\bvs\b|versus")
_ASKS_WHICH = re.compile(r"(?i)(?:\w+ )?(?:which|who|what|where)\b")
_CITED_THINGS = re.compile(r"(?i) (?:\w+ )?(?:source|document|report|table|chart|figure|page)s\b")


def trace_numbers(reply: ParsedReply, setting: Setting) -> list[Trace]:
    claims = claims_in(reply)
    if len(claims) > MOST_NUMBERS:
        raise Unsupported(f"The reply has more than {MOST_NUMBERS} numbers to check.")
    traces, operands = _written_sums(reply, claims, setting)
    settled = operands | {trace.claim for trace in traces}
    unfound: dict[Claim, Unsupported] = {}
    for claim in claims:
        if claim in settled or (claim.number.is_year and not _is_the_answer(claim, setting)):
            continue
        try:
            traces.append(_look_for(claim, setting))
        except Unsupported as fault:
            # "Part B is rated 574" repeats a number of the question, and may still misplace it.
            alone = sum(other.statement == claim.statement for other in claims) == 1
            misplaced = alone and not fault.missing and _ASKS_WHICH.match(setting.question)
            repeats = _repeats(claim, setting.question) and not misplaced
            if not repeats and not _is_a_count(claim, reply, setting):
                unfound[claim] = fault
    for claim, why in unfound.items():
        trace = _restated(claim, traces) or infer(claim, _stated(traces), setting)
        trace = trace or (estimate_from_axis(claim, setting) if why.missing else None)
        if trace is None:
            raise why
        traces.append(trace)
    _check_it_answers([trace for trace in traces if trace.claim not in operands], setting)
    _check_years(claims, traces, setting)
    return sorted(traces, key=lambda trace: trace.claim.number.span)


def _written_sums(
    reply: ParsedReply, claims: list[Claim], setting: Setting
) -> tuple[list[Trace], set[Claim]]:
    traces: list[Trace] = []
    used: set[Claim] = set()
    expressions = expressions_in(reply.text, claims)
    operands = {claim for expression in expressions for claim in expression.operands}
    for expression in expressions:
        taken = operands | {trace.claim for trace in traces}
        results = [claim for claim in claims if claim not in taken and not claim.number.is_year]
        try:
            worked = check_expression(expression, results, traces, setting)
        except Unsupported:
            if expression.result:
                raise
            continue  # "18-29" or "50/60 Hz": its numbers are traced one by one
        if any(trace.claim in results for trace in worked):
            traces += worked
            used.update(expression.operands)
    return traces, used


def _look_for(claim: Claim, setting: Setting) -> Trace:
    places = fitting_places(claim, setting)
    asked_for = (s for s in places if not off_question(s, setting, claim.statement))
    return found(claim, next(asked_for, places[0]))


def _check_it_answers(results: list[Trace], setting: Setting) -> None:
    """True statements about another row or year are no answer: one value must be the one asked."""
    question = setting.question
    wants_a_number = bool(WANTS_A_NUMBER.search(question))
    new = [
        trace
        for trace in results
        if trace.expression
        or not _repeats(trace.claim, question)
        or is_looked_up(trace.sources[0], setting)
    ]
    main = [trace for trace in new if not trace.claim.quoted] or (new if wants_a_number else [])
    bare = all(t.claim.statement.rstrip(".") == t.claim.number.text for t in results)
    if results and not main and (wants_a_number or (bare and " or " not in question)):
        raise Unsupported("The reply only repeats numbers from the question.")
    if _ASKS_FOR_A_SUM.search(question):
        main = [trace for trace in main if trace.expression] or main
    faults = [_not_asked_for(trace, len(main) == 1, setting) for trace in main]
    if faults and all(faults):
        raise Unsupported(f"{main[0].claim.number.text} {faults[0]}.")


def _not_asked_for(trace: Trace, alone: bool, setting: Setting) -> str:
    if trace.expression:
        return unfit_operand(trace.sources, setting) or other_sum(trace, setting)
    (source,) = trace.sources
    if (
        source.labels
        and _ASKS_FOR_A_GAP.search(setting.question)
        and not _IS_A_GAP.search(f"{source.name} {source.fact.title}")
    ):
        return "is a value, and the question asks for a difference"
    stands_for_a_sum = alone and _ASKS_FOR_A_SUM.search(setting.question)
    return off_question(source, setting, trace.claim.statement) or (
        _one_of_several(source, setting) if stands_for_a_sum else ""
    )


def _one_of_several(source: Source, setting: Setting) -> str:
    meant = [other for other in setting.named if other.sent is source.sent]
    is_worked = re.search(r"(?i)total|diff|change|gap|\bnet\b", source.name)
    one_of_them = len(meant) > 1 and any(other is source for other in meant)
    return "is only one of the values asked about" if one_of_them and not is_worked else ""


def _is_the_answer(year: Claim, setting: Setting) -> bool:
    """Any other year only dates a value, and is checked against that value's labels."""
    question = setting.question
    asks = re.search(r"(?i)\b(?:when|dates?)\b|\b(?:what|which)\b(?: \w+){0,3} years?\b", question)
    if WANTS_A_NUMBER.search(question) and not re.search(r"(?i)\b(?:in|for) \d{4}", year.statement):
        return year.number.value not in years_in(question)  # a count that looks like a year
    return bool(asks) and year.number.value not in years_in(question)


def _check_years(claims: list[Claim], traces: list[Trace], setting: Setting) -> None:
    cited = [source.sent for trace in traces for source in trace.sources] or setting.sent
    known = setting.asked.union(*(sent.terms for sent in cited))
    for claim in claims:
        year = claim.number.text.strip("()")
        if claim.number.is_year and year not in known:
            raise Unsupported(f"{year} is not in the cited evidence.", missing=True)


def _stated(traces: list[Trace]) -> list[Source]:
    amounts = (t for t in traces if not t.expression and not t.claim.number.is_year)
    return list({id(t.sources[0]): t.sources[0] for t in amounts}.values())


def _restated(claim: Claim, traces: list[Trace]) -> Trace | None:
    """An operand is often said twice: once in words, and once in the expression."""
    for trace in traces:
        same = agree(claim.number, trace.claim.number, signed=False)
        if same and trace.expression:
            return Trace(
                claim, trace.origin, trace.sources, trace.value, trace.unit, trace.expression
            )
    return None


def _repeats(claim: Claim, question: str) -> bool:
    return any(agree(claim.number, given, signed=False) for given in values(question, "."))


def _is_a_count(claim: Claim, reply: ParsedReply, setting: Setting) -> bool:
    """Of the sources that the reply cites, or of the items that it goes on to list."""
    count, rest = claim.number.value, reply.text[claim.number.span[1] :]
    if claim.number.unit or count < 2:
        return False
    if _CITED_THINGS.match(rest) and count == len(setting.cited):
        return True
    listing = re.match(
        r"[^:(\n]{0,80}[:(]\s*(.+?)(?:\)|\. (?=[A-Z]\w+ [a-z])|\.?$)", rest, re.DOTALL
    )
    items = re.split(r"[,;]? and |[,;] |\n", listing[1]) if listing else []
    return len(items) == count
