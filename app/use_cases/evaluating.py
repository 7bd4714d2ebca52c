"""Evaluation of this data folder: its search and its answers, handed to `evaluation`."""

import asyncio
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PureWindowsPath

from PIL import Image
from pydantic_core import to_json

from app.exhibit import Exhibit
from app.use_cases import asking, searching
from app.use_cases.index_versions import active_version
from app.use_cases.model_trials import model_named
from app.use_cases.prompting import current_prompts
from app.use_cases.scoped_library import ScopedLibrary, with_facts
from app.use_cases.viewing import page_image
from evaluation.drafting import draft_questions
from evaluation.judge import judge
from evaluation.questions import Question
from evaluation.reading import Reply
from evaluation.recall import Hit
from evaluation.report import html_report
from evaluation.results import Results, trec_qrels, trec_run
from evaluation.run import Run, System
from generation.fitted.models import shipped_models
from generation.gathering import gather
from language.text import clean
from retrieval.search import Search
from store.documents import Document, Scope
from store.elements import Kind, Location
from store.errors import BadInput, Conflict, NotFound
from store.versions import Version

HITS = 50  # enough to hold five distinct pages
NAMES_IN_AN_ERROR = 5


@dataclass(frozen=True)
class Subject:
    """What is measured: some documents, through one index version, whole or in part."""

    exhibit: Exhibit
    scope: Scope
    kinds: Sequence[Kind] | None = None
    version: Version | None = None  # the active one, if none

    @cached_property
    def documents(self) -> dict[str, Document]:
        found = self.exhibit.store.documents.find(self.scope)
        return {document.id: document for document in found if document.status == "ready"}

    @cached_property
    def _ids_by_name(self) -> dict[str, list[str]]:
        ids: dict[str, list[str]] = {}
        for document in self.documents.values():
            ids.setdefault(document.name, []).append(document.id)
        return ids

    def with_known_names(self, questions: Sequence[Question]) -> list[Question]:
        """People give a document's id, path or name, with or without its case and extension."""
        forms: dict[str, set[str]] = {}
        for one in self.documents.values():
            for form in (one.id, one.name, Path(one.name).stem):
                forms.setdefault(clean(form).casefold(), set()).add(one.name)
        known = {"": ""} | {name: name for name in self._ids_by_name}
        for given in {question.document for question in questions} - set(known):
            if len(names := forms.get(clean(PureWindowsPath(given).name).casefold(), set())) == 1:
                known[given] = min(names)
        if missing := sorted({question.document for question in questions} - set(known)):
            raise BadInput(
                f"The questions name documents that are not added or not ready ({len(missing)}): "
                f"{', '.join(missing[:NAMES_IN_AN_ERROR])}.",
                "Add them with `exhibit add`, or spell them as `exhibit list` does.",
            )
        if not self.documents:
            raise Conflict("There are no documents to search.", "Add some with `exhibit add`.")
        return [replace(question, document=known[question.document]) for question in questions]

    def system(self, answers: bool) -> System:
        if not answers:
            return System(self.search)
        if self.kinds:  # the side of an A/B that is only compared with the other
            return System(self.search, self.ask)
        judging = self.judge if self.exhibit.model else None
        return System(self.search, self.ask, self.ask_on_pages, judging)

    def answering_with(self, generator: str) -> System:
        exhibit = copy(self.exhibit)
        exhibit.model = model_named(self.exhibit.settings, generator)
        return System(self.search, replace(self, exhibit=exhibit).ask)

    def search(self, query: str, name: str | None) -> list[Hit]:
        request = Search(query, self._within(name), self.kinds, HITS)
        hits = []
        for hit in searching.search(self.exhibit, request, self.version):
            owner = hit.locations[0].document_id
            places = [Location(at.page, at.box) for at in hit.locations if at.document_id == owner]
            if document := self.documents.get(owner):
                hits.append(Hit(hit.element_id, document.name, hit.kind, places, hit.score))
        return hits

    def ask(self, question: str, name: str | None) -> Reply:
        return self._read(self._retrieved(question, name))

    def ask_on_pages(self, question: str, name: str, pages: list[int]) -> Reply:
        document, store = self.documents[self._ids_by_name[name][0]], self.exhibit.store
        ids = [
            i
            for page in pages
            for i in store.elements.ids(document.id, range(page, page + 1), decoration=False)
        ]
        retrieved = self._retrieved(question, name)
        evidence = with_facts(self.exhibit, dict.fromkeys(ids, document.id))
        retrieved.library.read |= {each.element.id: each for each in evidence}
        return self._read(
            replace(retrieved, gathered=replace(retrieved.gathered, by_entity={"": evidence}))
        )

    def judge(self, question: Question, answer: str) -> bool | None:
        assert self.exhibit.model
        prompts = current_prompts(self.exhibit)
        return asyncio.run(judge(question, answer, self.exhibit.model, prompts))

    def render(self, name: str, page: int) -> Image.Image | None:
        try:
            return page_image(self.exhibit, self._ids_by_name[name][0], page)
        except (KeyError, NotFound):  # a label with no document, or past its last page
            return None

    def draft(self, count: int, seed: int) -> list[Question]:
        ordered = sorted(self.documents.values(), key=lambda document: document.id)
        elements = self.exhibit.store.elements
        questions = draft_questions(((d, list(elements.of(d.id))) for d in ordered), count, seed)
        if not questions:
            raise Conflict(
                "No table or chart here has labelled values to ask about.",
                "Add documents that have some, or write the questions yourself.",
            )
        return questions

    def _within(self, name: str | None) -> Scope:
        return replace(self.scope, documents=self._ids_by_name[name]) if name else self.scope

    def _retrieved(self, question: str, name: str | None) -> asking.Retrieved:
        version = self.version or active_version(self.exhibit)
        library = ScopedLibrary(self.exhibit, self._within(name), version, self.kinds)
        text = clean(question)
        return asking.Retrieved(text, text, library, gather(text, library, shipped_models()))

    def _read(self, retrieved: asking.Retrieved) -> Reply:
        answer = asyncio.run(asking.read(self.exhibit, retrieved))
        context = [
            Hit(one.element.id, one.document.name, one.element.kind, one.element.locations)
            for one in retrieved.library.read.values()
            if one.element.id in answer.context
        ]
        exchanges = [replace(each, request="") for each in answer.exchanges]  # with every picture
        return Reply(replace(answer, exchanges=exchanges), context)


def write_files(folder: Path, subject: Subject, results: Results, runs: dict[str, Run]) -> None:
    retrievals = runs["full"].retrievals
    questions = [retrieval.question for retrieval in retrievals]
    texts = {
        "results.json": to_json(results, indent=1).decode(),
        "qrels.txt": "".join(trec_qrels(retrievals)),
        **{f"{tag}.run": "".join(trec_run(run.retrievals, tag)) for tag, run in runs.items()},
        "report.html": html_report(results, questions, subject.render),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
