import json
import os
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from core import InputError, load_pack
from tests.harness import TONECHECK, words

ROOT = Path(__file__).parents[5]
PROBES = json.loads(Path(__file__).with_name("harmless_probes.json").read_text())["probes"]
SHARP = "Your so-called expertise has only ever held this project back."


@pytest.fixture(scope="module")
def pack():
    if not find_spec("onnxruntime"):
        pytest.skip("left out the semantic pack: add --extra semantic")
    return load_pack("semantic")


def test_it_names_the_sentence_and_stays_mild(pack):
    result = pack.check(f"<@U1> The build finished at noon. {SHARP} The logs are attached.")
    [signal] = result.signals
    assert (signal.matched, signal.name, result.verdict) == (
        SHARP,
        "A model's reading",
        "Mild shade",
    )
    assert load_pack().check(SHARP).score == 0


def test_its_examples_and_near_misses(pack):
    rule = pack.rules["model-reading"]
    for text in rule.examples + rule.near_misses:
        assert (rule.id in [s.id for s in pack.check(text).signals]) == (text in rule.examples)


@pytest.mark.parametrize(
    "text", [f"&gt; {SHARP}", f"`{SHARP}`", "", "🎉", "Ты ничего не понимаешь"]
)
def test_it_reads_only_the_writers_own_english(pack, text):
    assert pack.check(text).score == 0


@pytest.mark.parametrize(("kind", "most"), list(zip(PROBES, (0, 0, 1, 1), strict=True)))
def test_harmless_kinds_stay_within_the_model_cards_figures(pack, kind, most):
    assert len([result for result in pack.check_many(PROBES[kind]) if result.score]) <= most


def test_a_batch_agrees_with_one_at_a_time(pack):
    texts = [SHARP, "", "Fine.", *PROBES["a plain bug report"], SHARP]
    assert list(pack.check_many(texts)) == [pack.check(text) for text in texts]


async def test_the_bot_uses_it(pack, stand_in):
    async with stand_in.bot(tonecheck_rules="semantic"):
        assert "A model's reading" in words(await stand_in.ana.run(f"/tonecheck {SHARP}"))


def test_a_folder_can_stand_in_for_the_download(pack, tmp_path):
    from core.tone.detectors.model.encoder import _fetch

    folder = Path(_fetch("tokenizer.json")).parent
    assert load_pack("semantic", encoder=folder).check(SHARP).score == 15
    with pytest.raises(InputError, match=r"TONECHECK_ENCODER.*tokenizer\.json is missing"):
        load_pack("semantic", encoder=tmp_path)


def test_a_failed_download_gets_one_sentence(pack, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        command = [*TONECHECK, "check", "--rules", "semantic", "hi"]
        done = subprocess.run(command, env=os.environ | hub, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    [sentence] = done.stderr.splitlines()
    assert "could not be downloaded" in sentence


def test_a_missing_extra_gets_one_sentence(monkeypatch):
    monkeypatch.setitem(sys.modules, "core.tone.detectors.model.reader", None)
    with pytest.raises(InputError, match="need the semantic extra"):
        load_pack("semantic")


def test_a_team_can_train_its_own_head(pack):
    if not find_spec("sklearn"):
        pytest.skip("left out training: add --group train")
    kinds = ["The printer is out of paper on floor {}.", "Lunch is pizza and salad at table {}."]
    rows = [f"{kind.format(n)},{label},{n}" for n in range(20) for label, kind in enumerate(kinds)]
    Path("ours.csv").write_text("\n".join(["text,label,thread", *rows]))
    subprocess.run(
        [sys.executable, ROOT / "scripts/train_head.py", "ours.csv", "head.json"], check=True
    )
    Path("team.toml").write_text('extends = "semantic"\n[rules.model-reading]\nhead = "head.json"')
    ours = load_pack("team.toml")
    assert ours.check("There is pizza for lunch.").score == 15
    assert pack.check("There is pizza for lunch.").score == 0
