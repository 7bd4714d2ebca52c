"""A question and its evidence become a checked, cited answer, or a plain refusal."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from generation.checks.reply import NOT_FOUND, ParsedReply, Unsupported, parse_reply, without_links
from generation.checks.rereading import reread
from generation.checks.sources import Source
from generation.checks.verdict import check_reply, cited_by
from generation.context import (
    PICTURES,
    Budget,
    Excerpt,
    as_data,
    choose_excerpts,
    excerpt_parts,
    with_whole_pages,
)
from generation.declining import Searched, bears_on, evidence_only, not_found
from generation.evidence import Evidence, Pixels
from generation.lookup.answer import look_up
from generation.model import VisionModel
from generation.requests import CutOff, Overflow, Reply, Request, TooManyImages
from prompts.loader import Prompts, version_of
from store.answers import Answer, Exchange
from store.errors import ExhibitError

REPLY_TOKENS = 400
SMALLEST_CONTEXT = 500  # tokens
TEMPLATES = ("answer", "answer_rules", "answer_source")


async def answer_question(
    question: str,
    evidence: list[Evidence],
    searched: Searched,
    prompts: Prompts,
    model: VisionModel | None,
    pixels: Pixels,
) -> Answer:
    """Raises ModelError if the model's server gives no reply at all."""
    if model and evidence:
        return await _Asking(question, evidence, prompts, model, pixels).answer(searched)
    started = time.monotonic()
    answer = await asyncio.to_thread(_without_model, question, evidence, searched)
    answer.context = [one.element.id for one in evidence]
    answer.seconds["look_up"] = time.monotonic() - started
    return answer


def _without_model(question: str, evidence: list[Evidence], searched: Searched) -> Answer:
    if answer := look_up(question, evidence):
        return answer
    if not bears_on(question, evidence):
        return not_found(question, searched, "Nothing that was retrieved bears on the question.")
    reason = "No one cell, chart point or sentence meets the question, and no model is configured."
    return evidence_only(question, evidence, reason)


@dataclass
class _Asking:
    """One question's dealings with the model."""

    question: str
    evidence: list[Evidence]
    prompts: Prompts
    model: VisionModel
    pixels: Pixels
    budget: Budget = field(default_factory=Budget)
    sent: list[Source] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)

    async def answer(self, searched: Searched) -> Answer:
        try:
            reply = await self._ask()
            if reply.declines:
                answer = not_found(self.question, searched, "The model found no answer to give.")
            else:
                answer = await self._checked(reply)
        except CutOff as error:
            answer = self._refused(error.cause, self.exchanges[-1], [])
        return replace(
            answer,
            context=[sent.element.id for sent in self.sent],
            exchanges=self.exchanges,
            seconds=self.seconds,
            model=self.model.name,
            prompt_version=version_of("".join(map(self.prompts.text, TEMPLATES))),
        )

    async def _checked(self, reply: ParsedReply) -> Answer:
        first = self.exchanges[-1]
        doubted = cited_by(reply.marks, self.sent) or [s for s in self.sent if s.excerpt.picture]
        try:
            return await self._check(reply)
        except Unsupported as fault:
            reason = str(fault)
        try:
            again = await self._ask(reason, {s.excerpt.number for s in doubted or self.sent[:1]})
            if not again.declines:
                return await self._check(again)
        except (Unsupported, ExhibitError):
            pass  # the first reply and its fault are what the user needs to see
        return self._refused(reason, first, doubted)

    async def _check(self, reply: ParsedReply) -> Answer:
        with self._timing("checks"):
            try:
                return await asyncio.to_thread(check_reply, self.question, reply, self.sent)
            except Unsupported:
                if not await asyncio.to_thread(self._reread, reply):
                    raise
            return await asyncio.to_thread(check_reply, self.question, reply, self.sent)

    def _reread(self, reply: ParsedReply) -> bool:
        """Reads again the cited crops whose words OCR may have missed. Were there any?"""
        cited = cited_by(reply.marks, self.sent) or [s for s in self.sent if s.excerpt.picture]
        doubtful = [s for s in cited if s.element.raster or s.element.kind == "figure"]
        fresh = [sent for sent in doubtful if not sent.excerpt.reread][:PICTURES]
        for sent in fresh:
            self.sent[self.sent.index(sent)] = Source(reread(sent.excerpt, self.pixels))
        return bool(fresh)

    async def _ask(self, problem: str = "", doubted: set[int] | None = None) -> ParsedReply:
        """Sends less for as long as the server finds it too much, and allows one longer reply."""
        reply_tokens = REPLY_TOKENS
        while True:
            with self._timing("context"):
                request = await asyncio.to_thread(self._request, problem, doubted, reply_tokens)
            try:
                with self._timing("model"):
                    reply = await self.model.complete(request)
            except (Overflow, TooManyImages) as error:
                self.budget = self._smaller(error)
            except CutOff as error:
                self._record(error.reply)
                if reply_tokens > REPLY_TOKENS or error.finish_reason != "length":
                    raise
                reply_tokens *= 3
            else:
                self._record(reply)
                return parse_reply(reply.text, self._sent_text())

    def _request(self, problem: str, doubted: set[int] | None, reply_tokens: int) -> Request:
        excerpts: list[Excerpt]
        if doubted:
            excerpts = with_whole_pages([sent.excerpt for sent in self.sent], doubted, self.budget)
        else:
            excerpts = choose_excerpts(self.question, self.evidence, self.prompts, self.budget)
        self.sent = list(map(Source, excerpts))
        parts = [
            p for excerpt in excerpts for p in excerpt_parts(excerpt, self.prompts, self.pixels)
        ]
        ask = self.prompts.render(
            "answer", question=as_data(self.question), not_found=NOT_FOUND, problem=as_data(problem)
        )
        return Request([*parts, ask], self.prompts.render("answer_rules"), reply_tokens)

    def _smaller(self, error: Overflow | TooManyImages) -> Budget:
        tokens, pictures = self.budget.tokens, self.budget.pictures
        if isinstance(error, TooManyImages) and error.limit < pictures:
            return Budget(tokens, error.limit)
        if isinstance(error, Overflow) and tokens // 2 >= SMALLEST_CONTEXT:
            return Budget(tokens // 2, max(pictures - 1, min(pictures, 1)))
        raise error

    def _refused(self, reason: str, exchange: Exchange, doubted: list[Source]) -> Answer:
        first = [sent.excerpt.evidence for sent in doubted]
        ids = {one.element.id for one in first}
        places = [*first, *(one for one in self.evidence if one.element.id not in ids)]
        answer = evidence_only(self.question, places, reason)
        return replace(answer, unverified=without_links(exchange.reply))

    def _record(self, reply: Reply) -> None:
        self.exchanges.append(
            Exchange(
                reply.sent, reply.text, reply.prompt_tokens, reply.completion_tokens, reply.seconds
            )
        )

    def _sent_text(self) -> str:
        return "\n".join(sent.text for sent in self.sent)

    @contextmanager
    def _timing(self, stage: str) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        finally:
            self.seconds[stage] = self.seconds.get(stage, 0.0) + time.monotonic() - started
