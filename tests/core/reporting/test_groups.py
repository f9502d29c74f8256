import csv
import io

import pytest

from core import Counts, InputError, Label
from core.files.reading import LabelledRow
from core.reporting.groups import by_group
from core.reporting.report import Report

OF_PEOPLE = (
    "author|User|NAME|E-mail|email address|user_id|userID|UserName|Full Name|surname|authors"
    "|Name (optional)|What is your name?|Name of employee|Submitted by|From|Line manager"
    "|Respondent ID|Employee's name|Work e-mail|user_profile.real_name|Customer name"
    "|userid|AUTHORNAME|emailaddress|useremail|employeeid"
)
OF_OTHER_THINGS = (
    "team|Team name|channel_name|Name of team|user type|Employee department|authority|filename"
    "|Email campaign|Where are you from?|Hobby|Years of service|Manager level|部署"
)


def rows(group, number, label=Label.POSITIVE, is_sampled=False):
    return [(group, LabelledRow(group, label, is_sampled, "pay"))] * number


def test_groups_are_as_first_met_whatever_their_case_or_spacing():
    given = rows("Sales", 3) + rows("", 5) + rows(" sales ", 2, Label.NEGATIVE)
    entries = by_group("team", given + rows("SALES", 1, None))
    assert [(each.title, each.tally.counts, each.tally.total) for each in entries] == [
        ("Sales", Counts(3, 0, 2), 6),
        ("(blank)", Counts(5), 5),
    ]


def test_a_small_group_shows_no_figure_in_any_form():
    given = rows("Legal", 4) + rows("Legal", 9, Label.SKIP) + rows("Legal", 9, None)
    [entry] = by_group("team", given)
    record = entry.as_json()
    assert [record[key] for key in ("counts", "ratio", "share", "split", "reasons")] == [None] * 5
    table = Report("", [entry], "")
    [row] = csv.DictReader(io.StringIO(table.as_csv().decode("utf-8-sig")))
    assert [name for name, cell in row.items() if cell] == ["title", "note"]
    assert "Legal\nFewer than 5 counted, so no figures are shown.\n\n" in table.as_text()


def test_a_group_has_its_own_share_of_a_sample():
    given = rows("A", 20, Label.NEGATIVE, True) + rows("A", 980, None) + rows("B", 5)
    first, second = (entry.as_json() for entry in by_group("site", given))
    assert list(map(str, first["estimate"]["of_all"])) == ["0.0", "15.9"]
    assert "estimate" not in second


@pytest.mark.parametrize("column", OF_PEOPLE.split("|"))
def test_a_column_that_names_people_is_refused(column):
    with pytest.raises(InputError, match="nobody is scored as a person"):
        by_group(column, [])


@pytest.mark.parametrize("column", OF_OTHER_THINGS.split("|"))
def test_other_columns_are_not(column):
    assert by_group(column, rows("A", 5))[0].tally.counts == Counts(5)


@pytest.mark.parametrize("cell", ["ana@example.invalid", "U024BE7LH", "<@U024BE7LH>"])
def test_nor_can_a_heading_hide_addresses_or_ids(cell):
    with pytest.raises(InputError, match="addresses or ids"):
        by_group("Column 3", rows(cell, 5))


def test_a_sample_that_is_mostly_skips_is_too_small_whatever_lies_outside_it():
    sampled = rows("A", 2, is_sampled=True) + rows("A", 20, Label.SKIP, True)
    [row] = by_group("team", sampled + rows("A", 9) + rows("A", 9, None))
    assert row.tally is None
