"""Reading an encoder's weights, and checking that they are the published ones."""

from math import isclose
from pathlib import Path

import numpy as np
import onnx
from safetensors.numpy import load_file

from core.tone.detectors.model.download import EncoderFiles
from core.tone.detectors.model.heads import Floats
from core.tone.detectors.model.pretrained import linear_layer_names

_TOLERANCE = 1e-6  # lets rounding through, but not a kilobyte of zeros


def read_weights(files: EncoderFiles) -> dict[str, Floats]:
    """The weights under BERT's names. A linear layer's matrix has a row for each input."""
    linear_layers = [f"{name}.weight" for name in linear_layer_names(files.pretrained.layers)]
    read = _from_onnx if files.weights.suffix == ".onnx" else _from_safetensors
    with files.reporting_damage_to(files.weights):
        weights = {
            name: tensor.astype(np.float32, copy=False)
            for name, tensor in read(files.weights, linear_layers).items()
            if name.startswith(("embeddings.", "encoder.")) and name.endswith(("weight", "bias"))
        }
        total = sum(np.abs(tensor).sum(dtype=np.float64) for tensor in weights.values())
        if not isclose(total, files.pretrained.weights_sum, rel_tol=_TOLERANCE):
            raise ValueError(f"The weights add up to {total}.")
    return weights


def _from_safetensors(path: Path, linear_layers: list[str]) -> dict[str, Floats]:
    tensors = {name.removeprefix("roberta."): each for name, each in load_file(path).items()}
    return tensors | {name: tensors[name].T for name in linear_layers}


def _from_onnx(path: Path, linear_layers: list[str]) -> dict[str, Floats]:
    """An export renames the linear layers' matrices, so they are found by their order of use."""
    graph = onnx.load(path).graph
    tensors = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    operands = (node.input[1] for node in graph.node if node.op_type == "MatMul")
    matrices = [tensors.pop(name) for name in operands if name in tensors]
    return tensors | dict(zip(linear_layers, matrices, strict=False))
