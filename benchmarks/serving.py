"""The server under load."""

import asyncio
from collections.abc import Iterable, Sequence

from benchmarks import aims
from benchmarks.rig import ACK_SECONDS, TONECHECK, Load, Rig, peer, rig
from benchmarks.slack import LINK, MinimalSlack
from benchmarks.workload import ONE_LINE, Workload

_DEFAULT_PACK = "semantic"
_SLACK_SECONDS = 0.15  # how long Slack takes to answer the call that confirms a label
_PROBE_SECONDS = 0.25
# A model reads emoji only in a sentence with words, and a run of the same one only once.
_EMOJI_DRAFT = "I hope that this is fine with you " + "🙄😤🙃🤦😒💅" * 500


async def drafts(workload: Workload) -> None:
    """`/tonecheck` with the rules alone, against Bolt apps that only ack."""

    async def load(server: Rig) -> Load:
        texts, people = workload.messages, workload.people
        bodies = [server.command(text, n % people) for n, text in enumerate(texts)]
        await server.answer(bodies[0])
        seconds = workload.seconds / workload.rounds
        return await server.load(lambda n: bodies[n % len(bodies)], people, seconds)

    async with (
        rig(TONECHECK, MinimalSlack("workplace rules")) as ours,
        rig(peer("only_acks", "default"), MinimalSlack()) as default,
        rig(peer("only_acks", "tuned"), MinimalSlack()) as tuned,
    ):
        # They take turns, since shared cores change speed by the minute.
        rounds = [
            [await load(each) for each in (ours, default, tuned)] for _ in range(workload.rounds)
        ]
    our_load, default_load, tuned_load = map(_median, zip(*rounds, strict=True))
    print(f"  tonecheck: {our_load}, {ours.peak_megabytes:.0f} MB at most")
    print(f"  only acking: {default_load}")
    print(f"  only acking, tuned: {tuned_load}")
    print(f"  against the tuned app's rate: {our_load.per_second / tuned_load.per_second:.2f}x")
    aims.at_least("against only acking", our_load.per_second / default_load.per_second, 0.3, "x")
    _report_acks(ours)


async def labels(workload: Workload) -> None:
    """Label shortcuts, against Bolt's synchronous app making the same write and an answer."""

    async def load(server: Rig) -> Load:
        people = workload.people
        await server.answer(server.label(0, 0))
        return await server.load(
            lambda n: server.label(n + 1, n % people), people, workload.seconds
        )

    async with rig(TONECHECK, MinimalSlack("Labelled", _SLACK_SECONDS)) as ours:
        our_load = await load(ours)
    async with rig(peer("synchronous_labels"), MinimalSlack("Labelled", _SLACK_SECONDS)) as theirs:
        their_load = await load(theirs)
    print(f"  tonecheck: {our_load}, {ours.peak_megabytes:.0f} MB at most")
    print(f"  synchronous: {their_load}, {_late(theirs.acks):,} of {len(theirs.acks):,} acks late")
    aims.at_least("against synchronous", our_load.per_second / their_load.per_second, 5, "x")
    _report_acks(ours)


async def flood(workload: Workload) -> None:
    """A colleague's one-line checks while one person floods the default pack."""
    size = workload.flood_size
    floods = {
        "drafts of 3,000 emoji": [_EMOJI_DRAFT] * size,
        "drafts of 3,000 characters": [workload.prose(3_000)] * size,
        "texts of 39,000 characters": [workload.prose(39_000)] * size,
        "threads of 1,000 replies": [f"thread {LINK}"] * size,
        "short messages": workload.take(10 * size),
    }
    for name, texts in floods.items():
        slack = MinimalSlack(f"{_DEFAULT_PACK} rules")
        slack.hold_thread(workload.take(1_000))
        async with rig(TONECHECK, slack, _DEFAULT_PACK) as server:
            sending = asyncio.create_task(server.flood(texts, user=0))
            waits: list[float] = []
            while len(waits) < workload.probes:
                await asyncio.sleep(_PROBE_SECONDS)
                waits.append(await server.answer(server.command(ONE_LINE, user=1)))
            await sending
            left = len(texts) - slack.flood_answers
        name = f"slowest behind {len(texts)} {name}, {left} of them still unanswered"
        aims.at_most(name, max(waits), 2, " s")


async def burst(workload: Workload) -> None:
    """One check each from many people at once, with the default pack."""
    people = workload.people
    texts = workload.take(people * workload.rounds)
    async with rig(TONECHECK, MinimalSlack(f"{_DEFAULT_PACK} rules"), _DEFAULT_PACK) as ours:
        await ours.answer(ours.command(workload.prose(workload.longest_text), 0))  # for its memory
        loads = [
            await ours.burst([ours.command(texts[first + n], n) for n in range(people)])
            for first in range(0, len(texts), people)
        ]
    load = _median(loads)
    print(f"  {people} at once, all answered in {load.seconds:.1f} s: {load}")
    _report_acks(ours)
    aims.at_most("memory", round(ours.peak_megabytes), 600, " MB")


def _median(loads: Sequence[Load]) -> Load:
    return sorted(loads, key=lambda load: load.per_second)[len(loads) // 2]


def _late(acks: Iterable[float]) -> int:
    return sum(seconds > ACK_SECONDS for seconds in acks)


def _report_acks(server: Rig) -> None:
    name = f"late acks out of {len(server.acks):,}, the slowest taking {max(server.acks):.2f} s"
    aims.at_most(name, _late(server.acks), 0)
