"""What a draft's card and dialog carry. The draft is nowhere else: the app keeps none."""

from typing import Annotated, Any, Self

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from bot.slack.ids import BlockId
from bot.views.state import State
from core.text.edits import TextEdit, edited, edits
from core.text.markup import escaped
from core.text.rich_text import as_edited, to_markup

Json = dict[str, Any]

MAX_METADATA = 3_000


def _named(pack: Any) -> Any:
    """Cards from 0.1 say only whether the pack is `classic`."""
    return ("classic" if pack else None) if isinstance(pack, bool) else pack


class DraftState(State):
    """`rules` names a built-in pack, or is None for the install's own rules.

    `history` has the edits that take back each change, the latest last. `revision` names the
    dialog's input, since Slack puts new text only into an input with a new name.
    """

    markup: str = ""
    rules: Annotated[str | None, BeforeValidator(_named)] = Field(
        None, validation_alias=AliasChoices("rules", "classic")
    )
    last_score: int | None = None
    history: tuple[tuple[TextEdit, ...], ...] = ()
    revision: int = 0

    @model_validator(mode="before")
    @classmethod
    def _from_plain_text(cls, given: Json) -> Json:
        """Cards from 0.1 carry `text`, which is not markup."""
        return given | {"markup": escaped(given["text"])} if "text" in given else given

    @classmethod
    def as_drawn(cls, view: Json) -> Self:
        """A dialog's text is read back from its input, which leaves its metadata for Undo."""
        state = cls.unpack(view.get("private_metadata"))
        box: Json = next((it["element"] for it in view.get("blocks", []) if "element" in it), {})
        is_from_0_1 = box.get("type") == "plain_text_input"
        markup = _as_markup(box.get("initial_value"))
        return state.but(markup=markup, revision=state.revision + is_from_0_1)

    def typed_in(self, inputs: Json) -> str:
        """What the input holds now."""
        for block in inputs.values():
            if box := block.get(BlockId.DRAFT):
                return _as_markup(box.get("rich_text_value") or box.get("value"))
        return self.markup

    @property
    def block_id(self) -> str:
        return f"{BlockId.DRAFT}:{self.revision}" if self.revision else BlockId.DRAFT

    @property
    def metadata(self) -> str:
        return self.but(markup="").pack()

    @property
    def earlier(self) -> str:
        """The text before the last change."""
        return edited(self.markup, self.history[-1]) if self.history else self.markup

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def retyped(self, markup: str) -> Self:
        """Typing starts a new history, so that Undo never takes back a person's own words."""
        markup = as_edited(markup)
        return self if markup == self.markup else self.but(markup=markup, history=())

    def changed_to(self, markup: str) -> Self:
        """With as many of the latest steps back as the dialog can carry, which may be none."""
        markup = as_edited(markup)
        history = (*self.history, edits(markup, self.markup))
        state = self.but(markup=markup, history=history, revision=self.revision + 1)
        while len(state.but(last_score=100).metadata) > MAX_METADATA:
            state = state.but(history=state.history[1:])
        return state

    def undone_to(self, markup: str) -> Self:
        markup = as_edited(markup)
        return self.but(markup=markup, history=self.history[:-1], revision=self.revision + 1)


class FixState(State):
    """An edit to the text as drawn."""

    edit: TextEdit


class MenuState(State):
    """The message that the menu was opened on."""

    markup: str = ""


def _as_markup(held: Json | str | None) -> str:
    return to_markup(held) if isinstance(held, dict) else escaped(held or "")
