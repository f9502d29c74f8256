import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest
from matplotlib import font_manager, get_data_path
from PIL import Image

from core import Counts, InputError
from core.counting.chart import draw
from core.counting.chart.lettering import lettered
from core.counting.table import Entry, Table
from core.counting.tally import Tally

pytestmark = pytest.mark.filterwarnings("error")  # a glyph drawn as a box is a warning


@pytest.fixture(autouse=True)
def installed_fonts(monkeypatch):
    paths = []
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    return paths


def table(*titles):
    return Table("Replies", [Entry(each, Tally(Counts(50, 30, 20), 100)) for each in titles], "Ana")


def test_a_bars_parts_are_in_proportion_and_far_apart_in_grey():
    picture = Image.open(io.BytesIO(draw(table("One", "Two")))).convert("L")
    assert picture.size == (1920, 1080)
    # The commonest grey in each column of the first bar looks past its patterns and figures.
    columns = (picture.crop((x, 380, x + 1, 480)).getcolors() for x in range(70, 1070))
    runs = [(grey, len(list(run))) for grey, run in groupby(max(each)[1] for each in columns)]
    greys, widths = zip(*(run for run in runs if run[1] > 10), strict=True)
    assert widths == pytest.approx([500, 300, 200], abs=5)
    assert greys[0] + 50 < greys[2] < greys[1] - 50


def test_any_title_is_drawn_in_silence_and_alike_from_any_thread(capfd):
    odd = table("$5 \\frac{$ 🎉👍🏽 \0\ud800 新しい制度", "नई नीति " + "سياسة جديدة " * 3000)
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
        draw(table(*"x" * 41))


def test_matplotlib_is_not_loaded_until_it_is_needed():
    check = "import sys, core.counting.chart; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize("accent", ["\u0301", "\u0301\u200b"])
def test_a_pile_of_accents_is_cut_and_the_words_after_it_stay(accent):
    [title] = lettered([f"Sale{accent * 3000}s team"]).texts
    assert title == "Sale\u0301\u0301\u0301s team"
