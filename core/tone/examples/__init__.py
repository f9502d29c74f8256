"""Choosing the worked example that makes the same move as a sharp sentence.

Each example lists cues: words and phrases that sentences like it tend to use. An example scores for
the cues that the sentence has, a little for any other wording that they share, and for being of the
kind that the rule or the model found. This needs no encoder, so it serves every pack.

The examples are model-written, and are in this folder, in a TOML file for each kind of sharpness:

    before   a sharp sentence
    after    a fair way to say the same thing. It must score 0
    cues     words and phrases of up to five words, with commas between them
    rules    the ids of the rules that it is an example for, if any
    general  true if it shows the commonest move of its kind, and so needs the least evidence
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import log
from pathlib import Path

from core.text.vocabulary import word_counts
from core.tone.detectors import Finding
from core.tone.draft import Draft, keys_of
from core.tone.result import WorkedExample
from core.tone.rules import ModelRule

_LONGEST_CUE = 5  # words
_MOST_FOR_A_WORD = 0.85  # under _CLOSE_ENOUGH: one shared word needs a rule or a kind as well
_MOST_FOR_A_PHRASE = 2.5
_PHRASE_BONUS = 0.3  # for each word after the first
_OWN_WORDING_WEIGHT = 0.3  # of a run of up to three words of the example itself
_NEIGHBOUR_WEIGHT = 0.3  # of a cue that is only in the sentence before or after
_RULE_WEIGHT = 1.2  # for the only example of a rule. With more, cues must choose between them
_OTHER_KIND = 0.25  # what is left of the score of an example that is surely of another kind
_KIND_WEIGHT = 0.4  # for an example that is surely of the same kind
_GENERAL_WEIGHT = 0.35  # added to that for a general example
_CLOSE_ENOUGH = 1.15
_SUFFIX = re.compile(r"(?<=....)(?:ing|ed|es|e)$|(?<=...)(?:'s|(?<!s)s)$")

_Cue = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class LibraryEntry:
    """A worked example, with what it is found by."""

    example: WorkedExample
    kind: str
    rules: tuple[str, ...]
    cues: Mapping[_Cue, float]  # with their weights
    is_general: bool


class ExampleLibrary:
    def __init__(self, entries: Sequence[LibraryEntry]) -> None:
        self.entries = entries
        self._by_cue: dict[_Cue, list[LibraryEntry]] = {}
        self._by_rule: dict[str, list[LibraryEntry]] = {}
        for entry in entries:
            for cue in entry.cues:
                self._by_cue.setdefault(cue, []).append(entry)
            for rule in entry.rules:
                self._by_rule.setdefault(rule, []).append(entry)

    def closest(self, draft: Draft, finding: Finding) -> WorkedExample | None:
        """The example for the finding's first sentence, or None if none is close."""
        rule = finding.rule
        for_rule = self._by_rule.get(rule.id, [])
        if rule.fair and not for_rule and not isinstance(rule, ModelRule):
            return None  # a team's own rule, with the team's own example
        scores = self._cue_scores(draft, draft.sentences_at(finding.spans[0]))
        for entry in for_rule:
            scores[entry] += _RULE_WEIGHT / len(for_rule) ** 0.5
        chances = _kind_chances(finding)
        for entry in scores:
            chance = chances.get(entry.kind, 0.0)
            fit = 1.0 if entry in for_rule else chance**0.5
            scores[entry] *= _OTHER_KIND + (1 - _OTHER_KIND) * fit
            scores[entry] += chance * (_KIND_WEIGHT + _GENERAL_WEIGHT * entry.is_general)
        best = max(scores, key=scores.__getitem__, default=None)
        return best.example if best and scores[best] >= _CLOSE_ENOUGH else None

    def _cue_scores(self, draft: Draft, sentences: range) -> defaultdict[LibraryEntry, float]:
        """Each example's score from its cues. A cue that many examples share counts for less."""
        around = range(max(sentences.start - 1, 0), min(sentences.stop + 1, len(draft.sentences)))
        found = dict.fromkeys(_phrases(draft, around), _NEIGHBOUR_WEIGHT)
        found |= dict.fromkeys(_phrases(draft, sentences), 1.0)
        scores: defaultdict[LibraryEntry, float] = defaultdict(float)
        for cue, weight in found.items():
            entries = self._by_cue.get(cue, ())
            for entry in entries:
                scores[entry] += weight * entry.cues[cue] / len(entries) ** 0.25
        return scores


@cache
def example_library() -> ExampleLibrary:
    """The built-in examples. They are read when the first one is needed."""
    files = sorted(Path(__file__).parent.glob("*.toml"))
    return ExampleLibrary([entry for path in files for entry in _read(path)])


def _read(path: Path) -> Iterator[LibraryEntry]:
    for table in tomllib.loads(path.read_text(encoding="utf-8"))["examples"]:
        example = WorkedExample(table["before"], table["after"])
        listed = map(keys_of, table.get("cues", "").split(","))
        own = _runs(keys_of(example.before), longest=3)
        cues = _weighed(own, _OWN_WORDING_WEIGHT) | _weighed(listed, 1.0)
        rules = tuple(table.get("rules", ()))
        yield LibraryEntry(example, path.stem, rules, cues, table.get("general", False))


def _weighed(phrases: Iterable[Sequence[str]], scale: float) -> dict[_Cue, float]:
    return {tuple(map(_stem, words)): scale * _weight_of(words) for words in phrases if words}


def _weight_of(words: Sequence[str]) -> float:
    """A cue's weight, which grows with its length and with the rarity of its words."""
    surprisals = (log(1e6 / word_counts().get(word, 1)) for word in words)
    rarity = sum(max(each - 3.5, 0.5) for each in surprisals) / 7
    if len(words) == 1:
        return min(rarity, _MOST_FOR_A_WORD)
    return min(rarity + _PHRASE_BONUS * (len(words) - 1), _MOST_FOR_A_PHRASE)


def _kind_chances(finding: Finding) -> Mapping[str, float]:
    return finding.kind_chances or ({finding.kind: 1.0} if finding.kind else {})


def _phrases(draft: Draft, sentences: range) -> Iterator[_Cue]:
    """Every run of words in these sentences that could be a cue."""
    for sentence in draft.sentences[sentences.start : sentences.stop]:
        stems = [_stem(key) for key in draft.keys[sentence.first : sentence.last + 1]]
        yield from _runs(stems, _LONGEST_CUE)


def _runs(words: Sequence[str], longest: int) -> Iterator[_Cue]:
    for length in range(1, longest + 1):
        yield from zip(*(words[start:] for start in range(length)), strict=False)


def _stem(word: str) -> str:
    return _SUFFIX.sub("", word)
