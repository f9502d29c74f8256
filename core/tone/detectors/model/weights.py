"""The encoder's weights, read in place from its ONNX file.

The `onnx` package would add over a second to every start, and copy the 90 MB twice.
"""

import mmap
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]

# Field numbers in onnx.proto: ModelProto.graph, GraphProto.initializer, and TensorProto's.
_GRAPH, _INITIALIZER = 7, 5
_DIMENSION, _NAME, _RAW_DATA = 1, 8, 9


def read_weights(model_file: Path) -> dict[str, Floats]:
    with model_file.open("rb") as file:
        model = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    [graph] = _fields(model, _GRAPH)
    weights = {}
    for tensor in _fields(graph, _INITIALIZER):
        [name], [data] = _fields(tensor, _NAME), _fields(tensor, _RAW_DATA)
        shape = [_varint(size, 0)[0] for size in _fields(tensor, _DIMENSION)]
        if len(data) == 4 * np.prod(shape):  # the rest are not 32-bit
            weights[str(name, "utf-8")] = np.frombuffer(data, "<f4").reshape(shape)
    return weights


def linear_layers(weights: dict[str, Floats]) -> list[str]:
    """The names of the matrices that tuning adapts, in the order in which they are used."""
    return [name for name in weights if name.startswith("onnx::MatMul")]


def _fields(message: memoryview, number: int) -> Iterator[memoryview]:
    """Each value of one field in a protocol buffer of integers and byte strings."""
    end = 0
    while end < len(message):
        key, start = _varint(message, end)
        value, end = _varint(message, start)
        if key & 7 == 2:  # the value was a length, and that many bytes follow
            start, end = end, end + value
        if key >> 3 == number:
            yield message[start:end]


def _varint(data: memoryview, start: int) -> tuple[int, int]:
    """The integer at `start`, and where it ends."""
    value = 0
    for i, byte in enumerate(data[start : start + 10]):
        value |= (byte & 0x7F) << 7 * i
        if byte < 0x80:
            return value, start + i + 1
    raise ValueError("This is not a protocol buffer.")
