"""The full-screen list for labelling comments."""

from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Footer, Static

from bot.terminal.comment_list import CommentList
from bot.terminal.output import inert, one_line, styled
from bot.terminal.ratio import COLOURS, bar
from core.counting.labels import Label
from core.errors import ToneCheckError
from core.reporting.summary import Summary, nothing_counted
from core.text.markup import shown
from core.triage import Triage
from core.wording import meter

KEYS = {"1": Label.POSITIVE, "2": Label.NEUTRAL, "3": Label.NEGATIVE, "0": Label.SKIP}


class TriageScreen(App[None]):
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    #progress, #ratio { padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    #ratio { height: 3; }
    #list { height: 1fr; margin-top: 1; overflow-x: hidden; }
    #reading { height: 7; border: round $primary; padding: 0 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"label('{label}')", label.capitalize()) for key, label in KEYS.items()),
        Binding("u,ctrl+z,backspace", "undo", "Undo", key_display="u"),
        Binding("e", "export", "Export"),
        Binding("q,escape,ctrl+c", "quit", "Quit", key_display="q"),
    ]

    def __init__(self, work: Triage, export: Callable[[], tuple[Path, str]]) -> None:
        super().__init__()
        self._work = work
        self._export = export
        self._list = CommentList(len(work.comments), self._row)

    def compose(self) -> ComposeResult:
        yield Static(id="progress")
        yield Static(id="ratio")
        yield self._list
        with VerticalScroll(id="reading"):
            yield Static(id="comment")
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.watch(self._list, "cursor", self._show_comment)
        self._go_to(self._work.next_unlabelled() or 0)

    def _row(self, position: int) -> Text:
        label = self._work.labels[position]
        return Text.assemble(
            (f" {position + 1:>{len(str(len(self._work.comments)))}}  ", "dim"),
            (f"{label or '·':<10}", COLOURS[label] if label else "dim"),
            one_line(self._work.comments[position][:2_000], 200),
        )

    def _show_comment(self, position: int) -> None:
        reading = self.query_one("#reading")
        reading.border_title = f"Comment {position + 1:,} of {len(self._work.comments):,}"
        reading.scroll_home(animate=False)
        self.query_one("#comment", Static).update(styled(shown(self._work.comments[position])))

    def action_label(self, label: str) -> None:
        position = self._list.cursor
        try:
            self._work.label(position, Label(label))
        except ToneCheckError as error:
            self._complain(error)
            return
        following = self._work.next_unlabelled(after=position)
        self._go_to(position if following is None else following)

    def action_undo(self) -> None:
        try:
            if (position := self._work.undo()) is not None:
                self._go_to(position)
        except ToneCheckError as error:
            self._complain(error)

    def action_export(self) -> None:
        try:
            path, summary = self._export()
        except ToneCheckError as error:
            self._complain(error)
            return
        self.copy_to_clipboard(summary)
        self.notify(inert(f"Wrote {path}. The summary is printed when you quit."), markup=False)

    def _complain(self, error: ToneCheckError) -> None:
        self.notify(inert(str(error)), severity="error", markup=False)

    def _go_to(self, position: int) -> None:
        self._list.cursor = position
        self._list.refresh()
        self._show_figures()

    def _show_figures(self) -> None:
        summary = Summary(self._work.tally, nouns=("comment", "comments"))
        counts = summary.figures.counts
        self.query_one("#progress", Static).update(styled(self._progress(summary)))
        figures = styled(f"{nothing_counted(counts)}\n\n")
        if counts.counted:
            ratio, _ = summary.ratio_lines
            figures = bar(summary) + styled(f" {counts}\n{ratio} · {summary.headline}\n")
            basis = summary.brief_basis.capitalize()
            if outside := summary.tally.outside_sample.labelled:
                basis += f" · {outside:,} outside it"
            figures += styled(basis, "yellow" if summary.is_a_warning else "bold")
        self.query_one("#ratio", Static).update(figures)

    def _progress(self, summary: Summary) -> str:
        tally, aim = summary.tally, self._work.sample_size
        if tally.is_whole or not (sample := tally.sample):
            done = " · all done: e exports" if tally.is_whole else ""
            whole = meter(tally.counts.labelled, len(self._work.comments), 24)
            return f"{whole} {summary.coverage} labelled{done}"
        sampled = f"{meter(sample.size, aim, 24)} {sample.size:,} of"
        newer = f" · {sample.newer:,} newer" if sample.newer else ""
        if sample.size >= aim:
            return f"{sampled} {sample.total:,} sampled{newer} · e exports, or go on"
        gaps = self._work.labels[: self._list.cursor].count(None)
        passed_over = f" · {gaps:,} passed over" if gaps else ""
        return f"{sampled} {aim:,} sampled, from {sample.total:,}{newer}{passed_over}"
