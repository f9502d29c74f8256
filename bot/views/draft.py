"""The dialog in which a draft is checked and fixed."""

from collections.abc import Sequence

from bot.slack.ids import Action, BlockId, Dialog
from bot.views import blocks as b
from bot.views import findings
from bot.views.state.draft import MAX_METADATA, DraftState, FixState
from bot.views.state.placeholders import legend, with_placeholders
from core.text.edits import TextEdit
from core.text.rich_text import to_markup, to_rich_text
from core.tone.result import REREAD_REWRITE, Fix, Signal, ToneResult
from core.wording import counted

MAX_DRAFT = 3_000
NO_FIX = "No fix applies to this text."
REWRITER_CHANGED = "The rewriter has been changed or turned off, so nothing was sent."

_FIXES_A_SIGNAL = 6  # ten signals then stay inside a dialog's hundred blocks


def draft_dialog(
    state: DraftState,
    result: ToneResult | None = None,
    *,
    news: Sequence[b.Block] = (),
    rewriter: str | None = None,
) -> b.Block:
    """The dialog: the input, the result if there is one, and the text to copy.

    `news` says what came of the last press. Rewrite is offered if `rewriter` names its host.
    """
    blocks = [_input(state), *legend(state.markup)]
    blocks += [*([_rewrite(rewriter)] if rewriter else []), *news]
    if result:
        blocks += [*_advice(state, result), findings.footer(result)]
        blocks += [b.divider(), *findings.to_copy(state.markup, _copy_title(state))]
        state = state.but(last_score=result.score)
    submit = b.plain("Check" if state.last_score is None else "Check again")
    return b.modal(Dialog.DRAFT, "Tone check", blocks, state.metadata, submit=submit)


def said(text: str) -> list[b.Block]:
    return b.notice(text).blocks


def asking(host: str, seconds: float) -> str:
    return f"Asking {host} for a rewrite, for up to {seconds:g} seconds…"


def no_rewrite(reason: str, draft: ToneResult) -> str:
    return f"{reason} Your text is as it was{', and its fixes still apply' if draft.fixes else ''}."


def typed_over(earlier: str | None = None) -> list[b.Block]:
    """Says that a press was ignored to save typed words. For Undo, it shows the earlier text."""
    told = said("You have typed over those words since, so your text is as you left it.")
    return told + (findings.to_copy(earlier, "Before the last change") if earlier else [])


def beyond_undo(earlier: str) -> list[b.Block]:
    """Says that a change cannot be undone, and shows the earlier text to copy."""
    why = f"a dialog can remember only {MAX_METADATA:,} characters, and I store no drafts"
    told = said(f"That change is too long for Undo: {why}.")
    return told + findings.to_copy(earlier, "Before the change")


def rewrite_offer(before: ToneResult, after: ToneResult) -> list[b.Block]:
    """Shows a rewrite beside the draft, since the writer may have typed more while waiting."""
    use = b.button("Use this", Action.USE_REWRITE, style="primary")
    return [
        b.section(f"*A rewrite*, which scores {after.score} against {before.score}", accessory=use),
        to_rich_text(after.text) | {"block_id": BlockId.REWRITE},
        *findings.still_marked(after),
        b.small_print(REREAD_REWRITE),
        b.divider(),
    ]


def offered_rewrite(view: b.Block) -> str:
    [offer] = (block for block in view["blocks"] if block.get("block_id") == BlockId.REWRITE)
    return to_markup(offer)


def _input(state: DraftState) -> b.Block:
    box = {"type": "rich_text_input", "action_id": BlockId.DRAFT, "focus_on_load": True}
    hint = f"Up to {MAX_DRAFT:,} characters. Only you see this, and nothing is stored or posted."
    if state.markup:
        box["initial_value"] = to_rich_text(with_placeholders(state.markup))
    return {
        "type": "input",
        "block_id": state.block_id,
        "label": b.plain("Your text"),
        "element": box,
        "hint": b.plain(hint),
    }


def _copy_title(state: DraftState) -> str:
    return findings.TO_COPY + (", without its underlining" if state.was_underlined else "")


def _advice(state: DraftState, result: ToneResult) -> list[b.Block]:
    # Undo has a place of its own, so that a second click on Apply all cannot land on it.
    undo = {"accessory": b.button("Undo", Action.UNDO_DRAFT)} if state.history else {}
    blocks = findings.headline(result, state.last_score, state.changed_by, **undo)
    if result.mended:
        blocks.append(b.actions(b.button("Apply all", Action.APPLY_ALL_FIXES, style="primary")))
    if result.signals:
        blocks += [findings.marked_text(result), *findings.signals(result, _remedies)]
    return blocks


def _remedies(signal: Signal) -> list[b.Block]:
    offers = map(_remedy, signal.fixes[:_FIXES_A_SIGNAL])
    blocks = [offer for offer in offers if len(offer["accessory"]["value"]) <= b.MAX_VALUE]
    if more := len(signal.fixes) - len(blocks):
        blocks.append(
            b.small_print(f"Apply all includes {counted(more, 'fix', 'fixes')} not shown.")
        )
    return blocks


def _remedy(fix: Fix) -> b.Block:
    edit = FixState(edit=TextEdit(*fix.span, fix.replacement))
    return _offer(f"→ {fix.label}", b.button("Apply", Action.APPLY_FIX, edit.pack()))


def _rewrite(host: str) -> b.Block:
    press = b.button("Rewrite", Action.REWRITE_DRAFT, host)
    return _offer(findings.where_rewrite_sends(host), press)


def _offer(text: str, press: b.Block) -> b.Block:
    return {"type": "section", "text": b.plain(text, 300), "accessory": press}
