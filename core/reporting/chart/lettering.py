"""Choose fonts for people's text, and name any script that no installed font can draw."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import emoji
from matplotlib import font_manager
from matplotlib.ft2font import FaceFlags, FT2Font, StyleFlags

from core.wording import clipped

_BUNDLED = "DejaVu Sans"
_LONGEST = 300
_MOST_MARKS = 3  # on one letter, which is enough for Vietnamese, Thai and pointed Hebrew
_JOINERS = "\u200c\u200d"  # unseen, but Persian and the Indian scripts are spelt with them
_SELECTORS = "\ufe0e\ufe0f"
_SCRIPTS = {
    "HIRAGANA": "Japanese",
    "KATAKANA": "Japanese",
    "HANGUL": "Korean",
    "CJK": "Chinese or Japanese",
}


class Lettering(NamedTuple):
    """Texts, the font families that can draw them, and the scripts that no font could."""

    texts: list[str]
    families: list[str]
    left_out: list[str]


def lettered(given: Sequence[str]) -> Lettering:
    texts = _without_emoji([" ".join(clipped(_unstacked(t), _LONGEST).split()) for t in given])
    texts = ["".join(filter(_is_written, text)) for text in texts]
    families, lacking = _families_for(set("".join(texts)) - set(_JOINERS))
    scripts = [_script(c for c in text if c in lacking) for text in texts]
    return Lettering(
        [_standing_in(text, lacking, script) for text, script in zip(texts, scripts, strict=True)],
        families,
        list(dict.fromkeys(filter(None, scripts))),
    )


def _without_emoji(texts: list[str]) -> list[str]:
    """Drop emoji, which matplotlib cannot draw, or name them where they tell texts apart."""
    bare = {text: " ".join(emoji.replace_emoji(text, _plain_sign).split()) for text in texts}
    alike = Counter(bare.values())
    return [
        bare[text] if bare[text] and alike[bare[text]] == 1 else emoji.replace_emoji(text, _name)
        for text in texts
    ]


def _plain_sign(characters: str, _: object) -> str:
    sign = characters.rstrip("\ufe0f")
    return sign if len(sign) == 1 and sign in _bundled() else " "


def _name(characters: str, _: object) -> str:
    return emoji.demojize(characters, ("[", "]")).replace("_", " ")


def _is_written(character: str) -> bool:
    is_unseen = unicodedata.category(character)[0] == "C" or character in _SELECTORS
    return character in _JOINERS or not is_unseen


def _unstacked(text: str) -> str:
    """Drop a letter's accents past the first few: a pile of them would streak across the slide."""
    kept, marks = [], 0
    for character in text:
        if unicodedata.category(character) in ("Mn", "Me"):
            marks += 1
        elif unicodedata.category(character)[0] != "C":  # an unseen one does not end the pile
            marks = 0
        if marks <= _MOST_MARKS:
            kept.append(character)
    return "".join(kept)


def _families_for(characters: set[str]) -> tuple[list[str], set[str]]:
    """Return the fonts to use, and the characters that none of them has."""
    families, lacking = [_BUNDLED], characters - _bundled()
    for path, font in _installed() if lacking else ():
        if found := {c for c in lacking if font.get_char_index(ord(c))}:
            families.append(_family(path))
            lacking -= found
        if not lacking:
            break
    return families, lacking


def _standing_in(text: str, lacking: set[str], script: str) -> str:
    """Replace the stretch of characters that no font has with the name of their script."""
    places = [place for place, character in enumerate(text) if character in lacking]
    return f"{text[: places[0]]}[{script} text]{text[places[-1] + 1 :]}" if places else text


def _script(characters: Iterable[str]) -> str:
    """Name the characters' script, which is the first word of a letter's Unicode name."""
    names = [
        unicodedata.name(c, "other").split()[0] if c.isalpha() else "other" for c in characters
    ]
    known = [script for name, script in _SCRIPTS.items() if name in names]
    return [*known, *(name.title() for name in names if name != "other"), *names, ""][0]


@cache
def _bundled() -> set[str]:
    """Return the characters that matplotlib's own font has in both weights."""
    faces = (font_manager.FontProperties(family=_BUNDLED, weight=w) for w in ("normal", "bold"))
    normal, bold = (FT2Font(font_manager.findfont(face)).get_charmap() for face in faces)
    return set(map(chr, normal.keys() & bold.keys()))


def _installed() -> Iterator[tuple[str, FT2Font]]:
    """Yield the machine's fonts, plainest first. matplotlib's cached list would miss new ones."""

    def rank(path: str) -> tuple[bool, bool, int, str]:
        name = Path(path).stem.lower()
        return "sans" not in name, "regular" not in name, len(name), name

    for path in sorted(font_manager.findSystemFonts(), key=rank):
        with suppress(OSError, RuntimeError):  # not a font after all
            if _is_plain(font := FT2Font(path)):
                yield path, font


def _is_plain(font: FT2Font) -> bool:
    """Whether a font is upright, scalable, in one colour, and no fallback font of boxes."""
    name = font.family_name.replace(" ", "").lower()
    is_outline = font.scalable and FaceFlags.COLOR not in font.face_flags
    is_another = not any(each in name for each in ("dejavu", "lastresort"))
    return is_outline and is_another and font.style_flags == StyleFlags.NORMAL


@cache
def _family(path: str) -> str:
    font_manager.fontManager.addfont(path)
    return FT2Font(path).family_name
