"""An encoder with low-rank adapters (LoRA) and an output layer, in PyTorch.

BERT is spelt out here so that training reads the same weights as the product, and because
`transformers` cannot be installed beside `tokenizers` 1.x.
"""

# mypy: allow-subclassing-any

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from core.tone.detectors.model.download import EncoderFiles
from core.tone.detectors.model.heads import Adapter, Adapters, Floats, layers_under
from core.tone.detectors.model.pretrained import ATTENTION_HEADS, LINEAR_LAYERS, linear_layer_names
from core.tone.detectors.model.weights import read_weights
from core.tone.detectors.model.windows import Window

SCALE = 2  # of an adapter's change, while it learns


class TrainedAdapter(nn.Module):
    def __init__(self, start: Adapter) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.tensor(start.down))
        self.up = nn.Parameter(torch.tensor(start.up / SCALE))

    def adapter(self) -> Adapter:
        return Adapter(self.down.numpy(force=True), SCALE * self.up.numpy(force=True))


class Network(nn.Module):
    """Only the adapters and the output layer learn. It runs up to the last adapted layer."""

    def __init__(
        self, files: EncoderFiles, adapters: Adapters, output: Floats, device: torch.device
    ) -> None:
        super().__init__()
        self._pretrained, self._device = files.pretrained, device
        self._frozen = {n: torch.tensor(w, device=device) for n, w in read_weights(files).items()}
        self._layers = layers_under(adapters)
        names = linear_layer_names(self._layers)
        self._by_number = {number: TrainedAdapter(each) for number, each in adapters.items()}
        self._by_name = {names[number]: each for number, each in self._by_number.items()}
        self.adapted = nn.ModuleList(self._by_number.values())
        self.output = nn.Parameter(torch.tensor(output))
        self.to(device)

    def forward(self, windows: Sequence[Window]) -> Tensor:
        """Each sentence's logits, as `TunedHead` describes them. Windows lie end to end."""
        lengths = [len(window.tokens) for window in windows]
        x = self._embed(windows)
        for n in range(self._layers):
            x = self._layer(f"encoder.layer.{n}", x, lengths)
        means = [
            by_token[sentence.tokens].mean(dim=0)
            for window, by_token in zip(windows, x.split(lengths), strict=True)
            for sentence in window.sentences
        ]
        return functional.pad(torch.stack(means), (0, 1), value=1) @ self.output

    def adapters(self) -> Adapters:
        return {number: each.adapter() for number, each in self._by_number.items()}

    def _embed(self, windows: Sequence[Window]) -> Tensor:
        pairs = [pair for w in windows for pair in enumerate(w.tokens)]
        positions, tokens = torch.tensor(pairs, device=self._device).T
        words, places, segments = (
            self._frozen[f"embeddings.{name}_embeddings.weight"]
            for name in ("word", "position", "token_type")
        )
        x = words[tokens] + places[positions + self._pretrained.first_position] + segments[0]
        return self._normalise("embeddings", x)

    def _layer(self, layer: str, x: Tensor, lengths: list[int]) -> Tensor:
        *attention, attended, expand, contract = (f"{layer}.{name}" for name in LINEAR_LAYERS)
        by_head = (self._linear(name, x).view(1, len(x), ATTENTION_HEADS, -1) for name in attention)
        by_window = zip(
            *(each.transpose(1, 2).split(lengths, dim=2) for each in by_head), strict=True
        )
        mixed = torch.cat([functional.scaled_dot_product_attention(*each) for each in by_window], 2)
        change = self._linear(attended, mixed.transpose(1, 2).reshape(x.shape))
        x = self._normalise(f"{layer}.attention.output", x + change)
        change = self._linear(contract, functional.gelu(self._linear(expand, x)))
        return self._normalise(f"{layer}.output", x + change)

    def _linear(self, name: str, x: Tensor) -> Tensor:
        y = torch.addmm(self._frozen[f"{name}.bias"], x, self._frozen[f"{name}.weight"])
        if adapter := self._by_name.get(name):
            y.addmm_(x @ adapter.down, adapter.up, alpha=SCALE)
        return y

    def _normalise(self, name: str, x: Tensor) -> Tensor:
        weight, bias = (self._frozen[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, weight.shape, weight, bias, self._pretrained.epsilon)
