"""The default model's 8-bit encoder, against the same encoder in float32."""

import time
from dataclasses import replace
from statistics import median

from benchmarks import aims
from benchmarks.workload import Workload
from core.tone.detectors.model.download import encoder_files
from core.tone.detectors.model.encoder import Encoder
from core.tone.detectors.model.heads import TunedHead
from core.tone.draft import Draft
from core.tone.loading import BUILT_IN


async def against_float32(workload: Workload) -> None:
    head = TunedHead.read(BUILT_IN["semantic"].with_name("semantic-head.safetensors"))
    files = encoder_files(head.pretrained, None)
    in_full = files._replace(pretrained=replace(head.pretrained, is_quantised=False))
    encoders = Encoder(files, head.adapters), Encoder(in_full, head.adapters)
    drafts = [Draft(text) for text in workload.take(workload.people)]
    rates = [[_rate(encoder, drafts) for encoder in encoders] for _ in range(workload.rounds)]
    ours, peer = map(median, zip(*rates, strict=True))
    print(f"  {ours:.0f} messages a second, and {peer:.0f} in float32")
    aims.at_least("against float32's rate", ours / peer, 1.7, "x")


def _rate(encoder: Encoder, drafts: list[Draft]) -> float:
    start = time.perf_counter()
    encoder.sentence_vectors([each for draft in drafts for each in encoder.reader.windows(draft)])
    return len(drafts) / (time.perf_counter() - start)
