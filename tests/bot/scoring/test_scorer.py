import asyncio
import threading
from contextlib import closing, suppress

import pytest

from bot.scoring.scheduler import TOKENS_IN_ALL, TOKENS_PER_PERSON, BusyError
from bot.scoring.scorer import Scorer
from bot.settings import RuleSettings
from core import InputError, Pack
from tests.harness import GENERAL, until, words

HEAVY = "This one is heavy."
HUGE = "This one is heavy and huge."
TOKENS = {HEAVY: TOKENS_PER_PERSON // 4, HUGE: TOKENS_IN_ALL * 2}


class HeldModel:
    """Finds nothing, notes what it reads, and holds heavy texts until released."""

    def __init__(self):
        self.read = []
        self.released = threading.Event()

    def token_count(self, draft):
        assert threading.current_thread() is not threading.main_thread()
        return TOKENS.get(draft.text, 5)

    def detect(self, drafts):
        texts = [draft.text for draft in drafts]
        self.read += texts
        assert TOKENS.keys().isdisjoint(texts) or self.released.wait(20)
        if "This one breaks it." in texts:
            raise ValueError
        return [[] for _ in drafts]


@pytest.fixture
def model():
    yield (model := HeldModel())
    model.released.set()


@pytest.fixture
def pack(model):
    return Pack("modelled", [], lists={}, allow=[], as_given=False, models=[model])


@pytest.fixture
def scorer(pack):
    with closing(Scorer(pack)) as scorer:
        yield scorer


def send(scorer, user, *texts):
    return [asyncio.create_task(scorer.check(text, None, user)) for text in texts]


async def test_a_flood_is_bounded_by_tokens_and_holds_up_nobody_else(scorer, model):
    flood = send(scorer, "UANA", *[HEAVY] * 20)
    for refused in flood[4:]:
        with pytest.raises(BusyError, match="your earlier texts"):
            await refused
    assert (await scorer.check("Thanks a lot.", None, "UBEN")).text == "Thanks a lot."
    assert model.read.count(HEAVY) == 1
    [other] = send(scorer, "UBEN", HEAVY)
    await until(lambda: model.read.count(HEAVY) == 2)
    assert not any(each.done() for each in flood[:4])
    model.released.set()
    assert {each.text for each in await asyncio.gather(*flood[:4], other)} == {HEAVY}
    assert scorer.scheduler.waiting_tokens() == 0


async def test_one_huge_job_gets_nobody_else_refused(scorer, model):
    [huge] = send(scorer, "UANA", HUGE)
    await until(lambda: HUGE in model.read)
    assert (await scorer.check("Thanks a lot.", None, "UBEN")).text == "Thanks a lot."
    model.released.set()
    assert (await huge).text == HUGE


async def test_many_peoples_long_texts_leave_room_for_a_short_one_up_to_a_limit(scorer, model):
    fit = TOKENS_IN_ALL // TOKENS[HEAVY]
    checks = [send(scorer, f"U{n}", HEAVY)[0] for n in range(fit - 1)]
    await until(lambda: scorer.scheduler.waiting_tokens() == (fit - 1) * TOKENS[HEAVY])
    assert (await scorer.check("Thanks a lot.", None, "UBEN")).text == "Thanks a lot."
    checks += [send(scorer, f"W{n}", HEAVY)[0] for n in range(5)]
    await until(lambda: sum(each.done() for each in checks) == 4)
    model.released.set()
    answers = await asyncio.gather(*checks, return_exceptions=True)
    assert sum("too busy" in str(each) for each in answers) == 4


async def test_a_long_thread_lets_its_askers_other_checks_in(scorer, model):
    texts = [HEAVY, *(f"This is reply number {n}." for n in range(99))]
    thread = asyncio.create_task(scorer.check_many(texts, None, "UANA"))
    await until(lambda: HEAVY in model.read)
    before = scorer.scheduler.waiting_tokens()
    [draft] = send(scorer, "UANA", "Thanks a lot.")
    await until(lambda: scorer.scheduler.waiting_tokens() > before)
    model.released.set()
    await draft
    assert [result.text for result in await thread] == texts
    assert model.read.index("Thanks a lot.") < 20


async def test_a_text_that_breaks_the_model_fails_alone(scorer):
    texts = ["This one is good.", "This one breaks it.", "So is this one."]
    sent = send(scorer, "UANA", *texts)
    before, broken, after = await asyncio.gather(*sent, return_exceptions=True)
    assert (before.text, type(broken), after.text) == (texts[0], ValueError, texts[2])
    assert scorer.scheduler.waiting_tokens() == 0


@pytest.mark.parametrize("old", range(3))
@pytest.mark.parametrize("new", range(3))
def test_a_reload_never_falls_back_to_a_lesser_model(model, monkeypatch, old, new):
    def loaded(level):
        """With no model, with the small one in place of the default, or with the default."""
        models = [model] if level else []
        pack = Pack(f"level {level}", [], lists={}, allow=[], as_given=False, models=models)
        pack.fallback = None if level == 2 else "The default model could not be loaded."
        return pack

    packs = loaded(old), loaded(new)
    monkeypatch.setattr(RuleSettings, "load_rules", lambda *_, **__: packs[1])
    with closing(Scorer(packs[0])) as scorer, suppress(InputError):
        scorer.reload()
    assert scorer.own is packs[new >= old]


async def test_long_drafts_hold_up_and_refuse_only_their_sender(slack, monkeypatch):
    release, check_many = threading.Event(), Pack.check_many

    def held_when_long(pack, texts):
        assert len(texts[0]) < 40_000 or release.wait(20)
        return check_many(pack, [texts[0][:2_000]])

    monkeypatch.setattr(Pack, "check_many", held_when_long)
    flood = (slack.ana.command(GENERAL, "/tonecheck", "word " * 8_000) for _ in range(3))
    await asyncio.gather(*flood)
    await until(lambda: slack.ana.screen.private)
    assert "your earlier texts" in words(slack.ana.card)
    await slack.ben.command(GENERAL, "/tonecheck", "Per my last email, it is due. " * 40)
    await slack.cy.command(GENERAL, "/mood", "good " * 400)
    await until(lambda: slack.ben.screen.private and slack.cy.screen.private)
    assert "/100" in words(slack.ben.card) and "good" in words(slack.cy.card)
    release.set()
    await slack.settle()
    assert len(slack.ana.screen.private) == 3 and "Clean" in words(slack.ana.card)
