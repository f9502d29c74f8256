import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest
from matplotlib import font_manager, get_data_path
from PIL import Image

from core import Counts, InputError, Label
from core.counting.reasons import count_reasons
from core.counting.sample import Sample
from core.counting.tally import Tally
from core.reporting.chart import draw
from core.reporting.chart.canvas import Canvas
from core.reporting.chart.lettering import lettered
from core.reporting.report import Report, ReportRow

pytestmark = pytest.mark.filterwarnings("error")  # a glyph drawn as a box is a warning


@pytest.fixture(autouse=True)
def installed_fonts(monkeypatch):
    paths = []
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    return paths


def report(*titles):
    return Report(
        "Replies", [ReportRow(each, Tally(Counts(50, 30, 20), 100)) for each in titles], "Ana"
    )


def test_a_bars_parts_are_in_proportion_and_far_apart_in_grey():
    picture = Image.open(io.BytesIO(draw(report("One", "Two")))).convert("L")
    assert picture.size == (1920, 1080)
    # The commonest grey in each column of the first bar looks past its patterns and figures.
    columns = (picture.crop((x, 380, x + 1, 480)).getcolors() for x in range(70, 1070))
    runs = [(grey, len(list(run))) for grey, run in groupby(max(each)[1] for each in columns)]
    greys, widths = zip(*(run for run in runs if run[1] > 10), strict=True)
    assert widths == pytest.approx([500, 300, 200], abs=5)
    assert greys[0] + 50 < greys[2] < greys[1] - 50


def test_any_title_is_drawn_in_silence_and_alike_from_any_thread(capfd):
    odd = report("$5 \\frac{$ 🎉👍🏽 \0\ud800 新しい制度", "नई नीति " + "سياسة جديدة " * 3000)
    with ThreadPoolExecutor() as threads:
        first, second = threads.map(draw, [odd, odd])
    assert first == second and capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("given", "drawn"),
    [
        (["🎉 Pay\nrises ❤️"], ["Pay rises ❤"]),
        (["🎉"], ["[party popper]"]),
        (["Team 🔴", "Team 🔵"], ["Team [red circle]", "Team [blue circle]"]),
        (
            ["Q3: 来月から始まります。", "नई नीति (HR)"],
            ["Q3: [Japanese text]", "[Devanagari text] (HR)"],
        ),
        (["Новая سياسة"], ["Новая سياسة"]),
    ],
)
def test_what_no_font_can_draw_is_named(given, drawn):
    assert lettered(given).texts == drawn


def test_an_installed_font_is_used_where_it_has_the_character(installed_fonts, tmp_path):
    assert lettered(["Ⓐ"]).left_out
    (tmp_path / "broken.ttf").write_text("not a font")
    names = ("LastResortHE-Regular", "STIXGeneral")
    installed_fonts += [f"{get_data_path()}/fonts/ttf/{name}.ttf" for name in names]
    installed_fonts.append(str(tmp_path / "broken.ttf"))
    assert lettered(["Ⓐ"]) == (["Ⓐ"], ["DejaVu Sans", "STIXGeneral"], [])


def test_too_many_rows_are_refused():
    with pytest.raises(InputError, match="40 rows at most, and this has 41"):
        draw(report(*"x" * 41))


def test_matplotlib_is_not_loaded_until_it_is_needed():
    check = "import sys, core.reporting.chart; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize("accent", ["\u0301", "\u0301\u200b"])
def test_a_pile_of_accents_is_cut_and_the_words_after_it_stay(accent):
    [title] = lettered([f"Sale{accent * 3000}s team"]).texts
    assert title == "Sale\u0301\u0301\u0301s team"


@pytest.fixture
def written(monkeypatch):
    """Each text that is put on the picture, with its x and y."""
    texts, write = [], Canvas.write

    def record(canvas, x, y, text, *more, **options):
        texts.append((text, x, y))
        write(canvas, x, y, text, *more, **options)

    monkeypatch.setattr(Canvas, "write", record)
    return texts


def test_each_column_has_its_own_count_and_a_sample_leads_with_its_own(written):
    sampled = Tally(Counts(31, 5, 34), 200, Sample(Counts(31, 5, 9), 200))
    draw(Report("Replies", [ReportRow("One", sampled)], "Ana"))
    under = {x: text for text, x, _ in written}  # the last that is written in each column
    columns = {text: under[x] for text, x, _ in written}
    assert [columns[name] for name in ("Positive", "Neutral", "Negative")] == ["31", "5", "9"]
    assert columns["Ratio"] == "3.44 : 1" and "68.9%" in columns
    assert "70 of 200 replies labelled · 25 outside the sample" in columns


@pytest.mark.parametrize("rows", [1, 3, 8])
def test_the_commonest_reasons_are_drawn_as_text_inside_the_picture(written, rows):
    given = [
        (Label.NEGATIVE, "$a$ 新しい", 9),
        (Label.NEGATIVE, "pay", 4),
        (Label.POSITIVE, "room", 1),
    ]
    tally = Tally(Counts(5, 0, 15), 20, reasons=count_reasons(given))
    picture = Image.open(io.BytesIO(draw(Report("Replies", [ReportRow("One", tally)] * rows, ""))))
    text = " ".join(text for text, _, _ in written).replace(":", "")
    assert text.count("Why negative $a$ [Japanese text] 9") == rows
    assert text.count("Why positive room 1") == rows
    assert ("the rest 2" if rows == 8 else "no reason yet") in text
    assert picture.size == (1920, 1080) and all(y < 1080 for _, _, y in written)


def test_a_crowded_row_drops_a_labels_reasons_whole_and_cuts_no_count(written):
    given = [(label, "W" * 30, 12) for label in (Label.NEGATIVE, Label.POSITIVE, Label.NEUTRAL)]
    tally = Tally(Counts(30, 30, 30), 90, reasons=count_reasons(given))
    draw(Report("Replies", [ReportRow("A long title " * 5, tally)] * 7, ""))
    lines = {text for text, _, _ in written if text.startswith("Why")}
    assert lines == {f"Why negative: {'W' * 30} 12 · the rest 18"}
