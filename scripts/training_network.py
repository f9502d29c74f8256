"""The encoder's first layers with low-rank adapters (LoRA) and an output layer, in PyTorch.

BERT is spelt out here so that training reads the same ONNX file as the product, and because
`transformers` cannot be installed beside `tokenizers` 1.x.
"""

# mypy: allow-subclassing-any

from collections.abc import Sequence
from itertools import product

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from core.tone.detectors.model.encoder import DIMENSIONS, END, START, Adapter
from core.tone.detectors.model.sentences import MOST_TOKENS
from core.tone.detectors.model.weights import Floats, linear_layers

LAYERS = 4  # of the encoder's six. The last two would cost half as much again, and add little
RANK = 24
SCALE = 2
DROPOUT = 0.1

_HEADS = 12
_ATTENTION = ("attention.self.query", "attention.self.key", "attention.self.value")
_LINEARS = (*_ATTENTION, "attention.output.dense", "intermediate.dense", "output.dense")


class Batch:
    """Sentences packed side by side in rows, so that little time goes on padding.

    Each token has its position in its sentence, and that sentence's number.
    """

    def __init__(self, sentences: Sequence[Sequence[int]], device: torch.device) -> None:
        rows: list[list[tuple[int, int, int]]] = []
        for number, words in enumerate(sentences):
            tokens = [START, *words, END]
            row = next((r for r in rows if len(r) + len(tokens) <= MOST_TOKENS + 2), None)
            if row is None:
                rows.append(row := [])
            row += [(token, position, number) for position, token in enumerate(tokens)]
        packed = pad_sequence([torch.tensor(row) for row in rows], True, padding_value=-1)
        self.ids, self.positions, self.sentences = packed.to(device).unbind(-1)


class Adapted(nn.Module):
    def __init__(self, matrix: Tensor, bias: Tensor) -> None:
        super().__init__()
        inputs, outputs = matrix.shape
        self.matrix, self.bias = matrix, bias
        self.down = nn.Parameter((2 * torch.rand(inputs, RANK) - 1) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(RANK, outputs))

    def forward(self, x: Tensor) -> Tensor:
        return torch.addmm(self.bias, x, self.matrix).addmm_(x @ self.down, self.up, alpha=SCALE)

    def restore(self, adapter: Adapter) -> None:
        self.down.data = self.matrix.new_tensor(adapter.down)
        self.up.data = self.matrix.new_tensor(adapter.up / SCALE)

    def adapter(self) -> Adapter:
        return Adapter(self.down.numpy(force=True), SCALE * self.up.numpy(force=True))


class Network(nn.Module):
    def __init__(self, weights: dict[str, Floats], outputs: int, device: torch.device) -> None:
        super().__init__()
        self.device = device
        self._frozen = {name: torch.tensor(each, device=device) for name, each in weights.items()}
        names = [f"encoder.layer.{n}.{name}" for n, name in product(range(LAYERS), _LINEARS)]
        self._linears = {
            name: Adapted(self._frozen[matrix], self._frozen[f"{name}.bias"])
            for name, matrix in zip(names, linear_layers(weights), strict=False)
        }
        self.adapted = nn.ModuleList(self._linears.values())
        self.output = nn.Parameter(torch.zeros(DIMENSIONS + 1, outputs))
        self.dropout = nn.Dropout(DROPOUT)
        self.to(device)

    def forward(self, batch: Batch) -> Tensor:
        """Each sentence's logits, as `TunedHead` describes them."""
        together = batch.sentences[:, None, :, None] == batch.sentences[:, None, None, :]
        x = self.dropout(self._embed(batch))
        for n in range(LAYERS):
            x = self._layer(f"encoder.layer.{n}", x, together)
        return functional.pad(_means(x, batch.sentences), (0, 1), value=1) @ self.output

    def adapters(self) -> list[Adapter]:
        return [linear.adapter() for linear in self._linears.values()]

    def restore(self, adapters: Sequence[Adapter], output: Floats) -> None:
        for linear, adapter in zip(self._linears.values(), adapters, strict=True):
            linear.restore(adapter)
        self.output.data = self.output.new_tensor(output)

    def _embed(self, batch: Batch) -> Tensor:
        x = (
            self._frozen["embeddings.word_embeddings.weight"][batch.ids]
            + self._frozen["embeddings.position_embeddings.weight"][batch.positions]
            + self._frozen["embeddings.token_type_embeddings.weight"][0]
        )
        return self._normalise("embeddings", x.flatten(0, 1))

    def _layer(self, layer: str, x: Tensor, together: Tensor) -> Tensor:
        *attention, attended, expand, contract = (self._linears[f"{layer}.{n}"] for n in _LINEARS)
        by_head = (len(together), -1, _HEADS, DIMENSIONS // _HEADS)
        query, key, value = (linear(x).view(by_head).transpose(1, 2) for linear in attention)
        mixed = functional.scaled_dot_product_attention(query, key, value, together)
        mixed = mixed.transpose(1, 2).reshape(x.shape)
        x = self._normalise(f"{layer}.attention.output", x + self.dropout(attended(mixed)))
        change = contract(functional.gelu(expand(x)))
        return self._normalise(f"{layer}.output", x + self.dropout(change))

    def _normalise(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self._frozen[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (DIMENSIONS,), weight, bias, eps=1e-12)


def _means(vectors: Tensor, groups: Tensor) -> Tensor:
    """The mean vector of each group from 0 up."""
    members = functional.one_hot(groups.flatten() + 1).T[1:].float()
    return members @ vectors / members.sum(dim=1, keepdim=True)
