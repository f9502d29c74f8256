"""The tone card, the draft dialog and a conversation's chart."""

from collections.abc import Iterator, Sequence

from bot.slack.ids import Action, BlockId, Dialog
from bot.views import blocks as b
from bot.views.state.draft import DraftState
from core.text.markup import marked, shown
from core.tone.conversation import chart, trend_of
from core.tone.result import LIMIT, MAX_SCORE, Signal, ToneResult, Verdict
from core.wording import clipped, counted, meter, quoted

_DOTS = dict(zip(Verdict, "🟢🟡🟠🔴", strict=True))
_DRAFT_ROOM = 2_400
_AROUND_A_MARK = 80
_MOST_MARKS = 60
_EXPLAINED = 10
_SHARPEST = 5


def tone_card(result: ToneResult, edit: DraftState | None) -> b.Card:
    """`edit` adds a button that opens the dialog, where the text fits in one."""
    blocks = _result(result)
    if edit and len(packed := edit.pack()) <= b.MAX_VALUE:
        blocks.insert(-1, b.actions(b.button("Edit and check again", Action.EDIT_DRAFT, packed)))
    return b.Card(result.headline, blocks)


def draft_dialog(state: DraftState, result: ToneResult | None = None) -> b.Block:
    box = {"type": "plain_text_input", "action_id": BlockId.DRAFT, "multiline": True}
    box |= {"max_length": b.MAX_TEXT, "focus_on_load": True}
    if state.text:
        box["initial_value"] = state.text[: b.MAX_TEXT]
    blocks = [
        {"type": "input", "block_id": BlockId.DRAFT, "label": b.plain("Your text"), "element": box}
    ]
    if result:
        blocks += _result(result, state.last_score)
    else:
        blocks.append(b.small_print("Only you see this, and nothing is stored."))
    last_score = result.score if result else state.last_score
    carried = DraftState(rules=state.rules, last_score=last_score)
    submit = b.plain("Check" if last_score is None else "Check again")
    return b.modal(Dialog.DRAFT, "Tone check", blocks, carried.pack(), submit=submit)


def paste_instead(reason: str, rules: str | None) -> b.Card:
    paste = b.button("Paste the text", Action.EDIT_DRAFT, DraftState(rules=rules).pack())
    return b.notice(f"{reason} You can paste the text into the dialog instead.", paste)


def conversation_card(results: Sequence[ToneResult]) -> b.Card:
    scores = [result.score for result in results]
    trend = str(trend_of(scores))
    bars, caption = chart(scores)
    flagged = [(position, result) for position, result in enumerate(results, 1) if result.score]
    overview = f"{len(flagged):,} of {counted(len(scores), 'message')} scored above 0."
    sharpest = sorted(flagged, key=lambda pair: -pair[1].score)[:_SHARPEST]
    blocks = [b.header(trend), b.fixed_width(bars), b.small_print(caption), b.section(overview)]
    for position, result in sorted(sharpest, key=lambda pair: pair[0]):
        names = clipped(", ".join(dict.fromkeys(signal.name for signal in result.signals)), 300)
        blocks.append(
            b.rich([b.run(f"Message {position}", "bold"), b.run(f" · {result.headline}\n{names}")])
        )
    notes = [f"Scores in order: {', '.join(map(str, scores))}"] if len(scores) <= 100 else []
    if foreign := sum(bool(result.notice) for result in results):
        notes.append(f"Not in English, so hardly checked: {counted(foreign, 'message')}.")
    blocks.append(b.small_print(*notes, f"By position, never by person. {LIMIT}"))
    return b.Card(f"{trend}. {overview}", blocks)


def _result(result: ToneResult, last_score: int | None = None) -> list[b.Block]:
    dot = "⚪" if result.cannot_tell else _DOTS[result.verdict]
    gauge = meter(result.score, MAX_SCORE)
    if last_score is not None:
        gauge += f"\nBefore: {last_score} → now: *{result.score}*"
    blocks = [b.header(f"{dot} {result.headline}"), b.section(gauge)]
    blocks.append(b.rich(_marked_draft(result), "quote"))
    blocks += map(_signal, result.signals[:_EXPLAINED])
    if rest := result.signals[_EXPLAINED:]:
        more = ", ".join(f"+{each.weight} {quoted(shown(each.matched), 30)}" for each in rest)
        blocks.append(b.rich([b.run("Also: ", "bold"), b.run(clipped(more, 1_500))]))
    if result.notice:
        blocks.append(b.section(result.notice))
    elif not result.signals:
        blocks.append(b.section("No rule fired."))
    rules = b.escaped(clipped(result.rules, 60))
    return [*blocks, b.small_print(f"{result.sentiment} · {rules} rules", LIMIT)]


def _signal(signal: Signal) -> b.Block:
    return b.rich(
        [
            b.run(f"+{signal.weight} {clipped(signal.name, 80)}", "bold"),
            b.run(f"  {quoted(shown(signal.matched), 120)}\n{clipped(signal.why, 240)}\n"),
            b.run(f"Instead: {clipped(signal.instead, 240)}", "italic"),
        ]
    )


def _marked_draft(result: ToneResult) -> Iterator[b.Block]:
    """In a long draft, the stretches between marks are shortened first."""
    pieces = list(marked(result.text, result.spans))
    is_long = len(pieces) > 1 and sum(len(text) for text, _ in pieces) > _DRAFT_ROOM
    room = _DRAFT_ROOM
    for i, (text, is_marked) in enumerate(pieces):
        if room <= 0 or i == 2 * _MOST_MARKS:
            yield b.run(" …")
            return
        if is_long and len(text) > 3 * _AROUND_A_MARK:
            text = f"{text[:_AROUND_A_MARK]} … {text[-_AROUND_A_MARK:]}"
        yield b.run(clipped(text, room), *(("bold", "code") if is_marked else ()))
        room -= len(text)
