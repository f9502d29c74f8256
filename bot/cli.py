"""The `tonecheck` command. Each subcommand imports what it needs, so that the rest start fast."""

from pathlib import Path
from typing import Annotated

import typer

from bot.terminal.exits import run_to_the_end
from bot.terminal.options import FileOptions, Json, Rules, Words, reads_files

app = typer.Typer(
    help="A private tone check for drafts, and an honest count of a thread's replies.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"tonecheck {version('tonecheck')}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    _: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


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
    from bot.terminal.operator import serve

    serve()


@app.command()
@reads_files
def check(
    files: FileOptions,
    text: Words = None,
    rules: Rules = None,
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
    highest = run(text or [], files, rules, as_json)
    if fail_above is not None and highest > fail_above:
        raise typer.Exit(1)


@app.command()
@reads_files
def rewrite(
    files: FileOptions,
    text: Words = None,
    rules: Rules = None,
    ask_all: Annotated[
        bool, typer.Option("--all", help="Also ask the rewriter about texts that score 0.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Print a text with every fix applied, or the rewriter's version if one is set up."""
    from bot.terminal.rewrite import rewrite

    rewrite(text or [], files, rules, as_json, ask_all=ask_all)


@app.command()
@reads_files
def mood(files: FileOptions, text: Words = None, as_json: Json = False) -> None:
    """Count plainly loaded words. With no text, read standard input."""
    from bot.terminal.mood import mood

    mood(text or [], files, as_json)


# So that -3 is reported as a bad count, and not as an unknown option.
@app.command(context_settings={"ignore_unknown_options": True})
@reads_files
def ratio(
    files: FileOptions,
    counts: Annotated[list[str] | None, typer.Argument(metavar="P U N")] = None,
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="A row for each group, such as a team.")
    ] = None,
    chart: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw it too.")] = None,
    as_json: Json = False,
) -> None:
    """Show the ratio, shares and split of typed counts, or of the labels in a table."""
    from bot.terminal.ratio import ratio

    ratio(counts or [], files, by, chart, as_json)


@app.command()
@reads_files
def triage(
    files: FileOptions,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="A file of comments, or - to paste them."),
    ] = None,
    sample: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="Label N at random, for an estimate. 0 ends it."),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(help="Write the labels so far to this CSV, and open no screen.")
    ] = None,
) -> None:
    """Label comments from the keyboard. Running it again resumes."""
    from bot.terminal.triage import triage

    triage(paths, files, sample, export)


@app.command()
@reads_files
def threads(
    files: FileOptions,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="EXPORT", help="Its zip, its folder, or part of that."),
    ] = None,
    as_json: Json = False,
) -> None:
    """List a Slack export's threads, to choose one with --thread."""
    from bot.terminal.threads import list_threads

    list_threads(paths, files, as_json)


@app.command("rules")
def list_rules(
    rules: Rules = None,
    test: Annotated[
        bool, typer.Option("--test", help="Run every rule's examples. Exit with 1 if one fails.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List the active tone rules, or test them."""
    from bot.terminal import rules as command

    if not test:
        command.list_rules(rules, as_json)
    elif not command.try_examples(rules, as_json):
        raise typer.Exit(1)


@app.command()
@reads_files
def evaluate(
    files: FileOptions,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="A table with text and label (1 or 0)."),
    ] = None,
    rules: Rules = None,
    errors: Annotated[
        bool, typer.Option("--errors", help="List the texts that it gets wrong.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Measure the tone rules on labelled texts."""
    from bot.terminal import rules as command

    command.evaluate_rules(paths, files, rules, errors, as_json)


@app.command()
def manifest(
    url: Annotated[
        str | None, typer.Option(help="For HTTP mode: the address at which Slack reaches the bot.")
    ] = None,
    org: Annotated[bool, typer.Option("--org", help="For an organisation-wide install.")] = False,
) -> None:
    """Print the Slack app's manifest for these settings."""
    from bot.terminal.operator import print_manifest

    print_manifest(url, org)


@app.command()
def forget(
    user: Annotated[str | None, typer.Option(metavar="ID", help="A member ID, U….")] = None,
    workspace: Annotated[
        str | None, typer.Option(metavar="ID", help="A workspace ID, T…, or an organisation's, E….")
    ] = None,
) -> None:
    """Delete a person's labels, or a workspace's."""
    from bot.terminal.operator import forget

    forget(user, workspace)


@app.command()
def move(
    workspace: Annotated[str, typer.Option(metavar="ID", help="The workspace's ID, T….")],
    org: Annotated[str, typer.Option(metavar="ID", help="Its organisation's ID, E….")],
) -> None:
    """Move a workspace's labels to its organisation, once the app is installed for all of it."""
    from bot.terminal.operator import move

    move(workspace, org)


@app.command()
def expire() -> None:
    """Delete the labels that are due, as a running bot does each hour. It needs no token."""
    from bot.terminal.operator import expire

    expire()


@app.command()
def doctor() -> None:
    """Check the settings, rules, database, Slack and rewriter, and say how to fix each."""
    from bot.terminal.doctor import doctor

    if not doctor():
        raise typer.Exit(1)


def main() -> None:
    run_to_the_end(app)
