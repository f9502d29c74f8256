import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
from huggingface_hub import constants

from core import InputError, load_pack
from core.tone.detectors.model import graph
from core.tone.detectors.model.download import encoder_files
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.graph_cache import graph_file
from core.tone.detectors.model.heads import Adapter
from core.tone.detectors.model.pretrained import LARGE, SMALL
from core.tone.draft import Draft

SHARP = "Your so-called expertise has only ever held this project back."
ONE_LAYER = {0: Adapter(np.zeros((384, 1), "f4"), np.zeros((1, 384), "f4"))}


@pytest.fixture(autouse=True)
def built(tmp_path, monkeypatch):
    """The folder of built graphs, which starts empty."""
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", tmp_path / "assets")
    return tmp_path / "assets/tonecheck"


@pytest.fixture
def folder(tmp_path):
    """A copy of the small encoder, as an operator would make for TONECHECK_ENCODER."""
    return shutil.copytree(encoder_files(SMALL, None).tokenizer.parent, tmp_path / "copy")


def vector(encoder):
    [[mean]] = encoder.sentence_vectors(encoder.reader.windows(Draft(SHARP)))
    return mean


def overwrite(path, filler):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size * 2 // 3)
        file.write(filler * 4096)


@pytest.mark.slow
def test_the_built_graph_computes_what_the_published_one_does():
    encoder = Encoder(files := encoder_files(SMALL, None), {})
    ids = np.array([encoder.reader.windows(Draft(SHARP))[0].tokens])
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    published = onnxruntime.InferenceSession(files.weights).run(None, inputs)[0].mean(axis=1)
    assert np.allclose(vector(encoder), published, atol=1e-5)
    assert not np.allclose(vector(Encoder(files, ONE_LAYER)), published, atol=1e-2)


@pytest.mark.slow
def test_8_bit_weights_stay_close_to_the_full_ones():
    files = encoder_files(LARGE, None)
    in_full = files._replace(pretrained=replace(LARGE, is_quantised=False))
    assert 0 < np.abs(vector(Encoder(files, {})) - vector(Encoder(in_full, {}))).mean() < 0.02


@pytest.mark.parametrize("filler", [b"\0", b"\xff", b"x"])
def test_overwritten_weights_are_a_damaged_file(folder, filler):
    overwrite(folder / SMALL.weights_file, filler)
    with pytest.raises(InputError, match=r"model\.onnx is damaged"):
        load_pack("semantic-small", encoder=folder)


def test_damage_after_a_good_start_is_found_at_the_next(folder):
    load_pack("semantic-small", encoder=folder)
    overwrite(folder / SMALL.weights_file, b"x")
    with pytest.raises(InputError, match=r"model\.onnx is damaged"):
        load_pack("semantic-small", encoder=folder)


@pytest.mark.parametrize(
    ("name", "length"), [("onnx/model.onnx", 0), ("onnx/model.onnx", 5_000), ("tokenizer.json", 9)]
)
def test_a_file_that_was_cut_short_is_named(folder, name, length):
    os.truncate(folder / name, length)
    with pytest.raises(InputError, match=f"{name} is damaged"):
        load_pack("semantic-small", encoder=folder)


@pytest.mark.slow
def test_another_export_of_the_same_weights_loads(folder):
    model = onnx.load(path := folder / SMALL.weights_file)
    model.producer_name = "another exporter"
    model.graph.initializer.reverse()
    onnx.save(model, path)
    packs = load_pack("semantic-small", encoder=folder), load_pack("semantic-small")
    assert packs[0].check(SHARP) == packs[1].check(SHARP)


def test_starts_that_come_together_build_one_graph(built, monkeypatch):
    builds = []
    monkeypatch.setattr(graph, "build_graph", lambda *_: builds.append(1) or b"graph")

    def start(_):
        with graph_file(encoder_files(SMALL, None), ONE_LAYER) as path:
            return path.read_bytes()

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(start, range(3))) == [b"graph"] * 3
    assert len(builds) == len(list(built.glob("*.onnx"))) == 1


def test_a_damaged_graph_is_built_again(built):
    before = vector(Encoder(files := encoder_files(SMALL, None), ONE_LAYER))
    overwrite(next(built.glob("*.onnx")), b"x")
    assert (vector(Encoder(files, ONE_LAYER)) == before).all()


def test_a_cache_that_cannot_be_written_is_done_without(built):
    built.parent.touch()
    assert load_pack("semantic-small").check(SHARP).score


def test_threads_follow_the_share_of_the_processors(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # joblib reads it beside a container's quota
    assert Encoder(encoder_files(SMALL, None), ONE_LAYER).threads == 1


@pytest.mark.parametrize("name", ["semantic", "british+model"])
@pytest.mark.slow
def test_a_folder_with_only_the_small_encoder_goes_on_with_it(folder, name):
    pack = load_pack(name, encoder=folder)
    assert "Going on with the smaller model" in pack.fallback
    assert pack.check(SHARP).signals == load_pack("semantic-small").check(SHARP).signals != ()
    assert pack.check("I owe you an apology for ignoring your warning.").score == 0


def test_an_offline_cache_with_only_the_small_encoder_goes_on_with_it(
    tonecheck, tmp_path, monkeypatch
):
    cached = encoder_files(SMALL, None).tokenizer.parents[2]
    (tmp_path / cached.name).symlink_to(cached)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    ran = tonecheck("check", "--rules", "semantic", SHARP)
    assert ran.status == 0 and "smaller model" in ran.err and "A model " in ran.out


def test_a_folder_with_no_encoder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"TONECHECK_ENCODER.*model\.safetensors is missing"):
        load_pack("semantic", encoder=tmp_path)
