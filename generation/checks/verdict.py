"""A model's reply becomes an answer, less any side remark that its sources do not bear out."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from generation.checks.claims import claims_in, values_in
from generation.checks.found import states
from generation.checks.reply import QUOTATION, ParsedReply, Statement, Unsupported
from generation.checks.sources import Source
from generation.checks.tracing import Trace, Tracer
from generation.checks.words import YES_OR_NO, check_dates, check_mentions, quotations, support
from language.companies import companies_named
from language.periods import years_in
from language.text import without
from language.words import stems_of
from store.answers import Answer, Citation, ResultItem, TracedNumber

UNCHECKED = {True: "(read from the picture, unchecked)", False: "(counted by the model, unchecked)"}


@dataclass(frozen=True)
class _Borne:
    """A statement that stands."""

    text: str
    traces: list[Trace]
    citations: list[Citation]  # of its words


def cited_by(marks: Collection[str], sent: Sequence[Source]) -> list[Source]:
    numbers = {mark.partition(".")[0] for mark in marks}
    return [source for source in sent if str(source.excerpt.number) in numbers]


def check_reply(
    question: str,
    reply: ParsedReply,
    sent: list[Source],
    companies: Collection[str] = (),
    workings: Sequence[str] = (),
) -> Answer:
    """Raises Unsupported if the answer proper is not borne out. `workings` are the
    calculations that the model had made for it, whose results it may give with no more ado."""
    companies = {*companies, *(source.company for source in sent)} - {""}
    subjects = [each.company for each in companies_named(question, companies)]
    tracer = Tracer(question, sent)
    for working in workings:
        with suppress(Unsupported):
            tracer.traced += tracer.trace(Statement(working), claims_in(working, (), ()), sent)
    kept: list[_Borne] = []
    dropped: list[tuple[str, Unsupported]] = []
    for statement in reply.statements:
        if not statement.marks:
            seen = any(each.seen for each in reply.statements)
            statement = replace(statement, marks=reply.marks, seen=seen)
        try:
            kept.append(_borne(statement, reply.marks, tracer, companies, subjects))
            tracer.traced += kept[-1].traces
        except Unsupported as fault:
            if not any(each.traces or each.citations for each in kept):
                raise
            dropped.append((statement.text, fault))
    if not any(each.traces or each.citations for each in kept):
        raise Unsupported("The reply gives no value or quotation that can be checked.")
    answer = _answer(question, kept)
    _check_year(question, kept, sent)
    # What is said of one of several companies that were asked about is no aside.
    for text, reason in dropped if len(subjects) > 1 else ():
        lost = {each.company for each in companies_named(text, subjects)}
        if lost - {each.company for each in companies_named(answer.text, subjects)}:
            raise reason
    try:
        answer.result = [_item(text, answer, tracer) for text in reply.result] or _result(kept)
    except Unsupported as fault:
        raise dropped[0][1] if dropped else fault from None
    answer.unverified = " ".join(text.strip() for text, _ in dropped)
    return answer


def _check_year(question: str, kept: list[_Borne], sent: list[Source]) -> None:
    """Another year than the one asked about is no answer, unless a passage gives it as one."""
    asked, first = set(years_in(question)), kept[0]
    given = {year for each in kept for year in years_in(each.text)}
    if not any(each.traces for each in kept) or (given & asked and not first.traces):
        cited = {citation.element_id for citation in first.citations}
        given = set(years_in(first.text))
        if any(given & source.years for source in sent if source.element.id in cited) or not cited:
            return
    if asked and given and not asked & given:
        raise Unsupported(f"The question is about {min(asked)}, and the reply about {min(given)}.")


def _borne(
    statement: Statement,
    every_mark: Collection[str],
    tracer: Tracer,
    companies: Collection[str],
    subjects: Sequence[str],
) -> _Borne:
    text, question, sent = statement.text, tracer.question, list(tracer.sent)
    for mark in statement.marks:
        if not cited_by([mark], sent):
            raise Unsupported(f"The reply cites [{mark}], which was never sent.")
    cited = cited_by(statement.marks, sent) or sent
    claims = claims_in(text, companies, subjects)
    traces = tracer.trace(statement, claims, cited)
    # A small model cites nothing, and a colour can only have come from a picture.
    may_be_seen = statement.marks or re.search(r"(?i)\bwh(?:at|ich)\b.{0,8} colou?r", question)
    pictured = [source for source in cited if source.excerpt.picture and may_be_seen]
    if not statement.seen:  # what a table or passage shows is all in its words
        pictured = [s for s in pictured if s.element.kind == "figure" or s.element.has_icons]
    values = [claim.number for claim in claims]
    check_mentions(text, values, question, sent, statement.seen and bool(pictured))
    check_dates(text, cited)
    for named in companies_named(text, companies) if statement.marks and not traces else ():
        if named.capitalised and not any(
            s.is_about(named.company) for s in cited_by(every_mark, sent)
        ):
            raise Unsupported(f"Nothing that the reply cites is about {named.company}.")
    leads_in = text.rstrip().endswith(":") or YES_OR_NO.fullmatch(text.strip())
    unchecked = [c.from_picture for t in traces if t.origin == "counted" for c in t.citations]
    try:
        around = tracer.with_their_pages(cited + cited_by(every_mark, sent))
        citations = quotations(text, question, around)
        if not (traces or citations or (leads_in and not statement.seen)):
            citations = support(text, question, around)
            if statement.seen and pictured:
                raise Unsupported
    except Unsupported:
        if not pictured or (QUOTATION.search(text) and not statement.seen):
            raise
        citations = [replace(source.citation(), from_picture=True) for source in pictured]
        unchecked.append(True)
    if unchecked:
        words = text.rstrip().removesuffix(".")
        text = f"{words} {UNCHECKED[any(unchecked)]}{text[len(words) :]}"
    return _Borne(text, traces, citations)


def _answer(question: str, kept: list[_Borne]) -> Answer:
    answer = Answer(question, "answered", "")

    def position(citation: Citation) -> int:
        if citation not in answer.citations:
            answer.citations.append(citation)
        return answer.citations.index(citation)

    for statement in kept:
        copied = 0
        for trace in statement.traces:
            number = trace.number
            answer.text += statement.text[copied : number.span[0]]
            answer.text += "about " * (trace.origin == "estimated" and not number.bound)
            span = len(answer.text), len(answer.text) + len(number.text)
            answer.text += number.text
            copied = number.span[1]
            item = _valued(number.text, trace)
            cited = list(dict.fromkeys(map(position, trace.citations)))
            value, unit = item.value or 0.0, item.unit or ""
            answer.numbers.append(
                TracedNumber(number.text, span, value, trace.origin, cited, unit, trace.expression)
            )
        answer.text += statement.text[copied:]
        for citation in statement.citations:
            position(citation)
    answer.text = answer.text.strip()
    return answer


def _item(text: str, answer: Answer, tracer: Tracer) -> ResultItem:
    """An item of the model's own result, which may say nothing that its statements do not."""
    question, rest = answer.question, without(answer.text, [n.span for n in answer.numbers])
    numbers, traces = values_in(text), []
    for number in numbers:
        same = [t for t in tracer.traced if t.number.text == number.text or states(number, t.value)]
        changes = [t for t in same if t.expression or any(f.is_change for f in t.value.facts)]
        signed = [t for t in same if (t.number.value < 0) == (number.value < 0)] or changes
        signed += [t for t in same if t.value.number * number.value > 0 and not signed]
        traces += [replace(trace, number=number) for trace in signed[-1:]]
        named = re.search(rf"(?<![\w.,]){re.escape(number.text)}(?![.,]?\d)", f"{question} {rest}")
        if not (signed or named):
            raise Unsupported(f"The result, {number.text}, is not in the reply's statements.")
    if len(traces) == len(numbers) == 1:
        return _valued(text, traces[0])
    said = set(stems_of(f"{answer.question} {answer.text}"))
    if not said.issuperset(stems_of(text)) and not YES_OR_NO.fullmatch(text):
        check_mentions(text, numbers, f"{answer.question} {answer.text}", [], seen=True)
        if not any(citation.from_picture for citation in answer.citations):
            support(text, answer.question, tracer.sent)
    return ResultItem(text)


def _result(kept: list[_Borne]) -> list[ResultItem]:
    """Where the model set none apart: a yes or no, or else what its first statement comes to."""
    if verdict := YES_OR_NO.match(kept[0].text):
        return [ResultItem(verdict[1].capitalize())]
    first = next(each for each in kept if each.traces or each.citations)
    if first.citations or not first.traces:
        return [ResultItem(first.text.strip())]
    worked = [trace for trace in first.traces if trace.origin == "computed"]
    by_entity = {t.value.entity: t for each in kept[::-1] for t in each.traces[::-1]}
    traces = worked[:1] or sorted(by_entity.values(), key=[t for e in kept for t in e.traces].index)
    return [_valued(trace.number.text, trace) for trace in traces]


def _valued(text: str, trace: Trace) -> ResultItem:
    number, value = trace.number, trace.value
    amount = number.value
    if not number.unit and number.scale == 1 and abs(value.number) > 100 * abs(amount):
        amount *= value.scale
    amount = abs(amount) if number.bracketed and value.number > 0 else amount
    basis = ", ".join(value.facts[0].basis) if value.facts else ""
    unit = number.unit if number.unit not in ("", "$") else value.unit or number.unit
    return ResultItem(
        text, amount, unit or None, value.period or None, value.entity or None, basis or None
    )
