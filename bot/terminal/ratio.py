"""`tonecheck ratio`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from rich.text import Text

from bot.terminal.files import reading
from bot.terminal.options import FileOptions
from bot.terminal.output import show, show_json, styled
from bot.terminal.sources import each_text, refuse_both
from core.counting.figures import compute_ratio
from core.counting.labels import Counts, Label
from core.counting.summary import LIMITS, PATTERNS, Summary, coverage, nothing_counted
from core.counting.typed_counts import parse_counts

COLOURS = {Label.POSITIVE: "green", Label.NEUTRAL: "blue", Label.NEGATIVE: "red", Label.SKIP: "dim"}


def ratio(words: Sequence[str], options: FileOptions, as_json: bool) -> None:
    refuse_both(words, options)
    if not options.file:
        each_text(
            words,
            options,
            "ratio",
            lambda text: _report(parse_counts(text), "Typed counts.", as_json),
            may_be_empty=True,
        )
        return
    with reading(options) as files:
        rows = Counter(row.label for row in files.labels())
    counts = Counts(*(rows[label] for label in Label))
    covered = coverage(counts.labelled, rows.total(), "row", "rows")
    _report(counts, f"The labels in {files}: {covered}.", as_json)


def bar(summary: Summary) -> Text:
    return Text().join(styled(cells, COLOURS[label]) for label, cells in summary.bar.items())


def _report(counts: Counts, source: str, as_json: bool) -> None:
    figures = compute_ratio(counts)
    if as_json:
        show_json(asdict(figures))
    elif not counts.counted:
        show(nothing_counted(counts), "Give positive, neutral and negative counts, as in 60 30 10.")
    else:
        summary = Summary(figures)
        title, detail = summary.ratio_lines
        show(
            styled(summary.headline, "bold"),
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
