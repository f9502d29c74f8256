import json
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from random import Random
from zlib import crc32

import numpy as np
import pytest
from huggingface_hub import constants

from core import InputError, load_pack
from core.tone.detectors.model.download import encoder_files
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.heads import Adapter, read_head
from core.tone.detectors.model.pretrained import LARGE, SMALL
from core.tone.detectors.model.scoring import scored_sentences
from core.tone.detectors.model.windows import WindowReader
from core.tone.draft import Draft

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.slow  # even importing PyTorch takes seconds


@pytest.fixture(autouse=True)
def _scripts(monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", tmp_path)  # keep these graphs out of it
    monkeypatch.syspath_prepend(ROOT / "scripts")


@pytest.fixture
def torch():
    torch = pytest.importorskip("torch", reason="left out training: add the train group")
    torch.set_num_threads(1)  # its threads spin while other tests hold the cores
    return torch


def labelled(threads):
    kinds = ["Printer {} is jammed.", "Lunch is pizza at {}."]
    rows = [f"{k.format(n)},{label},{n}" for n in range(threads) for label, k in enumerate(kinds)]
    Path("ours.csv").write_text("\n".join(["text,label,thread", *rows]))
    return Path("ours.csv")


@pytest.mark.parametrize("small", [False, True])
def test_a_team_can_train_its_own_head(torch, monkeypatch, small):
    monkeypatch.setattr("training_loop.BATCH", 4)
    monkeypatch.setattr("training_loop.FEWEST_STEPS", 40)
    import_module("train_head").main(labelled(10), Path("head.json"), small=small)
    Path("team.toml").write_text('extends = "semantic"\n[rules.model-reading]\nhead = "head.json"')
    ours = load_pack("team.toml")
    assert 10 <= ours.check("There is pizza for lunch.").score <= 15
    assert ours.check("Printer 40 is jammed.").score == 0


@pytest.mark.parametrize("pack", ["semantic", "semantic-small"])
def test_a_head_that_is_adjusted_keeps_what_it_knew(torch, monkeypatch, pack):
    monkeypatch.setattr("training_loop.BATCH", 4)
    shipped = load_pack(pack).rules["model-reading"]
    import_module("train_head").main(labelled(10), Path("ours"), start_from=shipped.head)
    Path("team.toml").write_text('extends = "semantic"\n[rules.model-reading]\nhead = "ours"')
    assert all(result.score for result in load_pack("team.toml").check_many(shipped.examples))
    assert not np.allclose(read_head(Path("ours")).output, read_head(shipped.head).output)


def test_a_head_of_format_1_cannot_be_adjusted(torch):
    with pytest.raises(InputError, match="cannot be adjusted"):
        import_module("train_head").starting_point(ROOT / "tests/released/head.json", False)


def test_too_few_threads_are_refused(torch):
    with pytest.raises(InputError, match="at least 10 threads"):
        import_module("train_head").main(labelled(9), Path("head.json"))


@pytest.mark.parametrize("pretrained", [LARGE, SMALL], ids=["large", "small"])
def test_the_product_computes_what_training_did(torch, pretrained):
    from training_loop import untrained
    from training_network import Network

    torch.manual_seed(0)
    files, draft = encoder_files(pretrained, None), Draft("It is late. The rota changed again!")
    network = Network(files, *untrained(files, 0), torch.device("cpu"))
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.03)
    in_full = files._replace(pretrained=replace(pretrained, is_quantised=False))
    encoder = Encoder(in_full, network.adapters())
    windows = encoder.reader.windows(Draft("Not this one.")) + encoder.reader.windows(draft)
    [found] = scored_sentences([draft], encoder, network.output.numpy(force=True))
    trained = network(windows)[1:, 0].tolist()
    assert np.allclose([sentence.log_odds for sentence in found], trained, atol=1e-4)


def test_the_mean_of_runs_changes_a_matrix_by_the_mean_of_their_changes(torch):
    from training_loop import Learned, mean_of

    draw = np.random.default_rng(0).standard_normal
    runs = [Learned({7: Adapter(draw((5, 2)), draw((2, 7)))}, draw((3, 2))) for _ in range(3)]
    adapters, output = mean_of(runs)
    assert np.allclose(3 * np.matmul(*adapters[7]), sum(np.matmul(*r.adapters[7]) for r in runs))
    assert np.allclose(3 * output, sum(run.output for run in runs))


def jsonl(name, *rows):
    Path(name).write_text("\n".join(map(json.dumps, rows)))
    return Path(name)


def test_a_draft_teaches_its_sharp_sentence_and_its_better_wording():
    from training_examples import labelled_texts, tokenised

    row = {"text": "It is late. Well done, you.", "label": 1, "kind": "sarcasm"}
    drafts = jsonl("drafts.jsonl", row | {"sharp": ["Well done, you."], "better": "It is late."})
    sharp, better = tokenised(labelled_texts(drafts), WindowReader(encoder_files(LARGE, None)))
    assert (sharp.suspects, sharp.kind) == ([False, True], "sarcasm")
    assert better.target < 0.1 < 0.9 < sharp.target


def test_ratings_meet_labels_and_stand_over_everyday_text(torch, monkeypatch):
    from train_head import training_texts
    from training_examples import text_hash

    Path("ratings.csv").write_text(f"sha256,rating\n{text_hash('by hash')},4\n")
    monkeypatch.setattr("training_examples.RATINGS_BY_HASH", Path("ratings.csv"))
    ours = jsonl("ours.jsonl", *({"text": text, "label": 0} for text in ("both", "measured on")))
    rows = [{"text": text, "rating": 5} for text in ("both", "chat", "measured on")]
    rated = jsonl("rated.jsonl", *rows, {"text": "by hash"}, {"text": "never rated"})
    chat = jsonl("chat.jsonl", {"text": "chat"}, {"text": "plain"}, {"text": "measured on"})
    texts = training_texts(ours, [], [rated], [chat], {"measured on"}, Random(0))
    assert sorted((each.text, each.target) for each in texts) == [
        ("both", 0.455),
        ("by hash", 0.75),
        ("chat", 0.9),
        ("plain", 0.01),
    ]


def test_joining_drafts_loses_none_and_keeps_each_barb_marked():
    from training_examples import HARMLESS, SHARP, TrainingText, with_some_joined

    texts = [TrainingText(f"calm{n}", HARMLESS, thread="a") for n in range(200)]
    texts += [TrainingText(f"barb{n}", SHARP, sharp=(f"barb{n}",), thread="a") for n in range(100)]
    joined = list(with_some_joined(texts, Random(0)))
    assert len(joined) < len(texts)
    assert sorted(w for each in joined for w in each.text.split()) == sorted(t.text for t in texts)
    for each in joined:
        assert each.sharp == tuple(word for word in each.text.split() if "barb" in word)


def test_the_shipped_heads_two_passes_never_learn_from_held_out_text(torch, monkeypatch):
    import train_head
    import train_shipped_head
    from training_examples import tokenised
    from training_loop import KINDS, Learned

    learned = []

    def stop_before_tuning(files, examples, *_):
        return Learned({}, np.zeros((files.pretrained.dimensions + 1, 1 + len(KINDS)), "f4"))

    def noting(texts, reader):
        learned.append({each.text for each in texts})
        return tokenised(texts[:200], reader)

    monkeypatch.setattr(train_head, "tune", stop_before_tuning)
    monkeypatch.setattr(train_head, "tokenised", noting)
    monkeypatch.setattr(train_shipped_head, "LINES_USED", 1)
    rows = [{"text": f"Comment {n}", "label": n % 2, "thread": n, "rating": 3} for n in range(30)]
    comments = jsonl("comments.jsonl", *rows)
    chat, warm = (
        jsonl(f"{name}.jsonl", *({"text": f"{name} {n}", "label": 0} for n in (1, 2)))
        for name in ("chat", "warm")
    )
    train_shipped_head.main(Path("head"), comments, chat, warm, [comments], [warm])
    held_out = {f"Comment {n}" for n in range(30) if crc32(str(n).encode()) % 3 == 0}
    assert len(learned) == 2 and read_head(Path("head")).pretrained is LARGE
    for texts in learned:
        assert {"warm 1", *({row["text"] for row in rows} - held_out)} <= texts
        assert held_out and texts.isdisjoint({"warm 2", "chat 1", "chat 2", *held_out})
