"""The tone cards: for a draft, for a message that was received, and for a conversation."""

from collections.abc import Sequence

from bot.slack.ids import DRAFT_NAME, Action
from bot.views import blocks as b
from bot.views import findings
from bot.views.draft import MAX_DRAFT
from bot.views.state.draft import DraftState
from core.text.markup import shown
from core.tone.conversation import chart, trend_of
from core.tone.result import LIMIT, Signal, ToneResult
from core.wording import clipped, counted

_SHARPEST = 5
_MOST_LINKED = 60


def received_card(result: ToneResult) -> b.Card:
    blocks = [*findings.headline(result, None), findings.marked_text(result)]
    return b.Card(result.headline, [*blocks, *findings.signals(result), findings.footer(result)])


def draft_card(result: ToneResult, rules: str | None, hint: str = "") -> b.Card:
    blocks = [*findings.headline(result, None), findings.marked_text(result)]
    blocks += findings.signals(result, _fixes_by_name)
    blocks += b.notice(hint).blocks if hint else []
    return b.Card(result.headline, [*blocks, _ways_on(result, rules), findings.footer(result)])


def mended_card(result: ToneResult, rules: str | None, score_before: int) -> b.Card:
    """A draft after Apply all, with whatever no fix could mend."""
    blocks = [*findings.headline(result, score_before), *findings.signals(result)]
    blocks += [*findings.to_copy(result.text), _ways_on(result, rules), findings.footer(result)]
    return b.Card(f"Mended: {result.headline}", blocks)


def link_hint(command: str | None) -> str:
    """`command` is given where it could score the linked message."""
    hint = "The link was not opened: only the words beside it were read."
    if not command:
        return hint
    return f"{hint} To score that message, type {command} LINK, or {command} thread LINK."


def paste_instead(reason: str, rules: str | None) -> b.Card:
    paste = b.button("Paste the text", Action.EDIT_DRAFT, DraftState(rules=rules).pack())
    return b.notice(f"{reason} You can paste the text into the dialog instead.", paste)


def conversation_card(results: Sequence[ToneResult], links: Sequence[str]) -> b.Card:
    """`links` has each message's address, since its number is not its place in the thread."""
    scores = [result.score for result in results]
    trend = str(trend_of(scores))
    bars, caption = chart(scores)
    flagged = sorted((i for i, score in enumerate(scores) if score), key=lambda i: -scores[i])
    overview = f"{len(flagged):,} of {counted(len(scores), 'message')} scored above 0."
    blocks = [b.header(trend), b.fixed_width(bars), b.small_print(caption), b.section(overview)]

    def linked(i: int) -> b.Block:
        return {"type": "link", "url": links[i], "text": f"Message {i + 1}"}

    for i in sorted(flagged[:_SHARPEST]):
        names = clipped(", ".join(dict.fromkeys(each.name for each in results[i].signals)), 300)
        blocks.append(b.rich([linked(i), b.run(f" · {results[i].headline}\n{names}")]))
    if milder := sorted(flagged[_SHARPEST:_MOST_LINKED]):
        runs = [run for i in milder for run in (b.run(" · "), linked(i), b.run(f" ({scores[i]})"))]
        unlinked = f" · and the mildest {n:,}" if (n := len(flagged[_MOST_LINKED:])) else ""
        blocks.append(b.rich([b.run("Also: ", "bold"), *runs[1:], b.run(unlinked)]))
    notes = [f"Scores in order: {', '.join(map(str, scores))}"] if len(scores) <= 100 else []
    if unread := sum(result.cannot_tell for result in results):
        notes.append(f"Cannot tell for {counted(unread, 'message')} with no English prose to read.")
    notes.append(f"Only people's messages are numbered · {findings.checked_with(results[0])}")
    blocks.append(b.small_print(*notes, f"By position, never by person. {LIMIT}"))
    return b.Card(f"{trend}. {overview}", blocks)


def _fixes_by_name(signal: Signal) -> list[b.Block]:
    labels = clipped("; ".join(dict.fromkeys(fix.label for fix in signal.fixes)), 120)
    return [b.small_quote(f"Fix: {labels}")] if labels else []


def _ways_on(result: ToneResult, rules: str | None) -> b.Block:
    """The card's buttons each carry the draft. Where they cannot, it says why."""
    packed = DraftState(markup=result.text, rules=rules).pack()
    if len(packed) > b.MAX_VALUE:
        how = "it" if len(shown(result.text)) <= MAX_DRAFT else "a part at a time"
        return b.section(
            f"This draft is too long for Edit and Apply all: a button carries {b.MAX_VALUE:,} "
            f"characters at most, and I store none. Paste {how} into the shortcut *{DRAFT_NAME}*, "
            f"which takes {MAX_DRAFT:,}."
        )
    edit = b.button("Edit and check again", Action.EDIT_DRAFT, packed)
    apply_all = b.button("Apply all", Action.APPLY_ALL_FIXES, packed, "primary")
    return b.actions(apply_all, edit) if result.mended else b.actions(edit)
