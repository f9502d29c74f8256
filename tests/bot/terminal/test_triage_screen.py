from pathlib import Path

from bot.settings import data_folder
from bot.terminal.triage import export_beside
from bot.terminal.triage_screen import TriageScreen
from core.counting.triage import Triage

COMMENTS = ["Love it", "[bold]Meh[/bold]", "=Awful", "Buy now", "Good"]
SOURCE = Path("comments.txt")


def opened():
    work = Triage(COMMENTS, data_folder() / "triage", SOURCE)
    return work, TriageScreen(work, lambda: export_beside(work, SOURCE))


def shown(screen, part):
    return str(screen.query_one(part).content)


async def test_keys_label_move_undo_and_resume():
    work, screen = opened()
    async with screen.run_test() as keys:
        await keys.press("1")
        assert shown(screen, "#comment") == "[bold]Meh[/bold]"
        await keys.press("down", "3", "0")
        assert opened()[0].labels == ["positive", None, "negative", "skip", None]
        assert "3 of 5 comments" in shown(screen, "#progress")
        assert "Ratio 1 : 1" in shown(screen, "#ratio")
        await keys.press("u")
        assert (work.labels[3], shown(screen, "#comment")) == (None, "Buy now")
        await keys.press("up", "2", "u", "q")

    work, screen = opened()
    async with screen.run_test() as keys:
        await keys.press("2", "0", "1")
        assert work.labels == ["positive", "neutral", "negative", "skip", "positive"]
        assert "all done" in shown(screen, "#progress")


async def test_the_export_reads_back_and_replaces_nothing(tonecheck):
    _, screen = opened()
    async with screen.run_test() as keys:
        await keys.press("1", "e", "2", "3", "e")
    assert "'=Awful" in Path("comments-labels-2.csv").read_text()
    assert tonecheck("ratio", "--json", "--file", "comments-labels.csv").records[0]["ratio"] is None
    SOURCE.write_text("\n\n".join(reversed(COMMENTS)))
    assert "3 of 5 comments" in tonecheck("triage", SOURCE, "--export", "out.csv").out
    assert tonecheck("ratio", "--json", "--file", "out.csv").records[0]["ratio"] == "1 : 1"


def test_a_paste_of_501_is_refused(tonecheck):
    outcome = tonecheck("triage", "-", stdin=b"x\n" * 501)
    assert outcome.status == 2 and "more than 500" in outcome.err
