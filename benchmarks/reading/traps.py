"""Whether each text and table trap is found: `python -m benchmarks traps HOME QUESTIONS.jsonl`.

It is if one of the first three hits lands on its region, and has the answer in its Markdown and
none of the wrong values (the other column's number, or the hidden one).
"""

import re
import sys
from pathlib import Path

from app.exhibit import Exhibit
from app.settings import Settings
from app.use_cases.evaluating import Subject
from evaluation.questions import read_questions
from evaluation.recall import Retrieval
from store.documents import Scope


def states(text, value):
    return bool(re.search(rf"(?<![\d.]){re.escape(value)}(?!\d)", text))


def main(home, path):
    exhibit = Exhibit(Settings(home=home))
    subject = Subject(exhibit, Scope())
    questions = [q for q in read_questions(path) if {"text", "table"} & set(q.kinds)]
    right = 0
    for question in questions:
        hits = subject.search(question.text, question.document)[:3]
        landed = [hit.element_id for hit in hits if Retrieval(question, [hit]).region_recall(1)]
        found = any(
            states(element.markdown, question.answer)
            and not any(states(element.markdown, wrong) for wrong in question.wrong)
            for element in exhibit.store.elements.by_ids(landed)
        )
        right += found
        if not found:
            print(f"missed {question.id}: {question.text}")
    print(f"{right} of {len(questions)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
