"""`tonecheck ratio`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.text import Text

from bot.terminal.files import nothing_in, reading, save
from bot.terminal.options import FileOptions
from bot.terminal.output import complain, show, show_json, styled
from bot.terminal.sources import each_text, refuse_both
from core.counting.chart import draw
from core.counting.figures import compute_ratio
from core.counting.groups import by_group
from core.counting.labels import Label
from core.counting.scope import Scope
from core.counting.summary import LIMITS, PATTERNS, Summary, nothing_counted
from core.counting.table import TOO_SMALL, Entry, Table
from core.counting.tally import Tally
from core.counting.typed_counts import parse_counts
from core.errors import InputError
from core.wording import clipped, listed

COLOURS = {Label.POSITIVE: "green", Label.NEUTRAL: "blue", Label.NEGATIVE: "red", Label.SKIP: "dim"}


def ratio(
    words: Sequence[str], options: FileOptions, by: str | None, chart: Path | None, as_json: bool
) -> None:
    refuse_both(words, options)
    if options.file:
        _of_files(options, by, chart, as_json)
    elif by or chart:
        raise InputError(f"{'--by' if by else '--chart'} needs a file: add --file FILE.")
    else:
        each_text(words, options, "ratio", lambda text: _of_typed(text, as_json), may_be_empty=True)


def bar(summary: Summary) -> Text:
    return Text().join(styled(cells, COLOURS[label]) for label, cells in summary.bar.items())


def _of_typed(text: str, as_json: bool) -> None:
    tally = Tally(parse_counts(text), None)
    if as_json:
        show_json(tally.as_json())
    elif tally.counts.counted:
        _show_card(tally, [], "Typed counts.")
    else:
        advice = "Give positive, neutral and negative counts, as in 60 30 10."
        show(nothing_counted(tally.counts), advice)


def _of_files(options: FileOptions, by: str | None, chart: Path | None, as_json: bool) -> None:
    if chart and chart.suffix.lower() != ".png":
        raise InputError("The chart is a PNG. Give it the ending .png.")
    with reading(options) as files:
        names = listed(path.name for path in files.paths)
        if not by:
            marked = Counter((row.label, row.is_sampled) for row in files.labels())
            entries = [Entry(names, Tally.of(marked))]
        elif not (entries := by_group(by, files.labels(by))):
            raise nothing_in(files, "rows")
    title = f"Labels by {by}" if by else "Labels"
    table = Table(title, entries, f"The labels in {names}", noun="row", nouns="rows")
    if chart:
        save(draw(table), chart, files.paths)
        complain(f"Wrote {chart}.")
    if by:
        _show_groups(table, as_json)
    elif tally := entries[0].tally:
        _show_whole(table.scope(tally), str(files), as_json)


def _show_whole(scope: Scope, source: str, as_json: bool) -> None:
    tally, covered = scope.tally, f"The labels in {source}: {scope.coverage}."
    if as_json:
        show_json(tally.as_json())
        if scope.is_a_warning and scope.lines():
            complain(scope.lines()[0])
    elif tally.counts.counted:
        _show_card(tally, scope.lines(), covered)
    else:
        show(nothing_counted(tally.counts), covered, "`tonecheck triage` labels a file's rows.")


def _show_card(tally: Tally, scope: Sequence[str], source: str) -> None:
    summary = Summary(compute_ratio(tally.counts))
    title, detail = summary.ratio_lines
    show(
        styled(summary.headline, "bold"),
        *(styled(line, "" if tally.interval() else "yellow") for line in scope),
        bar(summary),
        *(
            Text.assemble((PATTERNS[label], COLOURS[label]), f" {line}")
            for label, line in summary.legend.items()
        ),
        "",
        styled(title, "bold"),
        detail,
        "",
        *summary.shares,
        styled("\n".join([*summary.notes, source, *LIMITS]), "dim"),
    )


def _show_groups(table: Table, as_json: bool) -> None:
    if as_json:
        for entry in table.entries:
            show_json(entry.as_json())
        return
    key = (styled(f"{pattern} {label}", COLOURS[label]) for label, pattern in PATTERNS.items())
    rows = (
        line for n, entry in enumerate(table.entries, 1) for line in (*_group(table, n, entry), "")
    )
    show(
        *rows,
        Text("  ").join(key),
        styled("\n".join([*table.notes, f"{table.source}.", *LIMITS]), "dim"),
    )


def _group(table: Table, number: int, entry: Entry) -> Iterator[str | Text]:
    title = styled(f"{number}. {clipped(entry.title, 70)}", "bold")
    if not entry.tally:
        yield from (title, styled(f"{TOO_SMALL}.", "dim"))
        return
    scope, summary = table.scope(entry.tally), Summary(compute_ratio(entry.tally.counts))
    split = " / ".join(f"{share}%" for share in (summary.figures.split or {}).values())
    yield title + styled(f" · {scope.coverage}", "not bold")
    yield bar(summary) + styled(f"  {split} · {summary.ratio_lines[0]}")
    yield str(entry.tally.counts)
    if scope.brief:
        yield styled(scope.brief, "yellow" if scope.is_a_warning else "")
