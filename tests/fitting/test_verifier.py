import pytest

from fitting.contests import Contest, written_contests
from generation.fitted.verifier import Verifier, shipped_verifier


@pytest.mark.parametrize(
    ("asked", "right", "wrong"),
    [
        ("How many people work there?", "Workforce > Total employees", "People costs (USD)"),
        (
            "Who checked the emissions data?",
            "Harlow Finch LLP gave limited assurance over these figures.",
            "Our emissions data is checked each quarter.",
        ),
    ],
)
def test_meaning_goes_before_shared_words(asked, right, wrong):
    score = shipped_verifier().score
    assert score(asked, right) > score(asked, wrong)


def test_each_written_line_sets_a_question_against_something_wrong():
    assert all(each.asked and each.wrong and "" not in each.wrong for each in written_contests())


@pytest.mark.filterwarnings("ignore")
def test_what_is_learnt_reaches_the_saved_network(tmp_path):
    pytest.importorskip("onnx")
    pytest.importorskip("transformers")
    from fitting.verifier import Learner

    asked, right, wrong = "What is the zorb?", "Quince", "The zorb"
    learner = Learner()
    learner.learn([Contest(asked, {right: 0.3}, {wrong: 0.3})] * 100, 2e-3)
    learner.save(tmp_path)
    score = Verifier(tmp_path).score
    assert score(asked, right) > score(asked, wrong)
