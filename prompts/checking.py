"""Why an edited template cannot be used, found out before it is saved."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from jinja2 import StrictUndefined, TemplateSyntaxError, meta, nodes

from prompts.loader import ENVIRONMENT, variables
from prompts.sandbox import Sandbox, render_bounded

MAX_CHARACTERS = 50_000
MAX_TRIAL_OUTPUT = 2 * MAX_CHARACTERS
LISTS = {"section", "notes", "headers", "row_labels", "labels", "sectors", "frameworks"}
NUMBERS = {"number", "rows_left_out"}
# Of those that the shipped template writes out, the ones that it is pointless without.
ESSENTIAL = {"question", "text", "expected", "answer"}
ESSENTIAL_IN = {"answer_source": {"number", "markdown"}}
LIST_LENGTHS = (0, 1, 2, 3, 12)
SAMPLE_TEXTS = ("", "Sample")


def fault_in(name: str, text: str) -> str | None:
    """It runs the template, which may take any time: call it where it can be stopped."""
    if not text.strip():
        return "it is empty"
    if len(text) > MAX_CHARACTERS:
        return f"it has more than {MAX_CHARACTERS:,} characters"
    try:
        return _fault_in_source(name, text) or _fault_in_trials(name, text)
    except TemplateSyntaxError as error:
        return f"line {error.lineno}: {error.message}"
    except Exception as error:
        return f"it fails when run: {error}"


def _fault_in_source(name: str, text: str) -> str | None:
    tree, allowed = ENVIRONMENT.parse(text), variables(name)
    for node in tree.find_all((nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends)):
        return f"line {node.lineno}: a template cannot load another"
    for access in tree.find_all(nodes.Getattr):
        if access.attr.startswith("_"):
            return f"line {access.lineno}: {access.attr!r} is out of a template's reach"
    for unknown in sorted(meta.find_undeclared_variables(tree).difference(allowed)):
        guess = "".join(
            f" (did you mean {near!r}?)" for near in get_close_matches(unknown, allowed, 1)
        )
        return f"there is no variable {unknown!r}{guess}; it has {', '.join(allowed) or 'none'}"
    for data in tree.find_all(nodes.TemplateData):
        for braced in set(re.findall(r"\{\s*(\w+)\s*\}", data.data)).intersection(allowed):
            return f"line {data.lineno}: write {{{{ {braced} }}}}, with two braces on each side"
    used = meta.find_undeclared_variables(tree)
    for name_left_out in sorted((ESSENTIAL | ESSENTIAL_IN.get(name, set())) & {*allowed} - used):
        return f"it leaves out {{{{ {name_left_out} }}}}"
    return None


def _fault_in_trials(name: str, text: str) -> str | None:
    full: dict[str, object] = dict.fromkeys(variables(name), "Sample words 2024")
    full |= {each: 1 for each in full if each in NUMBERS}
    full |= {each: _sample_list(max(LIST_LENGTHS)) for each in full if each in LISTS}
    template = ENVIRONMENT.from_string(text)
    for values in _sparser(full):
        render_bounded(template, values)
    written = render_bounded(Sandbox(StrictUndefined).from_string(text), full)
    if len(written) > MAX_TRIAL_OUTPUT:
        return f"it writes more than {MAX_TRIAL_OUTPUT:,} characters for a small element"
    return None if written.strip() else "it writes nothing"


def _sparser(full: dict[str, object]) -> Iterator[dict[str, object]]:
    """Real elements have few headings or none, and no caption: all at once, and each alone."""
    yield {name: type(value)() for name, value in full.items()}
    for name in full.keys() - NUMBERS:
        for value in map(_sample_list, LIST_LENGTHS) if name in LISTS else SAMPLE_TEXTS:
            yield full | {name: value}


def _sample_list(length: int) -> list[str]:
    return [f"Sample {n}" for n in range(length)]
