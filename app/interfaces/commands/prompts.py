"""`exhibit prompts` and `exhibit correct`."""

from pathlib import Path
from typing import Annotated

import typer

from app.interfaces.commands.common import (
    AsJson,
    InDocuments,
    base_url,
    open_exhibit,
    say,
    say_json,
    scope_of,
)

commands = typer.Typer()
prompts = typer.Typer(help="See, edit and try prompts.", no_args_is_help=True)
commands.add_typer(prompts, name="prompts")

File = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="The template.")]


@prompts.command("list")
def list_prompts() -> None:
    """Each prompt with its version."""
    from app.use_cases.prompting import current_prompts
    from prompts.loader import shipped

    with open_exhibit() as exhibit:
        current = current_prompts(exhibit, strict=True)
    for name, text in shipped().items():
        state = "shipped" if current.text(name) == text else "edited"
        say(f"{name:<20}{current.version(name)}  {state}")


@prompts.command()
def show(name: str) -> None:
    """Print a prompt."""
    from app.use_cases.prompting import check_name, current_prompts

    check_name(name)
    with open_exhibit() as exhibit:
        say(current_prompts(exhibit).text(name).removesuffix("\n"))


@prompts.command("set")
def set_prompt(name: str, file: File) -> None:
    """Save a file as a prompt."""
    from app.use_cases.prompting import read_prompt_file

    _save(name, read_prompt_file(file))


@prompts.command()
def reset(name: str) -> None:
    """Go back to the shipped prompt."""
    _save(name, None)


def _save(name: str, text: str | None) -> None:
    from app.use_cases.index_versions import kind_described_by
    from app.use_cases.prompting import save_prompt

    with open_exhibit() as exhibit:
        say(f"{name} is now version {save_prompt(exhibit, name, text).version(name)}.")
    if kind_described_by(name):
        say("`exhibit reindex --dry-run` shows what that makes stale.")


@prompts.command()
def history(name: str, as_json: AsJson = False) -> None:
    """Each saved version, newest first, with what it changed."""
    from app.use_cases import prompting

    with open_exhibit() as exhibit:
        revisions = prompting.history(exhibit, name)
    if as_json:
        return say_json({"items": revisions})
    for each in revisions:
        when = f"{each.saved_at:%Y-%m-%d %H:%M} UTC" if each.saved_at else "shipped"
        say(f"{each.version}  {when}\n{each.diff}\n")
    return None


@prompts.command("try")
def try_draft(
    name: str,
    file: File,
    element: Annotated[list[str] | None, typer.Option(help="On this element. Repeatable.")] = None,
    sample: Annotated[int, typer.Option(min=1, max=20, help="Else on so many.")] = 3,
    document: InDocuments = None,
    as_json: AsJson = False,
) -> None:
    """Run a draft on a few elements, and save nothing."""
    from app.use_cases.prompting import read_prompt_file
    from app.use_cases.reindex.trials import try_prompt

    with open_exhibit() as exhibit:
        scope, url = scope_of(exhibit, document), base_url(exhibit)
        trials = try_prompt(exhibit, name, read_prompt_file(file), element, sample, scope)
    if as_json:
        return say_json({"items": trials})
    for trial in trials:
        note = f" ({trial.note})" if trial.note else ""
        say(f"{url}{trial.crop_url}\n  old: {trial.old}\n  new: {trial.new}{note}\n")
    return None if trials else say("There is no element of that kind to try it on.")


@commands.command()
def correct(
    element: str,
    description: Annotated[
        str | None, typer.Option(help="What search should see. Empty gives back the made one.")
    ] = None,
    hide: Annotated[
        bool | None, typer.Option("--hide/--show", help="Keep it out of search.")
    ] = None,
) -> None:
    """Correct one element's description, or hide it."""
    from app.use_cases.reindex import corrections

    if description is None and hide is None:
        raise typer.BadParameter("Give --description, --hide or --show.")
    with open_exhibit() as exhibit:
        corrections.correct(exhibit, element, description, hide)
    say(f"Corrected {element}.")
