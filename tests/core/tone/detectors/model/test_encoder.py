import numpy as np
import onnxruntime
import pytest

from core.tone.detectors.model.download import encoder_files
from core.tone.detectors.model.encoder import END, START, Adapter, Encoder
from core.tone.detectors.model.weights import linear_layers, read_weights

TOKENS = [1996, 3857, 2003, 2665, 1012]


@pytest.fixture(scope="module")
def as_published():
    ids = np.array([[START, *TOKENS, END]])
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    return onnxruntime.InferenceSession(encoder_files(None).model).run(None, inputs)[0].mean(axis=1)


@pytest.mark.parametrize(("layers", "is_whole"), [(0, True), (6, True), (4, False)])
def test_it_runs_as_many_layers_as_a_head_adapts(as_published, layers, is_whole):
    weights = read_weights((files := encoder_files(None)).model)
    matrices = [weights[name] for name in linear_layers(weights)[: 6 * layers]]
    idle = [Adapter(0 * matrix[:, :1], 0 * matrix[:1]) for matrix in matrices]
    assert np.allclose(Encoder(files, idle).embed([TOKENS]), as_published, atol=1e-5) == is_whole
