"""`tonecheck rewrite`: applies a text's fixes, or asks the rewriter where there is one."""

import asyncio
from collections.abc import Sequence

from bot.rewriter.client import RewriteError, Rewriter, RewriterDownError
from bot.settings import RewriterSettings, RuleSettings
from bot.terminal.options import FileOptions
from bot.terminal.output import complain, inert, show_json
from bot.terminal.progress import with_progress
from bot.terminal.sources import each_text, file_messages
from core.tone.engine import Pack
from core.tone.result import REREAD_REWRITE, ToneResult
from core.wording import counted, listed

_REREAD = {
    "rules": "The wording that was fixed is gone. The rest needs a reread before you send it.",
    "rewriter": REREAD_REWRITE,
}


def rewrite(
    words: Sequence[str], files: FileOptions, rules: str | None, as_json: bool, *, ask_all: bool
) -> None:
    """Prints each text as changed. All else goes to standard error, so that it can be piped on."""
    pack = RuleSettings.read().load_rules(rules)
    mender = _Mender(pack, Rewriter.from_settings(RewriterSettings.read()), ask_all=ask_all)

    def answer(before: ToneResult) -> bool:
        after, by = mender.mend(before)
        if as_json:
            scores = {"score_before": before.score, "score_after": after.score}
            show_json({"text": before.text, "rewritten": after.text, "by": by} | scores)
        else:
            print(inert(after.text), flush=not files.file)
            if not files.file:
                complain(_outcome(before, after, by))
        return after is not before

    if not files.file:
        each_text(words, files, "rewrite", lambda text: answer(pack.check(text)))
        return
    changed = list(map(answer, with_progress(pack.check_many(file_messages(words, files)))))
    if not as_json:
        reread = " Each needs a reread before it is sent." if any(changed) else ""
        complain(f"Changed {sum(changed):,} of {counted(len(changed), 'message')}.{reread}")


class _Mender:
    """Changes a text with the rewriter, or with the rules' fixes if that gives nothing."""

    def __init__(self, pack: Pack, rewriter: Rewriter | None, *, ask_all: bool) -> None:
        self._pack = pack
        self._rewriter = rewriter
        self._ask_all = ask_all
        if rewriter:
            which = "Every text" if ask_all else "A text that scores above 0"
            complain(f"{which} goes to the rewriter at {rewriter.host}.")
        elif ask_all:
            complain("No rewriter is set (TONECHECK_REWRITER_URL), so --all has no effect.")

    def mend(self, before: ToneResult) -> tuple[ToneResult, str]:
        if self._rewriter and (before.score or self._ask_all):
            try:
                return asyncio.run(self._rewriter.rewrite(before, self._check)), "rewriter"
            except RewriteError as error:
                complain(f"{error} The rules' fixes are used instead.")
                if isinstance(error, RewriterDownError):
                    self._rewriter = None
        return before if before.mended is None else self._pack.check(before.mended), "rules"

    async def _check(self, text: str) -> ToneResult:
        return self._pack.check(text)


def _outcome(before: ToneResult, after: ToneResult, by: str) -> str:
    if after is before:
        lines = [f"Unchanged. {before.headline} · {after.checked_with}"]
    else:
        lines = [f"{before.score} → {after.score} · {after.checked_with}", _REREAD[by]]
    if after.signals:
        left = listed(signal.name for signal in after.signals)
        lines.append(f"Still marked: {left}. `tonecheck check` has advice.")
    return "\n".join(lines)
