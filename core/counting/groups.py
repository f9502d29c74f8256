"""Counting a file by group, in such a way that nobody is scored as a person."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from core.counting.labels import Label
from core.counting.table import SMALLEST_GROUP, Entry
from core.counting.tally import Tally
from core.errors import InputError
from core.wording import quoted

NO_GROUP = "(blank)"

_WORD = re.compile(r"[A-Z]{2,}s?(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
# What a heading ends in decides: "user name" names people, and "user type" and "team name" do not.
_PEOPLE = re.compile(
    r"""(?:^|\ )(?:
        (?: author | user | person | people | individual | employee | staff | worker | colleague
          | member | respondent | participant | attendee | student | sender | writer | poster
          | commenter | speaker | submitter | reporter | reviewer | rater | manager | supervisor
          | owner | assignee | agent | contact | handle | login | uid | by | e?\ ?mail | phone
          | (?:user|sur|fore|nick|first|last|full|real|display|screen|given|family|your|my)\ ?name
          | (?:customer|client|preferred|legal|slack)\ name )s?
        (?:\ ?(?:name|id|e?mail|address|number|no)(?:e?s)?)*
      | ^(?:names?|from|who) | who\ are\ you
    )$""",
    re.VERBOSE,
)
_AN_ADDRESS = re.compile(r"[^@\s]+@[^@\s]+\.\w+|<@\w+(?:\|.*)?>|[UW](?=.*\d)[A-Z0-9]{8,10}")


def by_group(column: str, rows: Iterable[tuple[str, Label | None, bool]]) -> list[Entry]:
    """A row a group, as first met. Each of `rows` is a group, a label, and whether it is sampled.

    There is no row for everyone: a small group's figures could be worked out from it.
    """
    refuse_people(column)
    titles: dict[str, str] = {}
    groups: dict[str, Counter[tuple[Label | None, bool]]] = defaultdict(Counter)
    for cell, label, is_sampled in rows:
        title = " ".join(cell.split()) or NO_GROUP
        groups[titles.setdefault(title.casefold(), title)][label, is_sampled] += 1
    if 2 * sum(bool(_AN_ADDRESS.fullmatch(title)) for title in groups) > len(groups):
        raise _refusal(f"{quoted(column)} holds people's addresses or ids")
    tallies = {title: Tally.of(marked) for title, marked in groups.items()}
    return [
        Entry(title, tally if tally.counts.counted >= SMALLEST_GROUP else None)
        for title, tally in tallies.items()
    ]


def refuse_people(column: str) -> None:
    heading = " ".join(_WORD.findall(re.sub(r"\([^()]*\)|['’]s\b", "", column))).lower()
    attribute, _, owner = heading.rpartition(" of ")
    if _PEOPLE.search(f"{owner} {attribute}".strip()):
        raise _refusal(f"{quoted(column)} names people")


def _refusal(reason: str) -> InputError:
    return InputError(
        f"The column {reason}, and nobody is scored as a person. "
        "Group by something that several people share, such as a team or a topic."
    )
