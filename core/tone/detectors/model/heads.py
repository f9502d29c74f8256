"""What training produces: plain numbers, in one of two formats, and never code."""

from pathlib import Path
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from core.errors import InputError
from core.tone.detectors.model.encoder import DIMENSIONS, Adapter
from core.tone.detectors.model.weights import Floats

_ADAPTERS_A_LAYER = 6


class PlainHead(BaseModel):
    """Format 1, in JSON: a logistic regression over the untuned encoder."""

    format: Literal[1] = 1
    threshold: FiniteFloat
    weights: list[FiniteFloat] = Field(min_length=DIMENSIONS, max_length=DIMENSIONS)


class Calibration(BaseModel):
    """A sentence is flagged above the log-odds `threshold`, and weighs most above `sure`.

    `proven` says that `sure` was measured on enough text to earn a rule's `sure_weight`.
    """

    format: Literal[2] = 2
    threshold: FiniteFloat
    sure: FiniteFloat
    proven: bool
    kinds: tuple[str, ...]


class TunedHead(NamedTuple):
    """Format 2, in safetensors: adapters for the encoder's first layers, and a linear layer on top.

    The layer takes a sentence's mean vector and a 1. It gives the log-odds that the sentence
    is sharp, and then a logit for each kind.
    """

    adapters: list[Adapter]
    output: Floats
    calibration: Calibration

    @property
    def layers(self) -> int:
        return len(self.adapters) // _ADAPTERS_A_LAYER

    @classmethod
    def read(cls, path: Path) -> Self:
        with safe_open(path, "numpy") as file:
            calibration = Calibration.model_validate_json((file.metadata() or {})["calibration"])
            tensors = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
        output = tensors.pop("output").reshape(DIMENSIONS + 1, 1 + len(calibration.kinds))
        adapters = [
            Adapter(tensors[f"{i}.down"], tensors[f"{i}.up"]) for i in range(len(tensors) // 2)
        ]
        if len(adapters) % _ADAPTERS_A_LAYER:
            raise ValueError("Its adapters end inside a layer.")
        return cls(adapters, output, calibration)

    def write(self, path: Path) -> None:
        tensors = {"output": self.output}
        for i, adapter in enumerate(self.adapters):
            tensors |= {f"{i}.down": adapter.down, f"{i}.up": adapter.up}
        halved = {name: np.ascontiguousarray(each, np.float16) for name, each in tensors.items()}
        # `save_file` would let only its owner read it, and the bot may run as another user.
        path.write_bytes(save(halved, {"calibration": self.calibration.model_dump_json()}))


def read_head(path: Path) -> PlainHead | TunedHead:
    """The format is told from the content, so a head's file may have any name."""
    try:
        try:
            return TunedHead.read(path)
        except SafetensorError:
            return PlainHead.model_validate_json(path.read_bytes())
    except (OSError, KeyError, ValueError):
        raise InputError(
            f"{path} is missing or is not a trained head: make one with scripts/train_head.py."
        ) from None
