import random

from fitting.examples import OWN_QUESTIONS, is_set_aside, read_examples
from fitting.learning import Boosting, Group, fit_classifier, fit_trees


def test_trees_learn_which_candidate_is_right_and_when_none_is():
    chance = random.Random(0)
    groups = []
    for at in range(400):
        rows = [{"fit": chance.random(), "noise": chance.random()} for _ in range(3)]
        groups.append(Group(rows, [row["fit"] > 0.8 for row in rows], at % 2))
    *_, trees = fit_trees(groups, Boosting(rounds=200, leaves=4), folds=2)
    good, bad = {"fit": 0.95, "noise": 0.5}, {"fit": 0.3, "noise": 0.5}
    assert trees([bad, good])[1] > 0.9
    assert sum(trees([bad, bad])) < 0.1


def test_a_classifier_learns_from_labels_that_allow_several_classes():
    cues = [["rise"], ["rise"], ["rise", "percent"], ["what"]] * 10
    allowed = [{"change", "share"}, {"change"}, {"change"}, {"get"}] * 10
    classify = fit_classifier(cues, allowed, ["get", "change", "share"])
    assert (classify(["rise"])["change"] > 0.9, classify(["what"])["get"] > 0.8) == (True, True)


def test_documents_that_are_set_aside_are_never_fitted_on(tmp_path):
    record = '{{"question": "Sales?", "kind": "cell", "answer": ["1"], "documents": ["{}"]}}\n'
    file = tmp_path / "questions.jsonl"
    file.write_text("".join(map(record.format, ["note-3.pdf", "note-4.pdf", "NETFLIX_10K.pdf"])))
    assert [each.documents for each in read_examples([file])] == [("note-4.pdf",)]


def test_the_shipped_questions_name_no_such_document():
    files = sorted(OWN_QUESTIONS.glob("*.jsonl"))
    lines = sum(len(file.read_text("utf-8").splitlines()) for file in files)
    examples = read_examples(files)
    assert len(examples) == lines > 0
    assert not any(is_set_aside(name) for each in examples for name in each.documents)
