from pathlib import Path

import pytest

ROWS = (
    ["Sales,ana,positive"] * 4 + ["sales ,ana,negative", "Sales,ana,"] + ["Legal,ben,negative"] * 4
)


@pytest.fixture(autouse=True)
def _survey():
    Path("a.csv").write_text("\n".join(["Team,AuthorName,label", *ROWS]))


def test_a_row_a_group_and_no_figures_for_a_small_one(tonecheck):
    sales, legal = tonecheck("ratio", "--file", "a.csv", "--by", "team", "--json").records
    assert (sales["group"], sales["ratio"]) == ("Sales", "4 : 1")
    assert (legal["group"], legal["counts"]) == ("Legal", None)
    above, below = tonecheck("ratio", "--file", "a.csv", "--by", "team").out.split("Legal")
    assert "Ratio 4 : 1" in above and "may not stand" in above
    assert "Fewer than 5" in below and "4" not in below


def test_a_column_that_names_people_under_any_of_its_headings(tonecheck):
    Path("b.csv").write_text(
        "StartDate,EndDate,Q1,label\nStart Date,End Date,Your name,\n,,Al,skip"
    )
    for file, column in [("a.csv", "authorname"), ("b.csv", "Q1")]:
        status, out, err = tonecheck("ratio", "--file", file, "--by", column)
        assert (status, out) == (2, "") and "names people" in err


def test_a_chart(tonecheck):
    assert tonecheck("ratio", "--file", "a.csv", "--by", "Team", "--chart", "a.png").status == 0
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_every_file_is_counted(tonecheck):
    [record] = tonecheck("ratio", "--file", "a.csv", "--file", "a.csv", "--json").records
    assert record["ratio"] == "0.8 : 1" and record["counts"]["positive"] == 8


def test_reasons_are_counted_by_label_whatever_their_case_or_spacing(tonecheck):
    rows = ["negative,Child care", "negative,childcare", "negative,pay\x1b[2J", "negative,"]
    rows += ["positive,CHILDCARE", "skip,spam", ",later"]
    Path("b.csv").write_text("\n".join(["label,why", *rows]))
    command = ("ratio", "--file", "b.csv", "--reason-column", "why")
    assert [
        tuple(each.values()) for each in tonecheck(*command, "--json").records[0]["reasons"]
    ] == [
        ("negative", "Child care", 2),
        ("positive", "Child care", 1),
        ("negative", "pay[2J", 1),
    ]
    assert "Why negative: Child care 2 · pay[2J 1 · 1 with no reason yet" in tonecheck(*command).out
    assert tonecheck("ratio", "--file", "b.csv", "--json").records[0]["reasons"] == []


def test_a_sample_leads_with_its_own_figures(tonecheck):
    rows = ["a,positive,yes"] * 18 + ["a,negative,yes"] * 6 + ["a,negative,no", "a,,no"] * 25
    Path("b.csv").write_text("\n".join(["team,label,sampled", *rows]))
    for more in ([], ["--by", "team"]):
        said = tonecheck("ratio", "--file", "b.csv", *more).out
        assert "75.0%" in said and "Ratio 3 : 1" in said and "25 negative" in said
