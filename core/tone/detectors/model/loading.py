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
from core.tone.rules import ModelRule, RuleFile

_PACKS = Path(__file__).parents[2] / "packs"
_SHIPPED_HEAD = _PACKS / "semantic-head.safetensors"

# Rules that are loaded again share the encoder of those in use, or memory would double.
_encoders: WeakValueDictionary[str, Encoder] = WeakValueDictionary()


class LoadedModel(NamedTuple):
    rule: ModelRule  # as it is used, which depends on the head
    detector: ModelDetector
    fallback: str | None = None  # why the small model stands in, if it does


def load_model(rule: ModelRule, encoder_folder: Path | None, small_pack: RuleFile) -> LoadedModel:
    """The rule's model, or the small one if that is all that this machine can get.

    `small_pack` has the small model's head, and the guards that its encoder's heads need.
    """
    small_keys = small_pack.rules.get(rule.id, {})
    guards = tuple(small_keys.get("unless", ()))
    try:
        return _load(rule, encoder_folder, guards)
    except EncoderUnavailableError as error:
        is_shipped = small_keys and rule.head == _SHIPPED_HEAD
        if not (is_shipped and is_on_this_machine(SMALL, encoder_folder)):
            raise
        small_rule = rule.model_copy(update={"head": _PACKS / small_keys["head"]})
        fallback = f"{error} Going on with the smaller model of semantic-small."
        return _load(small_rule, encoder_folder, guards)._replace(fallback=fallback)


def _load(rule: ModelRule, folder: Path | None, small_guards: tuple[str, ...]) -> LoadedModel:
    head = read_head(rule.head)
    if isinstance(head, PlainHead) or head.pretrained is SMALL:
        rule = rule.model_copy(update={"unless": tuple(dict.fromkeys(small_guards + rule.unless))})
    if isinstance(head, PlainHead):
        return LoadedModel(rule, PlainDetector(rule, head, _encoder(SMALL, {}, folder)))
    encoder = _encoder(head.pretrained, head.adapters, folder)
    return LoadedModel(rule, TunedDetector(rule, head, encoder))


def _encoder(pretrained: Pretrained, adapters: Adapters, folder: Path | None) -> Encoder:
    files = encoder_files(pretrained, folder)
    key = graph_key(files, adapters)
    encoder = _encoders[key] = _encoders.get(key) or Encoder(files, adapters)
    return encoder
