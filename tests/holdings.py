"""What an installation holds, in a form that can be compared with another's."""

import asyncio
from datetime import datetime

from app.sample.questions import QUESTIONS
from app.use_cases import asking, repairing
from app.use_cases.questionnaires import grid
from app.use_cases.questionnaires.reviewing import CellReview
from facts.building import refresh_facts
from store.documents import Scope
from store.questionnaires import Amendment, Entry, Finding, Question
from store.sql.transfer import all_tables


def holdings(exhibit):
    """By document: its state, pages, elements, descriptions, facts and repairs, and its points."""
    store = exhibit.store
    active = store.versions.active()
    points = exhibit.engine.counts(active.index_name) if active else {}
    held = {}
    for document in store.documents.find(Scope()):
        elements = list(store.elements.of(document.id))
        described = store.descriptions.of(active.id if active else 0, [e.id for e in elements])
        held[document.id] = {
            "state": (document.name, document.status, document.error, document.metadata),
            "pages": store.pages.of(document.id),
            "elements": elements,
            "descriptions": sorted((each.element_id, each.part, each.text) for each in described),
            "facts": list(store.facts.listed(Scope(documents=[document.id]))),
            "repairs": store.repairs.of(document.id),
            "points": points.get(document.id, 0),
        }
    return held


def differences(found, expected):
    """Empty if two holdings are the same."""
    return [f"{key} is in only one" for key in found.keys() ^ expected.keys()] + [
        f"{key} has other {part}"
        for key in found.keys() & expected.keys()
        for part in expected[key]
        if found[key][part] != expected[key][part]
    ]


def replies(client):
    """The hits, answer and citations for each of the sample's questions."""
    found = []
    for asked in QUESTIONS:
        search = client.post("/v1/search", json={"query": asked.question}).raise_for_status()
        answer = client.post("/v1/ask", json={"question": asked.question}).json()
        found.append((search.json()["hits"], answer["answer"], answer["citations"]))
    return found


def is_settled(exhibit):
    """No job, upload or deletion is unfinished."""
    store = exhibit.store
    return not (store.jobs.depth() or store.documents.reserved() or store.files.remains())


def do_an_analysts_work(exhibit):
    """A repair, a stored answer and a reviewed questionnaire cell."""
    store = exhibit.store
    [table] = store.elements.sample("table", 1, Scope())
    edit = repairing.Edit(target="cell", row=1, column=1, text="7,777")
    repairing.repair(exhibit, table.id, edit, "Medlarside")
    asyncio.run(asking.ask(exhibit, QUESTIONS[0].question, Scope()))
    key = grid.create(exhibit, "Peers", [Question(QUESTIONS[0].question)], Scope())
    store.questionnaires.stop(key)
    entry = Entry(table.document_id, 1, Finding("not_found", ""))
    store.questionnaires.change(key, table.document_id, 1, lambda _: entry)
    CellReview(exhibit, key, table.document_id, 1).correct(Amendment("Quinceworth"))
    refresh_facts(store, Scope())


def all_rows(exhibit):
    """Every table that running does not change, less its times."""
    with exhibit.store.database.reading() as session:
        return {
            table.name: sorted(
                repr([value for value in row if not isinstance(value, datetime)])
                for row in session.connection().execute(table.select())
            )
            for table in all_tables()
            if table.name not in ("job", "tally", "remains")
        }
