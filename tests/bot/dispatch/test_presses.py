import pytest

from bot.demo.person import SimulatedPerson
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
