"""Heads of format 2 give the results that release 0.2.0 (commit 165f5b0) gave with them."""

from pathlib import Path

import pytest

from core import load_pack

TEAM = Path(__file__).with_name("team-with-head-2.toml")
THREAT = "Cross me on this and your bonus will be the first thing to go."


@pytest.mark.parametrize(
    ("rules", "text", "readings"),
    [
        (TEAM, "There is pizza for lunch.", [(15, 0.92, None)]),
        (TEAM, "Printer 40 is jammed.", [(10, 0.31, None)]),
        (TEAM, "The printer is jammed and\nlunch is pizza today", [(15, 0.92, None)]),
        (TEAM, "I owe you an apology for the pizza at lunch.", []),
        ("semantic-small", THREAT, [(14, 0.81, "threat")]),
        (
            "semantic-small",
            "Very sorry to hear about your grandmother's demise",
            [(25, 0.94, None)],
        ),
        ("semantic-small", "I owe you an apology for ignoring your warning.", []),
    ],
)
def test_a_head_reads_as_it_did(rules, text, readings):
    signals = load_pack(rules).check(text).signals
    assert [(each.weight, each.confidence, each.kind) for each in signals] == readings
