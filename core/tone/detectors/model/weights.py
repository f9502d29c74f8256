"""The encoder's ONNX file, as its weights and the graph that uses them."""

import mmap
from collections.abc import Collection
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.tone.detectors.model.protobuf import field, integers, texts, values, without

Floats: TypeAlias = NDArray[np.float32]

# Field numbers in onnx.proto.
_GRAPH = 7  # of a model
_NODES, _TENSORS, _OUTPUTS = 1, 5, 12  # of a graph
_OPERANDS = 1  # of a node
_VALUE = 1  # of an output
_DIMENSIONS, _NAME, _DATA, _HELD_OUTSIDE = 1, 8, 9, 14  # of a tensor


def read_weights(model_file: Path) -> dict[str, Floats]:
    [graph] = values(_mapped(model_file), _GRAPH)
    weights = {}
    for tensor in values(graph, _TENSORS):
        [name], [data] = texts(tensor, _NAME), values(tensor, _DATA)
        shape = integers(tensor, _DIMENSIONS)
        if len(data) == 4 * np.prod(shape):  # the rest are not 32-bit
            weights[name] = np.frombuffer(data, "<f4").reshape(shape)
    return weights


def linear_layers(weights: dict[str, Floats]) -> list[str]:
    """The names of the matrices that tuning adapts, in the order in which they are used."""
    return [name for name in weights if name.startswith("onnx::MatMul")]


def read_graph(
    model_file: Path, weights: Collection[str], stop_before: str | None
) -> tuple[bytes, list[str]]:
    """The model with these weights left out, and the names of those that it needs.

    `stop_before` names a matrix. The model then gives what that would have been multiplied by.
    """
    [graph] = values(model := _mapped(model_file), _GRAPH)
    nodes, used, outputs = [], set[str](), values(graph, _OUTPUTS)
    for node in values(graph, _NODES):
        if stop_before in (operands := texts(node, _OPERANDS)):
            outputs = [memoryview(field(_VALUE, operands[0].encode()))]
            break
        nodes.append(node)
        used.update(operands)
    needed = [name for name in weights if name in used]
    parts = [without(graph, _NODES, _TENSORS, _OUTPUTS)]
    parts += [field(_NODES, node) for node in nodes] + [field(_OUTPUTS, each) for each in outputs]
    for tensor in values(graph, _TENSORS):
        if (name := texts(tensor, _NAME)[0]) in needed:
            parts.append(field(_TENSORS, without(tensor, _DATA) + field(_HELD_OUTSIDE, 1)))
        elif name in used:
            parts.append(field(_TENSORS, tensor))
    return without(model, _GRAPH) + field(_GRAPH, b"".join(parts)), needed


def _mapped(path: Path) -> memoryview:
    with path.open("rb") as file:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
