"""The `tonecheck` command. Each subcommand imports what it needs, so that the rest start fast."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="A private tone check for drafts, and an honest count of a thread's replies.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)

Words = Annotated[list[str] | None, typer.Argument(metavar="[TEXT]...", show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Messages = Annotated[
    Path | None,
    typer.Option(help="Many messages: .txt, .csv, .jsonl, a Slack export's .json, or - for lines."),
]
Rules = Annotated[
    str | None,
    typer.Option(metavar="NAME_OR_FILE", help="workplace, british, classic, semantic or a file."),
]


@app.command()
def demo(
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Try the whole bot against a local stand-in workspace."""
    from bot.demo.run import run_demo

    run_demo(open_browser=browser)


@app.command()
def serve() -> None:
    """Run the bot, after bringing the database up to date."""
    import asyncio

    from bot.runtime import server
    from bot.runtime.logs import start_logging
    from bot.settings import Settings

    settings = Settings.read()
    start_logging(settings.tonecheck_log_level)
    asyncio.run(server.serve(settings))


@app.command()
def check(
    text: Words = None,
    rules: Rules = None,
    file: Messages = None,
    conversation: Annotated[
        bool, typer.Option("--conversation", help="Read the messages as one exchange.")
    ] = False,
    fail_above: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Exit with 1 if a score is above N.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score how passive-aggressive a text may read. With no text, read standard input."""
    from bot.terminal import tone

    run = tone.check_conversation if conversation else tone.check
    highest = run(text or [], file, rules, as_json)
    if fail_above is not None and highest > fail_above:
        raise typer.Exit(1)


@app.command()
def mood(text: Words = None, file: Messages = None, as_json: Json = False) -> None:
    """Count plainly loaded words. With no text, read standard input."""
    from bot.terminal.mood import mood

    mood(text or [], file, as_json)


# So that -3 is reported as a bad count, and not as an unknown option.
@app.command(context_settings={"ignore_unknown_options": True})
def ratio(
    counts: Annotated[list[str] | None, typer.Argument(metavar="[P U N]")] = None,
    file: Annotated[Path | None, typer.Option(help="Count the label column of a CSV.")] = None,
    as_json: Json = False,
) -> None:
    """Show the ratio, shares and split of positive, neutral and negative counts."""
    from bot.terminal.ratio import ratio

    ratio(counts or [], file, as_json)


@app.command()
def triage(
    file: Annotated[Path, typer.Argument(help="A file of comments, or - to paste them.")],
    export: Annotated[
        Path | None, typer.Option(help="Write the labels so far to this CSV, and open no screen.")
    ] = None,
) -> None:
    """Label comments from the keyboard. Running it again resumes."""
    from bot.terminal.triage import triage

    triage(file, export)


@app.command("rules")
def list_rules(rules: Rules = None, as_json: Json = False) -> None:
    """List the active tone rules."""
    from bot.terminal import rules as command

    command.list_rules(rules, as_json)


@app.command()
def evaluate(
    file: Annotated[Path, typer.Argument(help="A .csv or .jsonl with text and label (1 or 0).")],
    rules: Rules = None,
    as_json: Json = False,
) -> None:
    """Measure the tone rules on labelled texts."""
    from bot.terminal import rules as command

    command.evaluate_rules(file, rules, as_json)


@app.command()
def manifest(
    url: Annotated[
        str | None, typer.Option(help="For HTTP mode: the address at which Slack reaches the bot.")
    ] = None,
) -> None:
    """Print the Slack app's manifest for these settings."""
    from bot.terminal.operator import print_manifest

    print_manifest(url)


@app.command()
def forget(
    user: Annotated[str | None, typer.Option(metavar="ID", help="A member ID, U….")] = None,
    workspace: Annotated[str | None, typer.Option(metavar="ID", help="A workspace ID, T….")] = None,
) -> None:
    """Delete a person's labels, or a workspace's."""
    from bot.terminal.operator import forget

    forget(user, workspace)


@app.command()
def doctor() -> None:
    """Check the settings, tokens, scopes and database, and say how to mend each."""
    from bot.terminal.doctor import doctor

    if not doctor():
        raise typer.Exit(1)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app()
    except Exception as error:
        from bot.terminal.output import complain
        from core.errors import ToneCheckError

        if not isinstance(error, ToneCheckError):
            raise
        complain(str(error))
        sys.exit(2)
