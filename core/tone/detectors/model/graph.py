"""Building the ONNX graph of an encoder, with a head's adapters merged into its weights."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import GraphProto, TensorProto, helper, numpy_helper

from core.tone.detectors.model.heads import Adapters, Floats, layers_under
from core.tone.detectors.model.pretrained import (
    ATTENTION_HEADS,
    LINEAR_LAYERS,
    Pretrained,
    linear_layer_names,
)

_RUNTIME_OPERATORS = "com.microsoft"
_LARGEST_WEIGHT = 63  # with more, sums of products overflow on x86 processors without VNNI


def build_graph(pretrained: Pretrained, weights: dict[str, Floats], adapters: Adapters) -> bytes:
    """A serialised model from `tokens` to each token's vector, ending at the last tuned layer."""
    names = linear_layer_names(pretrained.layers)
    for number, (down, up) in adapters.items():
        weights[f"{names[number]}.weight"] = weights[f"{names[number]}.weight"] + down @ up
    versions = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME_OPERATORS, 1)]
    model = helper.make_model(GraphProto(name="encoder"), opset_imports=versions, ir_version=9)
    builder = _GraphBuilder(model.graph, pretrained, weights)
    vectors = builder.embeddings("tokens", "positions")
    for n in range(layers_under(adapters) or pretrained.layers):
        vectors = builder.layer(f"encoder.layer.{n}", vectors)
    describe = helper.make_tensor_value_info
    model.graph.input.append(describe("tokens", TensorProto.INT64, ["texts", "length"]))
    model.graph.input.append(describe("positions", TensorProto.INT64, ["length"]))
    model.graph.output.append(describe(vectors, TensorProto.FLOAT, None))
    return bytes(model.SerializeToString())


class _GraphBuilder:
    """Adds nodes to a graph. Each method takes and returns the names of values in it."""

    def __init__(
        self, graph: GraphProto, pretrained: Pretrained, weights: dict[str, Floats]
    ) -> None:
        self._graph, self._pretrained, self._weights = graph, pretrained, weights

    def embeddings(self, tokens: str, positions: str) -> str:
        words, places, segments = (
            self._weights[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        words = words.astype(np.float16 if self._pretrained.is_quantised else np.float32)
        places = places[self._pretrained.first_position :] + segments[0]
        by_word = self._node("Cast", self._node("Gather", words, tokens), to=TensorProto.FLOAT)
        return self._normalised_sum("embeddings", by_word, self._node("Gather", places, positions))

    def layer(self, layer: str, x: str) -> str:
        *attention, attended, expand, contract = (f"{layer}.{name}" for name in LINEAR_LAYERS)
        mixed = self._node(
            "MultiHeadAttention",
            *(self._linear(name, x) for name in attention),
            domain=_RUNTIME_OPERATORS,
            num_heads=ATTENTION_HEADS,
        )
        x = self._normalised_sum(f"{layer}.attention.output", x, self._linear(attended, mixed))
        change = self._linear(contract, self._node("Gelu", self._linear(expand, x)))
        return self._normalised_sum(f"{layer}.output", x, change)

    def _linear(self, name: str, x: str) -> str:
        matrix = self._weights.pop(f"{name}.weight")
        if self._pretrained.is_quantised:
            product = self._product_in_8_bits(x, matrix)
        else:
            product = self._node("MatMul", x, matrix)
        return self._node("Add", product, self._weights[f"{name}.bias"])

    def _product_in_8_bits(self, x: str, matrix: Floats) -> str:
        """`x @ matrix` in integers, with a scale for each token and for each output.

        A few of RoBERTa's inputs are huge and have tiny weights, which would cost the rest their
        precision. So each input first takes over the size of its weights, as in SmoothQuant.
        """
        sizes = np.sqrt(np.square(matrix).mean(axis=1))
        matrix, x = matrix / sizes[:, None], self._node("Mul", x, sizes)
        output_scales = np.abs(matrix).max(axis=0) / _LARGEST_WEIGHT
        token_scales = self._node("ReduceMax", self._node("Abs", x), np.array([-1], np.int64))
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        product = self._node(
            "MatMulIntegerToFloat",
            self._node("QuantizeLinear", self._node("Div", x, token_scales), step, zero),
            np.rint(matrix / output_scales).astype(np.int8),
            step,
            output_scales,
            zero,
            domain=_RUNTIME_OPERATORS,
        )
        return self._node("Mul", product, token_scales)

    def _normalised_sum(self, name: str, x: str, change: str) -> str:
        return self._node(
            "LayerNormalization",
            self._node("Add", x, change),
            *(self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias")),
            epsilon=self._pretrained.epsilon,
        )

    def _node(self, operator: str, *operands: str | NDArray[Any], **attributes: Any) -> str:
        inputs = [each if isinstance(each, str) else self._constant(each) for each in operands]
        output = f"{operator}_{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"weights_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name
