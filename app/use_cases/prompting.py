"""The prompts in force, and editing them.

Edits are kept in SQL. A file in the data folder's `prompts/` is taken in as an edit whenever it is
newer than the last one.
"""

import difflib
import logging
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from app.exhibit import Exhibit
from app.workers import WorkerLost
from prompts.checking import fault_in
from prompts.loader import Prompts, shipped, version_of
from store.errors import BadInput, NotFound

log = logging.getLogger(__name__)

TRIAL_SECONDS = 10
_refused_files: set[tuple[Path, float]] = set()


@dataclass(frozen=True)
class Revision:
    version: str
    text: str
    saved_at: datetime | None  # None for the shipped one
    diff: str  # from the one before


def current_prompts(exhibit: Exhibit, strict: bool = False) -> Prompts:
    """A faulty file leaves the last good prompt in force, so that it stops no question. When
    prompts are the business at hand (`strict`), it is an error."""
    saved = exhibit.store.prompts.latest()
    edits = {name: each.text for name, each in saved.items() if each.text is not None}
    for file in (exhibit.settings.home / "prompts").glob("[!.]*.jinja"):
        name, changed = file.stem, file.stat().st_mtime
        is_newer = name not in saved or changed > saved[name].at.timestamp()
        if is_newer and (strict or (file, changed) not in _refused_files):
            try:
                edits[name] = _keep(exhibit, name, read_prompt_file(file), Prompts(edits))
            except (BadInput, NotFound) as error:
                if strict:
                    raise BadInput(f"{file}: {error.cause}", error.mend) from error
                _refused_files.add((file, changed))
                log.warning("%s is not used. %s", file, error)
    return Prompts(edits)


def read_prompt_file(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig")
    except UnicodeError as error:
        raise BadInput(f"{file.name} is not UTF-8 text.", "Save it as UTF-8.") from error


def check_prompt(exhibit: Exhibit, name: str, text: str) -> None:
    check_name(name)
    try:
        fault = exhibit.interactive_workers.run(fault_in, name, text, seconds=TRIAL_SECONDS)
    except WorkerLost as lost:
        fault = str(lost)
    if fault:
        raise BadInput(f"The prompt {name} is refused: {fault}.", "Mend it and save it again.")


def check_name(name: str) -> None:
    if name not in shipped():
        raise NotFound(f"There is no prompt {name!r}.", f"They are: {', '.join(shipped())}.")


def save_prompt(exhibit: Exhibit, name: str, text: str | None) -> Prompts:
    """None goes back to the shipped prompt, and to whatever later releases ship."""
    check_name(name)
    before, file = current_prompts(exhibit), exhibit.settings.home / "prompts" / f"{name}.jinja"
    if text is None:
        file.unlink(missing_ok=True)
        if name in before.edits:
            exhibit.store.prompts.add(name, None)
    else:
        _keep(exhibit, name, text, before)
        if file.exists():
            file.write_text(text, "utf-8")
    return current_prompts(exhibit)


def history(exhibit: Exhibit, name: str) -> list[Revision]:
    """Newest first."""
    check_name(name)
    current_prompts(exhibit)
    revisions = [Revision(version_of(shipped()[name]), shipped()[name], None, "")]
    for saved in exhibit.store.prompts.of(name):
        old, text = revisions[-1], shipped()[name] if saved.text is None else saved.text
        version = version_of(text)
        lines = difflib.unified_diff(
            old.text.splitlines(), text.splitlines(), old.version, version, lineterm=""
        )
        revisions.append(Revision(version, text, saved.at, "\n".join(lines)))
    return revisions[::-1]


def _keep(exhibit: Exhibit, name: str, text: str, before: Prompts) -> str:
    check_name(name)
    if text != before.text(name):
        check_prompt(exhibit, name, text)
        exhibit.store.prompts.add(name, text)
    return text
