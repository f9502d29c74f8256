"""`tonecheck rewrite`."""

import asyncio
from collections.abc import Sequence

from bot.rewriter.client import RewriteError, Rewriter, RewriterDownError
from bot.settings import RewriterSettings, RuleSettings
from bot.terminal.options import FileOptions
from bot.terminal.output import complain, inert, show_json
from bot.terminal.sources import each_text, file_messages
from core.tone.engine import Pack
from core.tone.result import ToneResult
from core.wording import counted, listed


def rewrite(words: Sequence[str], files: FileOptions, rules: str | None, as_json: bool) -> None:
    """Only the text goes to standard output, so that it can be piped on."""
    pack = RuleSettings.read().load_rules(rules)
    mender = _Mender(pack, Rewriter.from_settings(RewriterSettings.read()))

    def answer(before: ToneResult) -> ToneResult:
        after, by = mender.mend(before)
        if as_json:
            scores = {"score_before": before.score, "score_after": after.score}
            show_json({"text": before.text, "rewritten": after.text, "by": by} | scores)
        else:
            print(inert(after.text), flush=not files.file)
        return after

    def answer_one(text: str) -> None:
        after = answer(before := pack.check(text))
        if not as_json:
            complain(_outcome(before, after))

    if not files.file:
        each_text(words, files, "rewrite", answer_one)
        return
    changed = [answer(each) is not each for each in pack.check_many(file_messages(words, files))]
    if not as_json:
        complain(f"Changed {sum(changed):,} of {counted(len(changed), 'message')}.")


class _Mender:
    def __init__(self, pack: Pack, rewriter: Rewriter | None) -> None:
        self._pack = pack
        self._rewriter = rewriter
        if rewriter:
            complain(f"A text that scores above 0 goes to the rewriter at {rewriter.host}.")

    def mend(self, before: ToneResult) -> tuple[ToneResult, str]:
        if self._rewriter and before.score:
            try:
                return asyncio.run(self._rewriter.rewrite(before, self._check)), "rewriter"
            except RewriteError as error:
                complain(f"{error} The rules' fixes are used instead.")
                if isinstance(error, RewriterDownError):
                    self._rewriter = None
        return before if before.mended is None else self._pack.check(before.mended), "rules"

    async def _check(self, text: str) -> ToneResult:
        return self._pack.check(text)


def _outcome(before: ToneResult, after: ToneResult) -> str:
    change = (
        f"Unchanged. {before.headline}" if after is before else f"{before.score} → {after.score}"
    )
    outcome = f"{change} · {after.checked_with}"
    if not after.signals:
        return outcome
    left = listed(signal.name for signal in after.signals)
    return f"{outcome}\nNo fix for: {left}. `tonecheck check` has advice."
