"""Loading a model rule's head, and the encoder that it runs on."""

from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

from core.tone.detectors import ModelDetector
from core.tone.detectors.model.detector import PlainDetector, TunedDetector
from core.tone.detectors.model.download import (
    EncoderUnavailableError,
    encoder_files,
    is_on_this_machine,
)
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.graph_cache import graph_key
from core.tone.detectors.model.heads import Adapters, PlainHead, read_head
from core.tone.detectors.model.pretrained import SMALL, Pretrained
from core.tone.rules import ModelRule

_PACKS = Path(__file__).parents[2] / "packs"
_DEFAULT_HEAD = _PACKS / "semantic-head.safetensors"
_SMALL_HEAD = _PACKS / "semantic-small-head.safetensors"

# Rules that are loaded again share the encoder of those in use, or memory would double.
_encoders: WeakValueDictionary[str, Encoder] = WeakValueDictionary()


class LoadedModel(NamedTuple):
    detector: ModelDetector
    fallback: str | None = None  # why the small model stands in, if it does


def load_model(rule: ModelRule, encoder_folder: Path | None) -> LoadedModel:
    """The rule's model. The small one stands in for the default if it is all that can be had."""
    try:
        return LoadedModel(_detector(rule, rule.head, encoder_folder))
    except EncoderUnavailableError as error:
        if rule.head != _DEFAULT_HEAD or not is_on_this_machine(SMALL, encoder_folder):
            raise
        fallback = f"{error} Going on with the smaller model of semantic-small."
        return LoadedModel(_detector(rule, _SMALL_HEAD, encoder_folder), fallback)


def _detector(rule: ModelRule, head_file: Path, folder: Path | None) -> ModelDetector:
    head = read_head(head_file)
    if isinstance(head, PlainHead):
        return PlainDetector(rule, head, _encoder(SMALL, {}, folder))
    return TunedDetector(rule, head, _encoder(head.pretrained, head.adapters, folder))


def _encoder(pretrained: Pretrained, adapters: Adapters, folder: Path | None) -> Encoder:
    files = encoder_files(pretrained, folder)
    key = graph_key(files, adapters)
    encoder = _encoders[key] = _encoders.get(key) or Encoder(files, adapters)
    return encoder
