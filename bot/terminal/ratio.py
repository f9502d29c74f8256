"""`tonecheck ratio`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.text import Text

from bot.terminal.files import nothing_in, reading, save
from bot.terminal.options import FileOptions
from bot.terminal.output import complain, show, show_json, styled
from bot.terminal.sources import each_text, refuse_both
from core.counting.labels import Label
from core.counting.tally import RowCounter, Tally
from core.counting.typed_counts import parse_counts
from core.errors import InputError
from core.reporting.chart import draw
from core.reporting.groups import by_group
from core.reporting.report import REASONS_A_ROW, TOO_SMALL, Report, ReportRow
from core.reporting.summary import LIMITS, PATTERNS, Summary, nothing_counted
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
    tally = Tally(parse_counts(text))
    if as_json:
        show_json(tally.as_json())
    elif tally.counts.counted:
        _show_card(Summary(tally), [], "Typed counts.")
    else:
        advice = "Give positive, neutral and negative counts, as in 60 30 10."
        show(nothing_counted(tally.counts), advice)


def _of_files(options: FileOptions, by: str | None, chart: Path | None, as_json: bool) -> None:
    if chart and chart.suffix.lower() != ".png":
        raise InputError("The chart is a PNG. Give it the ending .png.")
    with reading(options) as files:
        names = listed(path.name for path in files.paths)
        if not by:
            rows = [ReportRow(names, RowCounter().add(files.labelled_rows()).tally())]
        elif not (rows := by_group(by, ((row.group, row) for row in files.labelled_rows(by)))):
            raise nothing_in(files, "rows")
    title = f"Labels by {by}" if by else "Labels"
    report = Report(title, rows, f"The labels in {names}", nouns=("row", "rows"))
    if chart:
        save(draw(report), chart, files.paths)
        complain(f"Wrote {chart}.")
    if by:
        _show_groups(report, as_json)
    elif tally := rows[0].tally:
        _show_whole(report.summary(tally), str(files), as_json)


def _show_whole(summary: Summary, source: str, as_json: bool) -> None:
    tally, covered = summary.tally, f"The labels in {source}: {summary.coverage}."
    if as_json:
        show_json(tally.as_json())
        if summary.is_a_warning and summary.basis:
            complain(summary.basis[0])
    elif tally.counts.counted:
        _show_card(summary, summary.basis, covered)
    else:
        show(nothing_counted(tally.counts), covered, "`tonecheck triage` labels a file's rows.")


def _show_card(summary: Summary, basis: Sequence[str], source: str) -> None:
    title, detail = summary.ratio_lines
    reasons = summary.reasons()
    show(
        styled(summary.headline, "bold"),
        *(styled(line, "yellow" if summary.is_a_warning else "") for line in basis),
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
        *(["", *reasons] if reasons else []),
        styled("\n".join([*summary.notes, *summary.reason_notes, source, *LIMITS]), "dim"),
    )


def _show_groups(report: Report, as_json: bool) -> None:
    if as_json:
        for row in report.rows:
            show_json(row.as_json())
        return
    key = (styled(f"{pattern} {label}", COLOURS[label]) for label, pattern in PATTERNS.items())
    lines = (line for n, row in enumerate(report.rows, 1) for line in (*_group(report, n, row), ""))
    show(
        *lines,
        Text("  ").join(key),
        styled("\n".join([*report.notes, f"{report.source}.", *LIMITS]), "dim"),
    )


def _group(report: Report, number: int, row: ReportRow) -> Iterator[str | Text]:
    title = styled(f"{number}. {clipped(row.title, 70)}", "bold")
    if not row.tally:
        yield from (title, styled(f"{TOO_SMALL}.", "dim"))
        return
    summary = report.summary(row.tally)
    split = " / ".join(f"{share}%" for share in (summary.figures.split or {}).values())
    yield title + styled(f" · {summary.coverage}", "not bold")
    yield bar(summary) + styled(f"  {split} · {summary.ratio_lines[0]}")
    yield str(summary.figures.counts)
    if summary.brief_basis:
        yield styled(summary.brief_basis, "yellow" if summary.is_a_warning else "")
    if row.tally.outside_sample.labelled:
        yield f"outside the sample: {row.tally.outside_sample}"
    yield from summary.reasons(REASONS_A_ROW)
