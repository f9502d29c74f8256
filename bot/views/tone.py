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
    blocks = [*findings.headline(result), findings.marked_text(result)]
    return b.Card(result.headline, [*blocks, *findings.signals(result), findings.footer(result)])


def draft_card(result: ToneResult, state: DraftState, hint: str = "") -> b.Card:
    """A draft's result, with buttons that carry `state` and the draft."""
    blocks = [*findings.headline(result), findings.marked_text(result)]
    blocks += findings.signals(result, _fixes_by_name)
    blocks += b.notice(hint).blocks if hint else []
    return b.Card(result.headline, [*blocks, *_buttons(result, state), findings.footer(result)])


def changed_card(result: ToneResult, state: DraftState, score_before: int) -> b.Card:
    """A draft after Apply all or Rewrite: the signals that remain, and the text to copy."""
    blocks = findings.headline(result, score_before, state.changed_by)
    blocks += [*findings.signals(result, _fixes_by_name), *findings.to_copy(result.text)]
    blocks += [*_buttons(result, state), findings.footer(result)]
    return b.Card(f"Your changed draft: {findings.title(result, state.changed_by)}", blocks)


def link_hint(command: str | None) -> str:
    """Says that a link was not opened, and how `command`, if given, can score its message."""
    hint = "The link was not opened: only the words beside it were read."
    if not command:
        return hint
    return f"{hint} To score that message, type {command} LINK, or {command} thread LINK."


def paste_instead(reason: str, rules: str | None) -> b.Card:
    paste = b.button("Paste the text", Action.EDIT_DRAFT, DraftState(rules=rules).pack())
    return b.notice(f"{reason} You can paste the text into the dialog instead.", paste)


def chart_is_coming() -> b.Card:
    return b.notice("Reading the thread. Its chart is coming: a long one can take a few minutes.")


def conversation_card(results: Sequence[ToneResult], links: Sequence[str]) -> b.Card:
    """A thread's chart and trend, with a link from `links` to each flagged message."""
    scores = [result.score for result in results]
    charted = [None if result.cannot_tell else result.score for result in results]
    trend = str(trend_of(charted)) if charted.count(None) < len(charted) else "Cannot tell the tone"
    bars, caption = chart(charted)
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
    in_order = ", ".join("–" if score is None else str(score) for score in charted)
    notes = [f"Scores in order: {in_order}"] if len(scores) <= 100 else []
    if unread := charted.count(None):
        notes.append(
            f"Cannot tell for {counted(unread, 'message')}, which the trend leaves out: "
            "only English prose is read."
        )
    notes.append(f"Only people's messages are numbered · {findings.checked_with(results[0])}")
    blocks.append(b.small_print(*notes, f"By position, never by person. {LIMIT}"))
    return b.Card(f"{trend}. {overview}", blocks)


def _fixes_by_name(signal: Signal) -> list[b.Block]:
    labels = clipped("; ".join(dict.fromkeys(fix.label for fix in signal.fixes)), 120)
    return [b.small_quote(f"Fix: {labels}")] if labels else []


def _buttons(result: ToneResult, state: DraftState) -> list[b.Block]:
    """The card's buttons, which each carry the draft, or a note if it is too long for them."""
    packed = state.but(markup=result.text).pack()
    if len(packed) > b.MAX_VALUE:
        how = "it" if len(shown(result.text)) <= MAX_DRAFT else "a part at a time"
        too_long = (
            f"This is too long for Edit and the other buttons: each carries {b.MAX_VALUE:,} "
            f"characters at most, and I store no drafts. Paste {how} into the shortcut "
            f"*{DRAFT_NAME}*, which takes {MAX_DRAFT:,}."
        )
        return [b.section(too_long)]
    offers = {"Rewrite": Action.REWRITE_DRAFT} if state.rewriter else {}
    offers |= {"Apply all": Action.APPLY_ALL_FIXES} if result.mended else {}
    buttons = [
        b.button(name, action, packed, "primary" if result.score and i == 0 else None)
        for i, (name, action) in enumerate(offers.items())
    ]
    row = b.actions(*buttons, b.button("Edit and check again", Action.EDIT_DRAFT, packed))
    if not state.rewriter:
        return [row]
    return [row, b.small_quote(findings.where_rewrite_sends(state.rewriter))]
