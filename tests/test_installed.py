import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.harness import until, words

ROOT = Path(__file__).parents[1]


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path):
    if not os.environ.get("TEST_EVERYTHING"):
        pytest.skip("left out installing the package: set TEST_EVERYTHING")
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        subprocess.run(["uv", "build", "-q", "--out-dir", tmp_path, ROOT], check=True)
        [source] = tmp_path.glob("*.whl")
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, "env"], check=True)
    install = ["uv", "pip", "install", "-q", "--python", "env", "-c", ROOT / "requirements.lock"]
    subprocess.run([*install, source], check=True)
    return tmp_path / "env/bin/tonecheck"


async def test_it_serves_and_demonstrates_outside_the_checkout(installed, stand_in):
    async with stand_in.process(command=[installed]):
        assert "35/100" in words(await stand_in.ana.run("/tonecheck Fine."))
        await stand_in.ana.shortcut("CGENERAL", stand_in.thread(1).replies[0], "label_skip")
        await until(lambda: "Labelled *skip*" in words(stand_in.ana.card))
    with subprocess.Popen(
        [installed, "demo", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            url = next(word for word in demo.stdout.readline().split() if word.startswith("http"))
            assert b"local stand-in" in urlopen(url).read()
            assert b"drawBlock" in urlopen(f"{url}page/blocks.js").read()
        finally:
            demo.terminate()
    threat = [installed, "check", "--json", "If this happens again you're fired."]
    plain = {name: value for name, value in os.environ.items() if name != "TONECHECK_RULES"}
    result = json.loads(subprocess.run(threat, env=plain, capture_output=True).stdout)
    assert result["rules"] == "semantic" and result["score"] > 0
