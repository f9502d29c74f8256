from pathlib import Path

from bot.terminal.options import FileOptions
from bot.terminal.triage import TriageJob
from bot.terminal.triage_screen import TriageScreen

COMMENTS = ["Love it", "[bold]Meh[/bold]", "=Awful", "Buy now", "Good"]
SOURCE = Path("comments.txt")


def opened(comments=COMMENTS):
    SOURCE.write_text("\n".join(comments))
    job = TriageJob([SOURCE], FileOptions())
    return job.work, TriageScreen(job.work, job.export_beside)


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


async def test_the_end_of_a_long_list_is_in_reach_and_in_view():
    work, screen = opened([f"Comment {n}" for n in range(1, 2_001)])
    async with screen.run_test() as keys:
        await keys.press("end", "up", "3")
        rows = screen.query_one("#list")
        assert (work.labels[1_998], shown(screen, "#comment")) == ("negative", "Comment 2000")
        assert rows.render_line(rows.size.height - 2).text.split() == [
            *("1999", "negative", "Comment", "1999")
        ]


def test_a_paste_of_501_is_refused(tonecheck):
    outcome = tonecheck("triage", "-", stdin=b"x\n" * 501)
    assert outcome.status == 2 and "more than 500" in outcome.err
