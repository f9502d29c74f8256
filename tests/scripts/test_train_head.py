import json
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from core import InputError, load_pack
from core.tone.detectors.model.download import encoder_files
from core.tone.detectors.model.encoder import Adapter, Encoder, Vocabulary
from core.tone.detectors.model.heads import read_head
from core.tone.detectors.model.scoring import scored_sentences
from core.tone.detectors.model.sentences import tokenised
from core.tone.detectors.model.weights import read_weights
from core.tone.draft import Draft

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _scripts(monkeypatch):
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


def test_a_team_can_train_its_own_head(torch, monkeypatch):
    monkeypatch.setattr("training_loop.BATCH", 4)
    monkeypatch.setattr("training_loop.EPOCHS", 1)
    import_module("train_head").main(labelled(10), Path("head.json"))
    Path("team.toml").write_text('extends = "semantic"\n[rules.model-reading]\nhead = "head.json"')
    ours = load_pack("team.toml")
    assert 10 <= ours.check("There is pizza for lunch.").score <= 15
    assert ours.check("Printer 40 is jammed.").score == 0


def test_a_head_that_is_adjusted_keeps_what_it_knew(torch, monkeypatch):
    monkeypatch.setattr("training_loop.BATCH", 4)
    shipped = load_pack("semantic").rules["model-reading"]
    import_module("train_head").main(labelled(10), Path("ours"), start_from=shipped.head)
    Path("team.toml").write_text('extends = "semantic"\n[rules.model-reading]\nhead = "ours"')
    assert all(result.score for result in load_pack("team.toml").check_many(shipped.examples))
    assert not np.allclose(read_head(Path("ours")).output, read_head(shipped.head).output)


def test_a_head_of_format_1_cannot_be_adjusted(torch):
    with pytest.raises(InputError, match="cannot be adjusted"):
        import_module("train_head").starting_point(ROOT / "tests/released/head.json")


def test_too_few_threads_are_refused(torch):
    with pytest.raises(InputError, match="at least 10 threads"):
        import_module("train_head").main(labelled(9), Path("head.json"))


def test_the_product_computes_what_training_did(torch):
    from training_network import Batch, Network

    torch.manual_seed(0)
    files, draft = encoder_files(None), Draft("The rota changed again on Friday!")
    network = Network(read_weights(files.model), 2, torch.device("cpu")).eval()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.03)
    encoder = Encoder(files, network.adapters())
    [(_, tokens)] = tokenised(draft, encoder.vocabulary)
    batch = Batch([tokens[:3], tokens], network.device)
    [[found]] = scored_sentences([draft], encoder, network.output.numpy(force=True))
    assert np.isclose(found.log_odds, network(batch)[-1, 0].item(), atol=1e-4)


def test_the_mean_of_runs_changes_a_matrix_by_the_mean_of_their_changes(torch):
    from training_loop import Learned, mean_of

    draw = np.random.default_rng(0).standard_normal
    runs = [Learned([Adapter(draw((5, 2)), draw((2, 7)))], draw((3, 2))) for _ in range(3)]
    [(down, up)], output = mean_of(runs)
    assert np.allclose(
        3 * down @ up, sum(run.adapters[0].down @ run.adapters[0].up for run in runs)
    )
    assert np.allclose(3 * output, sum(run.output for run in runs))


def test_a_draft_teaches_its_sharp_sentence_and_its_better_wording():
    row = {"text": "It is late. Well done, you.", "label": 1, "kind": "sarcasm"}
    row |= {"sharp": ["Well done, you."], "better": "It is late."}
    Path("drafts.jsonl").write_text(json.dumps(row))
    vocabulary = Vocabulary(encoder_files(None).tokenizer)
    read = import_module("training_examples").labelled_examples
    better, sharp = read(Path("drafts.jsonl"), vocabulary, leave_out=frozenset())
    assert (better.suspects, sharp.suspects, sharp.kind) == (set(), {1}, "sarcasm")
    assert not list(read(Path("drafts.jsonl"), vocabulary, leave_out=frozenset([row["text"]])))
