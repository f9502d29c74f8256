"""The files that training produces. They hold numbers, and never code."""

from pathlib import Path
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, FiniteFloat
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from core.errors import InputError
from core.tone.detectors.model.pretrained import LINEAR_LAYERS, PRETRAINED, SMALL, Pretrained

Floats: TypeAlias = NDArray[np.float32]


class Adapter(NamedTuple):
    """A low-rank change (LoRA) to one linear layer: `down @ up` is added to its matrix."""

    down: Floats
    up: Floats


Adapters: TypeAlias = dict[int, Adapter]  # by the number of the linear layer, counted from 0


def layers_under(adapters: Adapters) -> int:
    """How many of the encoder's layers must run to reach the last adapter."""
    return max(adapters, default=-1) // len(LINEAR_LAYERS) + 1


class PlainHead(BaseModel):
    """Format 1, in JSON: a logistic regression over the untuned small encoder."""

    format: Literal[1] = 1
    threshold: FiniteFloat
    weights: list[FiniteFloat] = Field(min_length=SMALL.dimensions, max_length=SMALL.dimensions)


class Calibration(BaseModel):
    """A tuned head's settings. Format 2 names no encoder, and runs on the small one."""

    format: Literal[2, 3] = 3
    encoder: str = SMALL.name
    threshold: FiniteFloat  # the log-odds above which a sentence is flagged
    sure: FiniteFloat  # the log-odds above which it weighs most
    proven: bool  # whether `sure` was set on enough text to earn a rule's `sure_weight`
    kinds: tuple[str, ...]


class TunedHead(NamedTuple):
    """Formats 2 and 3, in safetensors: adapters for the encoder, and a linear layer on top.

    That layer takes a sentence's mean vector and a 1. It gives the log-odds that the sentence
    is sharp, and then a logit for each kind.
    """

    adapters: Adapters
    output: Floats
    calibration: Calibration

    @property
    def pretrained(self) -> Pretrained:
        return PRETRAINED[self.calibration.encoder]

    @classmethod
    def read(cls, path: Path) -> Self:
        with safe_open(path, "numpy") as file:
            calibration = Calibration.model_validate_json((file.metadata() or {})["calibration"])
            tensors = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
        pretrained = PRETRAINED[calibration.encoder]
        shape = pretrained.dimensions + 1, 1 + len(calibration.kinds)
        output = tensors.pop("output").reshape(shape)
        numbers = sorted({int(name.partition(".")[0]) for name in tensors})
        adapters = {n: Adapter(tensors[f"{n}.down"], tensors[f"{n}.up"]) for n in numbers}
        if len(adapters) % len(LINEAR_LAYERS) or layers_under(adapters) > pretrained.layers:
            raise ValueError("Its adapters do not fit the encoder's layers.")
        return cls(adapters, output, calibration)

    def write(self, path: Path) -> None:
        tensors = {"output": self.output}
        for number, adapter in self.adapters.items():
            tensors |= {f"{number}.down": adapter.down, f"{number}.up": adapter.up}
        halved = {name: np.ascontiguousarray(each, np.float16) for name, each in tensors.items()}
        # `save_file` would let only its owner read it, and the bot may run as another user.
        path.write_bytes(save(halved, {"calibration": self.calibration.model_dump_json()}))


def read_head(path: Path) -> PlainHead | TunedHead:
    """Read a head of any format. That is told from the content, so the file may have any name."""
    try:
        try:
            return TunedHead.read(path)
        except SafetensorError:
            return PlainHead.model_validate_json(path.read_bytes())
    except (OSError, KeyError, ValueError):
        raise InputError(
            f"{path} is missing or is not a trained head: make one with scripts/train_head.py."
        ) from None
