"""Looks up an emoji's `:name:`. The tables load on first use, since most texts have none."""

from functools import lru_cache


@lru_cache(maxsize=1024)
def character_of(code: str) -> str:
    """The character for a `:name:`, or nothing for a workspace's own emoji."""
    return _as_slack_names_it(code) or _as_others_name_it(code)


def _as_slack_names_it(code: str) -> str:
    from emoji_data_python import emoji_short_names  # type: ignore[import-untyped]

    name = code.strip(":")
    found = emoji_short_names.get(name) or emoji_short_names.get(name.replace("-", "_"))
    return found.char if found else ""


def _as_others_name_it(code: str) -> str:
    """Unicode's and GitHub's names, which turn up in files and pasted text."""
    from emoji import emojize

    for name in (code, code.replace("-", "_"), code.replace("_", "")):
        if (character := emojize(name, language="alias")) != name:
            return character
    return ""
