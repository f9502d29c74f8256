"""The state that a draft's card and dialog carry. The app itself stores no draft."""

from typing import Annotated, Any, Literal, Self
from zlib import crc32

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from bot.slack.ids import BlockId
from bot.views.state import CarriedState
from bot.views.state.placeholders import with_mentions, with_placeholders
from core.text.edits import TextEdit, edited, edits
from core.text.markup import escaped
from core.text.rich_text import as_edited, is_underlined, to_markup, with_backticks_as_text

Json = dict[str, Any]
ChangedBy = Literal["fixes", "rewriter"]

MAX_METADATA = 3_000

_SPARE_METADATA = 60  # for the score and the flags that a later drawing may add
_CHECKSUMS_KEPT = 10
_CHANGES_KEPT = 30


def _named(pack: Any) -> Any:
    """Reads a pack's name. Cards from 0.1 say only whether it is `classic`."""
    return ("classic" if pack else None) if isinstance(pack, bool) else pack


class DraftState(CarriedState):
    """A draft, and what the next press on its card or dialog needs to know about it."""

    markup: str = ""
    # The name of a built-in pack, or None for the install's own rules.
    rules: Annotated[str | None, BeforeValidator(_named)] = Field(
        None, validation_alias=AliasChoices("rules", "classic")
    )
    last_score: int | None = None
    # What made each change to the text, the latest last. It outlives `history`.
    changes: tuple[ChangedBy, ...] = ()
    # The rewriter's host, as a card named it to the writer.
    rewriter: str | None = None
    # For Undo: the edits that take back each change, the latest last.
    history: tuple[tuple[TextEdit, ...], ...] = ()
    # Part of the input's block_id, since Slack puts new text only into an input with a new id.
    revision: int = 0
    # Checksums of the texts that this one replaced, to recognise stale input from Slack.
    replaced: tuple[int, ...] = ()
    was_underlined: bool = False
    # Only 0.3 and later write it into a dialog.
    version: int = 2

    @model_validator(mode="before")
    @classmethod
    def _from_plain_text(cls, given: Json) -> Json:
        """Converts the plain `text` that cards from 0.1 carry to markup."""
        return given | {"markup": escaped(given["text"])} if "text" in given else given

    @classmethod
    def as_drawn(cls, view: Json) -> Self:
        """Reads a dialog's state. The text comes from its input, to leave the metadata for Undo."""
        state = cls.unpack(view.get("private_metadata"))
        box: Json = next((it["element"] for it in view.get("blocks", []) if "element" in it), {})
        is_from_0_1 = box.get("type") == "plain_text_input"
        markup = as_edited(with_mentions(_as_markup(box.get("initial_value")), view))
        if state.version < 3:  # its edits count positions in markup that had no typed code
            markup = with_backticks_as_text(markup)
            state = state.but(changes=("fixes",) * len(state.history))
        return state.but(markup=markup, revision=state.revision + is_from_0_1)

    @classmethod
    def as_typed(cls, view: Json, inputs: Json) -> Self:
        """Reads a dialog's state, with whatever has been typed since it was drawn.

        Slack sometimes sends the input under an earlier block_id (slackapi/bolt-js#625). That is
        taken as typing only if it is not a text that the dialog has already replaced.
        """
        drawn = cls.as_drawn(view)
        boxes = {id_: each[BlockId.DRAFT] for id_, each in inputs.items() if BlockId.DRAFT in each}
        is_current = drawn.block_id in boxes
        box: Json = boxes[drawn.block_id] if is_current else next(reversed(boxes.values()), {})
        in_box = _as_markup(rich_text := box.get("rich_text_value") or box.get("value"))
        markup = as_edited(with_mentions(in_box, view))
        if not is_current and (not markup or _checksum(markup) in drawn.replaced):
            return drawn
        state = drawn._retyped(markup)
        if isinstance(rich_text, dict) and is_underlined(rich_text):
            state = state.but(was_underlined=True)
        # The box is refilled if it holds a mention, or placeholders that the new legend renumbers.
        is_in_step = is_current and as_edited(with_placeholders(markup)) == as_edited(in_box)
        return state if is_in_step else state.but(revision=state.revision + 1)

    @property
    def block_id(self) -> str:
        return f"{BlockId.DRAFT}:{self.revision}" if self.revision else BlockId.DRAFT

    @property
    def metadata(self) -> str:
        return self.but(markup="", version=3).pack()

    @property
    def changed_by(self) -> ChangedBy | None:
        """What has changed the text. A rewrite counts before fixes, since it needs more care."""
        return "rewriter" if "rewriter" in self.changes else next(iter(self.changes), None)

    @property
    def earlier(self) -> str:
        """The text before the last change."""
        return edited(self.markup, self.history[-1]) if self.history else self.markup

    def but(self, **fields: object) -> Self:
        """A copy with these fields changed."""
        return self.model_copy(update=fields)

    def after(self, change: ChangedBy) -> Self:
        """A copy that records one more change by the app."""
        return self.but(changes=(*self.changes, change)[-_CHANGES_KEPT:])

    def changed_to(self, markup: str, by: ChangedBy) -> Self:
        """Applies a change, and keeps as many Undo steps as fit the metadata, which may be none."""
        markup = as_edited(markup)
        history = (*self.history, edits(markup, self.markup))
        state = self.after(by)._holding(markup, history=history, revision=self.revision + 1)
        while len(state.metadata) > MAX_METADATA - _SPARE_METADATA:
            state = state.but(history=state.history[1:])
        return state

    def undone_to(self, markup: str) -> Self:
        state = self.but(changes=self.changes[:-1], history=self.history[:-1])
        return state._holding(as_edited(markup), revision=self.revision + 1)

    def _retyped(self, markup: str) -> Self:
        """Takes in typed text, and clears the history so that Undo cannot take that back.

        The text still counts as changed by the app until most of its words are the writer's again.
        """
        if markup == self.markup:
            return self
        old, new = set(self.markup.split()), set(markup.split())
        is_the_same_draft = 2 * len(old & new) >= min(len(old), len(new))
        return self._holding(markup, changes=self.changes if is_the_same_draft else (), history=())

    def _holding(self, markup: str, **fields: object) -> Self:
        replaced = (*self.replaced, _checksum(self.markup))[-_CHECKSUMS_KEPT:]
        return self.but(markup=markup, replaced=replaced, **fields)


class FixState(CarriedState):
    """An edit to the text as drawn."""

    edit: TextEdit


class MenuState(CarriedState):
    """The message that the menu was opened on."""

    markup: str = ""


def _as_markup(held: Json | str | None) -> str:
    return to_markup(held) if isinstance(held, dict) else escaped(held or "")


def _checksum(markup: str) -> int:
    return crc32(with_placeholders(markup).encode(errors="replace"))
