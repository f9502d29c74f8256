"""Whether a word is negated, going by the words before it in its clause."""

import re

_REACH = 120
_GAP = r"[\s*_~]+"
_NOT = r"(?: not | \w+n['’]t | (?:is|was|are|were|do|does|did|ca|wo|ai|would|could)nt | cannot )"
_NEW_CLAUSE = "but|and|because|though|although|yet|how|if|when|unless|until"
# Words that the negation applies to instead of a later one:
# "nothing beats", "can't wait", "never fails", "no doubt".
_SPENDS_IT = """
    only | more | than | beats? | tops | compares | rivals | better | short
    | shortage | lack | end | wait | stop | stops | help | resist | deny | denying | forget | miss
    | fails? | failed | ceases? | wrong | mention | doubt | wonder | worries | worry | problem
    | matter | enough | underestimate"""

_DIRECT = re.compile(
    rf"""\b(?: (?<!why\ ) {_NOT} (?! {_GAP} (?:just|believe|expect\ such)\b ) (?: {_GAP} at\ all )?
          | never (?! \s+\w+\s+(?:so|this|such)\b )
          | no | hardly | barely | scarcely | without | neither | nor | nobody | none
          | nothing (?! \s+(?:(?:quite\s+)?like|\w+\s+as)\b ) | far\s+from | anything\s+but )
        (?: {_GAP} (?!(?:{_NEW_CLAUSE}|{_SPENDS_IT}|i|we|they|he|she)\b) [\w'’]+ ){{0,3}}
        {_GAP} $""",
    re.VERBOSE | re.IGNORECASE,
)
# "I don't think it is good" negates "good", though several words lie between.
_THROUGH_AN_OPINION = re.compile(
    rf"""\b(?: (?: {_NOT} | never | nobody | no\ one ) (?: {_GAP} (?:\w+ly|even|so|at\ all) )?
              {_GAP} (?: thinks? | thought | (?<!n['’]t\ )believes? | feels? | reckon | suppose
                       | expect | imagine | say | said | call | consider | find | see
                       | seems? | sounds? | sure | convinced )
          | do(?:es)?n['’]?t {_GAP} believe | (?:i|we) {_GAP} (?:\w+ly {_GAP})? doubt )
        (?: {_GAP} (?!(?:{_NEW_CLAUSE}|{_SPENDS_IT}|{_NOT}|so|such|ever|why)\b) [\w'’]+ ){{0,8}}
        {_GAP} $""",
    re.VERBOSE | re.IGNORECASE,
)
# "Isn't it great?" says that it is.
_EXPECTS_A_YES = re.compile(
    r"""(?:^|[.!?,;:\n]) [\s*_~]* \w+n['’]t
        \s+ (?:it|that|this|you|they|he|she|we) \b [\w\s'’*~]* $""",
    re.VERBOSE | re.IGNORECASE,
)


def is_negated(text: str, position: int) -> bool:
    """Whether the word that starts at this position is negated."""
    start = max(position - _REACH, 0)
    if _EXPECTS_A_YES.search(text, start, position):
        return False
    return any(form.search(text, start, position) for form in (_DIRECT, _THROUGH_AN_OPINION))
