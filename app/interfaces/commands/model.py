"""`exhibit model`."""

import typer

from app.interfaces.commands.common import AsJson, open_exhibit, say, say_json

commands = typer.Typer()
model = typer.Typer(help="Test the vision model.", no_args_is_help=True)
commands.add_typer(model, name="model")


@model.command()
def test(as_json: AsJson = False) -> None:
    """Send a picture, a tool and a long prompt, and say what works and what to change."""
    import asyncio

    from app.use_cases.model_trials import try_configured_model

    with open_exhibit() as exhibit:
        trials = asyncio.run(try_configured_model(exhibit))
    if as_json:
        say_json(trials)
    for trial in [] if as_json else trials:
        say(f"{'ok' if trial.works else 'FAILED':<8}{trial.name}: {trial.detail}")
        if trial.advice:
            say(f"{'':<8}{trial.advice}")
    raise typer.Exit(0 if all(trial.works for trial in trials) else 1)
