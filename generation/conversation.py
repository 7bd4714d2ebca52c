"""One question's dealings with a model: evidence, a few rounds of tools, and a checked reply."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise

from generation.checks.reply import NOT_FOUND, ParsedReply, Unsupported, parse_reply, without_links
from generation.checks.rereading import reread
from generation.checks.sources import Source
from generation.checks.verdict import check_reply, cited_by
from generation.context import PICTURES, Budget, as_data, choose_excerpts
from generation.declining import Searched, evidence_only, not_found
from generation.evidence import Evidence, Pixels
from generation.library import Library
from generation.model import VisionModel
from generation.requests import CutOff, ModelError, Overflow, Reply, Request, TooManyImages, Turn
from generation.toolbox import Parts, Toolbox, definitions
from generation.tools import Tools
from prompts.loader import Prompts, version_of
from store.answers import Answer, Exchange, Step

REPLY_TOKENS = 600
ROUNDS = 4  # of tool calls
CALLS_IN_A_ROUND = 6
MOST_PICTURES = 12
MOST_TOKENS = 20_000  # of text; past it, no more tools are run
DOCUMENTS_NAMED = 12
SMALLEST_CONTEXT = 500  # tokens
TEMPLATES = ("answer", "answer_rules", "answer_source", "answer_tools")
NO_MORE_TOOLS = "No more tools can be called. Answer from what you have."
TOO_MANY_CALLS = f"Only your first {CALLS_IN_A_ROUND} calls were run.\n"

OnStep = Callable[[Step], None]


@dataclass
class Conversation:
    question: str
    evidence: list[Evidence]
    prompts: Prompts
    model: VisionModel
    pixels: Pixels
    library: Library | None = None  # with none, there are no tools
    on_step: OnStep | None = None
    _budget: Budget = field(default_factory=Budget)
    _picture_limit: int = MOST_PICTURES
    _exchanges: list[Exchange] = field(default_factory=list)
    _steps: list[Step] = field(default_factory=list)
    _seconds: dict[str, float] = field(default_factory=dict)

    async def answer(self, searched: Searched) -> Answer:
        """Raises ModelError if the model's server gives no reply at all."""
        await asyncio.to_thread(self._begin)
        try:
            reply = await self._reply()
            if reply.declines:
                answer = not_found(self.question, searched, "The model found no answer to give.")
            else:
                answer = await self._checked(reply)
        except CutOff as error:
            answer = self._refused(error.cause, error.reply.text, [])
        return replace(
            answer,
            context=[source.element.id for source in self._box.sent if source.element.id],
            exchanges=self._exchanges,
            steps=self._steps,
            seconds=self._seconds,
            model=self.model.name,
            prompt_version=version_of("".join(map(self.prompts.text, TEMPLATES))),
        )

    def _begin(self) -> None:
        tools = Tools(self.library) if self.library and self.model.takes_tools else None
        self._box = Toolbox(self.question, self.prompts, self.pixels, tools)
        self._box.pictures_left = MOST_PICTURES if self._picture_limit else 0
        with self._timing("context"):
            excerpts = choose_excerpts(self.question, self.evidence, self.prompts, self._budget)
            parts = self._box.show(excerpts)
        if tools:
            documents = list({each.document.id: each.document for each in self.evidence}.values())
            named = [f"{as_data(d.name)} ({d.page_count} pages)" for d in documents]
            listed = "; ".join(named[:DOCUMENTS_NAMED])
            parts.append(self.prompts.render("answer_tools", documents=listed) + "\n")
        rules = self.prompts.render("answer_rules")
        offered = definitions() if tools else ()
        self._request = Request([*parts, self._asking()], rules, REPLY_TOKENS, tools=offered)

    def _asking(self, problem: str = "") -> str:
        question, problem = as_data(self.question), as_data(problem)
        return self.prompts.render(
            "answer", question=question, not_found=NOT_FOUND, problem=problem
        )

    async def _reply(self) -> ParsedReply:
        while (reply := await self._complete()).calls:
            turns = self._request.turns
            if turns and NO_MORE_TOOLS in turns[-1].parts:
                raise CutOff(reply, "too many tool calls")
            self._add(await self._use_tools(reply))
        return parse_reply(reply.text, "\n".join(source.text for source in self._box.sent))

    async def _use_tools(self, reply: Reply) -> Turn:
        results = []
        pictures: Parts = []
        spent = self._request.text_tokens
        for call in reply.calls[:CALLS_IN_A_ROUND]:
            if spent >= MOST_TOKENS:
                results.append((call, NO_MORE_TOOLS))
                continue
            with self._timing("tools"):
                parts, step = await asyncio.to_thread(self._box.run, call)
            self._steps.append(step)
            if self.on_step:
                self.on_step(step)
            results.append((call, "".join(part for part in parts if isinstance(part, str))))
            spent += Request(parts).text_tokens
            for before, part in pairwise(parts):
                if isinstance(part, bytes):  # under the opening line of its source
                    pictures += [str(before).partition("\n")[0].strip("<>") + ":", part]
        rounds = 1 + sum(bool(turn.results) for turn in self._request.turns)
        is_last = rounds >= ROUNDS or spent >= MOST_TOKENS
        notices = [TOO_MANY_CALLS] * (len(reply.calls) > CALLS_IN_A_ROUND)
        return Turn(reply.text, results, [*pictures, *notices, *[NO_MORE_TOOLS] * is_last])

    def _add(self, turn: Turn) -> None:
        self._request = replace(self._request, turns=[*self._request.turns, turn])

    async def _complete(self) -> Reply:
        """Sends less for as long as the server finds it too much, and allows one longer reply."""
        while True:
            try:
                with self._timing("model"):
                    reply = await self.model.complete(self._request.latest(self._picture_limit))
            except (Overflow, TooManyImages) as error:
                await asyncio.to_thread(self._send_less, error)
            except CutOff as error:
                self._record(error.reply)
                if self._request.max_tokens > REPLY_TOKENS or error.finish_reason != "length":
                    raise
                self._request = replace(self._request, max_tokens=3 * REPLY_TOKENS)
            else:
                self._record(reply)
                return reply

    def _send_less(self, error: Overflow | TooManyImages) -> None:
        tokens, pictures = self._budget.tokens, self._budget.pictures
        if isinstance(error, TooManyImages):
            if error.limit >= self._picture_limit:
                raise error
            self._picture_limit = error.limit
            self._budget = Budget(tokens, min(pictures, error.limit))
            if self._request.turns:
                return
        elif self._request.turns:  # begin again with what was found, and no room to find more
            self.evidence = [source.excerpt.evidence for source in reversed(self._box.sent)]
            self.library = None
        elif tokens // 2 >= SMALLEST_CONTEXT:
            self._budget = Budget(tokens // 2, max(pictures - 1, min(pictures, 1)))
            self.library = None  # their results would not fit either
        else:
            raise error
        self._begin()

    async def _checked(self, reply: ParsedReply) -> Answer:
        try:
            return await self._check(reply)
        except Unsupported as fault:
            reason = str(fault)
        said, doubted = self._exchanges[-1].reply, self._doubted(reply)
        # Should this fail too, the first reply and its fault are what the user needs to see.
        with suppress(Unsupported, ModelError):
            pages = {min(source.pages): source.excerpt for source in doubted or self._box.sent[:1]}
            whole = [replace(each, picture="page") for each in list(pages.values())[:PICTURES]]
            parts = await asyncio.to_thread(self._box.show, whole)
            self._add(Turn(said, parts=[*parts, self._asking(reason)]))
            if not (again := await self._reply()).declines:
                return await self._check(again)
        return self._refused(reason, said, doubted)

    async def _check(self, reply: ParsedReply) -> Answer:
        def check() -> Answer:
            return check_reply(self.question, reply, self._box.sent, workings=self._box.workings)

        with self._timing("checks"):
            try:
                return await asyncio.to_thread(check)
            except Unsupported:
                if not await asyncio.to_thread(self._reread, reply):
                    raise
            return await asyncio.to_thread(check)

    def _doubted(self, reply: ParsedReply) -> list[Source]:
        sent = self._box.sent
        return cited_by(reply.marks, sent) or [each for each in sent if each.excerpt.picture]

    def _reread(self, reply: ParsedReply) -> bool:
        """Reads again the cited crops whose words OCR may have missed. Were there any?"""
        drawn = [s for s in self._doubted(reply) if s.element.raster or s.element.kind == "figure"]
        fresh = [source.excerpt for source in drawn if not source.excerpt.reread][:PICTURES]
        for excerpt in fresh:
            self._box.sent[excerpt.number - 1] = Source(reread(excerpt, self.pixels))
        return bool(fresh)

    def _refused(self, reason: str, said: str, doubted: list[Source]) -> Answer:
        first = [source.excerpt.evidence for source in doubted]
        places = {each.element.id: each for each in [*first, *self.evidence] if each.element.id}
        answer = evidence_only(self.question, list(places.values()), reason)
        return replace(answer, unverified=without_links(said))

    def _record(self, reply: Reply) -> None:
        said = "\n".join([reply.text, *(f"{call.name} {call.arguments}" for call in reply.calls)])
        tokens = reply.prompt_tokens, reply.completion_tokens
        self._exchanges.append(Exchange(reply.sent, said.strip(), *tokens, reply.seconds))

    @contextmanager
    def _timing(self, stage: str) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        finally:
            self._seconds[stage] = self._seconds.get(stage, 0.0) + time.monotonic() - started
