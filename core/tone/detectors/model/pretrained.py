"""The pretrained encoders that a head can run on. Both have BERT's architecture."""

from dataclasses import dataclass

# The linear layers of one transformer layer, in the order in which a head numbers its adapters.
LINEAR_LAYERS = (
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)
ATTENTION_HEADS = 12


@dataclass(frozen=True)
class Pretrained:
    name: str  # on huggingface.co
    revision: str
    weights_file: str
    weights_sum: float  # of their absolute values: the same in any export, unless it is damaged
    layers: int
    dimensions: int
    epsilon: float  # of its layer normalisation
    start_token: int
    end_token: int
    first_position: int
    is_quantised: bool  # whether it runs with 8-bit weights
    reads_context: bool  # whether a sentence is read in its message, or alone


SMALL = Pretrained(
    name="Xenova/all-MiniLM-L6-v2",
    revision="751bff37182d3f1213fa05d7196b954e230abad9",
    weights_file="onnx/model.onnx",
    weights_sum=1_002_843.55,
    layers=6,
    dimensions=384,
    epsilon=1e-12,
    start_token=101,
    end_token=102,
    first_position=0,
    is_quantised=False,
    reads_context=False,
)
LARGE = Pretrained(
    name="FacebookAI/roberta-base",
    revision="e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    weights_file="model.safetensors",
    weights_sum=7_318_766.03,
    layers=12,
    dimensions=768,
    epsilon=1e-5,
    start_token=0,
    end_token=2,
    first_position=2,
    is_quantised=True,
    reads_context=True,
)
PRETRAINED = {each.name: each for each in (LARGE, SMALL)}


def linear_layer_names(layers: int) -> list[str]:
    return [f"encoder.layer.{n}.{name}" for n in range(layers) for name in LINEAR_LAYERS]
