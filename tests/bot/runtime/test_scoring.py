import asyncio
import threading
from contextlib import closing

import pytest

from bot.runtime.reloading import reload
from bot.runtime.scoring import Scorer
from core import InputError, Pack
from tests.harness import GENERAL, until, words


class Model:
    """Finds nothing, notes each batch, and holds the first until released."""

    def __init__(self):
        self.batches = []
        self.released = threading.Event()

    def detect(self, drafts):
        texts = [draft.text for draft in drafts]
        if texts != ["Warming up."]:
            self.batches.append(texts)
            assert self.released.wait(20)
        if "This one breaks it." in texts:
            raise ValueError
        return [[] for _ in drafts]


@pytest.fixture
def model():
    return Model()


@pytest.fixture
def scorer(model):
    pack = Pack("modelled", [], lists={}, allow=[], as_given=False, models=[model])
    with closing(Scorer(pack)) as scorer:
        yield scorer


async def burst(scorer, model, texts):
    first = asyncio.create_task(scorer.check("The first draft.", None))
    await until(lambda: model.batches)
    rest = asyncio.gather(*(scorer.check(text, None) for text in texts), return_exceptions=True)
    await until(lambda: scorer.short.depth > min(len(texts), 999))
    model.released.set()
    await first
    return await rest


async def test_what_is_waiting_is_read_in_batches_and_each_gets_its_own(scorer, model):
    texts = [f"This is draft number {n} of the day." for n in range(1_003)]
    answers = await burst(scorer, model, texts)
    assert [answer.text for answer in answers[:999]] == texts[:999]
    assert all("too busy" in str(answer) for answer in answers[999:])
    assert [text for batch in model.batches[1:] for text in batch] == texts[:999]
    assert 3 < len(model.batches) < 30
    assert scorer.short.depth == 0


async def test_a_text_that_breaks_the_model_fails_alone(scorer, model):
    texts = ["This one is good.", "This one breaks it.", "So is this one."]
    before, broken, after = await burst(scorer, model, texts)
    assert (before.text, type(broken), after.text) == (texts[0], ValueError, texts[2])


def test_a_reload_never_loses_the_model(scorer, monkeypatch, tmp_path):
    monkeypatch.delenv("TONECHECK_RULES")
    monkeypatch.setenv("TONECHECK_ENCODER", str(tmp_path))
    with pytest.raises(InputError):
        reload(scorer)
    assert scorer.own.name == "modelled"


async def test_a_long_draft_holds_nobody_up(slack, monkeypatch):
    release, check = threading.Event(), Pack.check

    def slow_when_long(pack, text):
        assert len(text) < 40_000 or release.wait(20)
        return check(pack, text)

    monkeypatch.setattr(Pack, "check", slow_when_long)
    await slack.ana.command(GENERAL, "/tonecheck", "word " * 8_000)
    await slack.ben.command(GENERAL, "/tonecheck", "Fine.")
    assert "35/100" in words(slack.ben.card) and not slack.ana.screen.private
    for _ in range(50):
        await slack.cy.command(GENERAL, "/tonecheck", "word " * 1_000)
    await until(lambda: slack.cy.screen.private)
    assert "too busy" in words(slack.cy.card)
    release.set()
    await slack.settle()
    assert "Clean" in words(slack.ana.card)
