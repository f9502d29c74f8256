import pytest

from bot.demo.person import SimulatedPerson
from bot.services import reports
from tests.harness import controls, words


@pytest.fixture
async def replicas(stand_in):
    """Two bots on one database. Calling it sends what follows to the other one."""
    async with stand_in.bot():
        ports = [stand_in.port]
        async with stand_in.bot():
            ports.append(stand_in.port)
            yield lambda: setattr(stand_in, "port", ports[ports[0] == stand_in.port])


async def press(slack, action, at, on=None):
    """At so many seconds past a fixed moment, however long the test takes."""
    surface = on or slack.ana.screen.dialog or slack.ana.card
    stamp = {"action_ts": f"{4_000_000_000 + at:.6f}"}
    await slack.ana.act(surface, controls(surface)[action] | stamp)
    await slack.settle()
    return slack.ana.screen.dialog or slack.ana.card


def top_controls(dialog):
    """Each row of controls, with what stands above it."""
    rows = enumerate(dialog["blocks"][:5])
    return [(at, list(controls({"blocks": [row]}))) for at, row in rows if row["type"] == "actions"]


async def test_a_double_click_counts_once_on_any_replica(stand_in, replicas):
    await stand_in.ana.triage(stand_in.thread(9))
    steps = [("triage_positive", 2), ("triage_positive", 3), ("triage_next", 4), ("triage_back", 3)]
    for second, (action, reply) in enumerate([*steps, ("triage_undo", 2)]):
        before = stand_in.ana.screen.dialog
        await press(stand_in, action, second)
        await press(stand_in, action, second + 0.1, before)
        replicas()
        dialog = words(await press(stand_in, action, second + 0.399))
        assert f"Reply {reply} of 9" in dialog and "has changed" not in dialog
    assert "1 of 9 labelled" in dialog


async def test_one_undo_takes_back_a_double_click_that_two_replicas_shared(stand_in, replicas):
    first = await stand_in.ana.triage(stand_in.thread(2))
    await press(stand_in, "triage_positive", 0)
    replicas()
    await press(stand_in, "triage_positive", 0.1, first)
    assert "0 of 2 labelled" in words(await press(stand_in, "triage_undo", 1))


async def test_other_buttons_and_deliberate_presses_all_count(slack):
    await slack.ana.triage(slack.thread(5))
    for label, at in (("positive", 0), ("negative", 0.05), ("positive", 0.1), ("positive", 0.5)):
        dialog = await press(slack, f"triage_{label}", at)
    assert "4 of 5 labelled" in words(dialog)


async def test_presses_with_no_time_all_count(slack, monkeypatch):
    monkeypatch.setattr(SimulatedPerson, "_stamp", lambda _: {})
    await slack.ana.triage(slack.thread(4))
    for action in ("triage_positive",) * 3 + ("triage_undo", "triage_back", "triage_negative"):
        await slack.ana.press(action)
    assert "Ratio 1 : 1" in words(await slack.ana.run("/ratio"))


async def test_a_double_click_on_stop_sharing_does_not_share_again(stand_in, replicas):
    await stand_in.ana.run(f"/ratio agreement {stand_in.thread(1).link}")
    await press(stand_in, "set_sharing", 0)
    await press(stand_in, "set_sharing", 1)
    replicas()
    assert "You are not sharing" in words(await press(stand_in, "set_sharing", 1.2))


async def test_controls_stay_in_place_from_the_first_reply_to_the_ratio(slack):
    first = top_controls(await slack.ana.triage(slack.thread(["Short", "Long\n" * 40])))
    assert len(first) == 2
    for action in ("triage_back", "triage_undo", "triage_next", "triage_skip", "triage_undo"):
        assert top_controls(await slack.ana.press(action)) == first
    await slack.ana.press("triage_positive")
    assert top_controls(await slack.ana.press("triage_positive")) == first[:1]
    assert top_controls(await slack.ana.press("post_summary")) == first[:1]


async def test_a_double_click_presses_nothing_that_its_first_half_drew(stand_in, replicas):
    thread = stand_in.thread(2)
    await stand_in.ana.use("message_menu", thread.channel, thread.ts)
    await press(stand_in, "menu_label_thread", 0)
    replicas()
    assert "0 of 2 labelled" in words(await press(stand_in, "triage_negative", 0.3))
    await press(stand_in, "triage_stop", 1)
    await press(stand_in, "resume_triage", 2)
    assert "0 of 2 labelled" in words(await press(stand_in, "triage_skip", 2.3))
    await press(stand_in, "triage_positive", 3)
    await press(stand_in, "triage_positive", 4)
    await press(stand_in, "post_summary", 4.3)
    stand_in.ana.close_dialog()
    await stand_in.ana.label(thread, "+")
    await press(stand_in, "show_ratio", 5)
    await press(stand_in, "post_summary", 5.3)
    assert not stand_in.posted()
    await press(stand_in, "post_summary", 5.4)
    assert stand_in.posted()


async def test_a_double_click_on_an_export_sends_it_once(slack, monkeypatch):
    monkeypatch.setattr(reports, "draw", lambda report: b"A picture")
    await slack.ana.label(slack.thread(1), "+")
    for command, action, files in (
        ("/ratio", "export_csv", 1),
        ("/ratio report", "export_report", 2),
    ):
        card = await slack.ana.run(command)
        slack.workspace.files.clear()
        for at, exports in ((0, 1), (0.2, 1), (1, 2)):
            await press(slack, action, at, card)
            assert len(slack.workspace.files) == files * exports


async def test_the_last_of_three_quick_clicks_wins_when_the_second_arrives_last(slack):
    dialog = await slack.ana.triage(slack.thread(2))
    for label, at in (("positive", 0), ("positive", 0.3), ("negative", 0.2)):
        await press(slack, f"triage_{label}", at, dialog)
    assert "100.0% positive" in words(await slack.ana.run("/ratio"))
