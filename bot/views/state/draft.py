"""What the draft's card and dialog carry."""

from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field

from bot.views.state import State


def _named(pack: Any) -> Any:
    """Cards from 0.1 say only whether the pack is `classic`."""
    return ("classic" if pack else None) if isinstance(pack, bool) else pack


class DraftState(State):
    """`rules` names a built-in pack, or is None for the install's own rules."""

    text: str = ""
    rules: Annotated[str | None, BeforeValidator(_named)] = Field(
        None, validation_alias=AliasChoices("rules", "classic")
    )
    last_score: int | None = None
