import pytest

from prompts.checking import fault_in
from prompts.loader import Prompts, shipped


@pytest.mark.parametrize("name", shipped())
def test_shipped_prompts_pass_the_check_that_edits_must(name):
    assert fault_in(name, shipped()[name]) is None


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("{{ captoin }}", "did you mean 'caption'"),
        ("{% if caption %}", "line 1"),
        ("{{ caption | shout }}", "shout"),
        ("{{ caption.titel }}", "titel"),
        ("{% if not caption %}{{ ''.__class__ }}{% endif %}", "reach"),
        ("{{ caption | attr('__class__') }}", "reach"),
        ("{{ headers.append(1) }}", "reach"),
        ("{% include 'answer.jinja' %}", "load another"),
        ("{% for n in range(99999) %}{% endfor %}", "'range'"),
        ("{{ 'a' * 99999999999 }}", "multiples"),
        ("{{ 9 ** 9 ** 9 }}", "powers"),
        ("{{ 100 / (headers | length) }}", "division by zero"),
        (" \n", "empty"),
        ("{# only a comment #}", "writes nothing"),
        ("Table of {caption}", "write {{ caption }}"),
        ("{% if section %}{{ section[1].upper() }}{% endif %}.", "fails when run"),
        ("{% if section %}{{ caption.split()[1].upper() }}{% endif %}.", "fails when run"),
    ],
)
def test_faults_are_named(text, fault):
    assert fault in fault_in("table_summary", text)


@pytest.mark.parametrize(
    ("name", "variable"),
    [("answer", "question"), ("text_passage", "text"), ("answer_source", "markdown")],
)
def test_a_prompt_must_use_what_it_is_for(name, variable):
    without = shipped()[name].replace(f"{{{{ {variable} }}}}", "")
    assert fault_in(name, without) == f"it leaves out {{{{ {variable} }}}}"


def test_an_element_with_no_heading_does_not_break_a_template():
    text = "In {{ section[-1] }}.{{ text }}"
    assert fault_in("text_passage", text) is None
    assert Prompts({"text_passage": text}).render("text_passage", section=[]) == "In ."


def test_a_documents_words_are_never_run():
    rendered = Prompts().render("text_passage", section=[], caption="", text="{{ 7 * 7 }}")
    assert rendered == "{{ 7 * 7 }}"
