"""Counting a file by group. Small groups are withheld, and columns of people are refused."""

import re
from collections import defaultdict
from collections.abc import Iterable

from core.counting.tally import CountedRow, RowCounter
from core.errors import InputError
from core.reporting.report import SMALLEST_GROUP, ReportRow
from core.wording import quoted

NO_GROUP = "(blank)"

_WORD = re.compile(r"[A-Z]{2,}s?(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
# A heading's last words decide: "user name" names people, but "user type" and "team name" do not.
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


def by_group(column: str, rows: Iterable[tuple[str, CountedRow]]) -> list[ReportRow]:
    """Count each group, in the order first met. Each of `rows` comes with its cell in `column`.

    There is no row for everyone: a small group's figures could be worked out from it.
    """
    refuse_people(column)
    titles: dict[str, str] = {}
    groups: dict[str, RowCounter] = defaultdict(RowCounter)
    for cell, row in rows:
        title = " ".join(cell.split()) or NO_GROUP
        groups[titles.setdefault(title.casefold(), title)].add([row])
    if 2 * sum(bool(_AN_ADDRESS.fullmatch(title)) for title in groups) > len(groups):
        raise _refusal(f"{quoted(column)} holds people's addresses or ids")
    tallies = {title: counter.tally() for title, counter in groups.items()}
    return [
        ReportRow(title, tally if tally.figures.counts.counted >= SMALLEST_GROUP else None)
        for title, tally in tallies.items()
    ]


def refuse_people(column: str) -> None:
    """Raise an error if a column's heading says that it identifies people."""
    heading = " ".join(_WORD.findall(re.sub(r"\([^()]*\)|['’]s\b", "", column))).lower()
    attribute, _, owner = heading.rpartition(" of ")
    if _PEOPLE.search(f"{owner} {attribute}".strip()):
        raise _refusal(f"{quoted(column)} names people")


def _refusal(reason: str) -> InputError:
    return InputError(
        f"The column {reason}, and nobody is scored as a person. "
        "Group by something that several people share, such as a team or a topic."
    )
