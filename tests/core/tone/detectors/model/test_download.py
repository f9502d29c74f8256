"""The download, against a stand-in for the hub on loopback."""

import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor, wait
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
from huggingface_hub import constants

from core.tone.detectors.model import download
from core.tone.detectors.model.pretrained import SMALL
from tests.harness import TONECHECK

BODY = b"0123456789abcdef" * 4096


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path, self.headers))
        self.hang_at("headers")
        self.send_response(200)
        self.send_header("X-Repo-Commit", self.path.split("/")[4])
        self.send_header("ETag", sha1(self.path.encode()).hexdigest())
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(BODY[:20_000])
        self.hang_at("body")
        self.wfile.write(BODY[20_000:])

    def hang_at(self, stage):
        if self.server.hangs_at == stage:
            self.server.is_hanging.set()
            self.server.test_over.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.hangs_at, server.test_over = None, Event()
        server.requests, server.is_hanging = [], Event()
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 600)
        monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 600)
        yield server
        server.test_over.set()
        server.shutdown()


def test_it_shows_progress_and_happens_once(hub, capsys):
    files = download.encoder_files(SMALL, None)
    assert files.weights.read_bytes() == BODY
    out, err = capsys.readouterr()
    assert not out
    assert "Downloading Xenova/all-MiniLM-L6-v2/onnx/model.onnx: 100%" in err
    hub.hangs_at = "headers"
    assert download.encoder_files(SMALL, None) == files


@pytest.mark.parametrize("stage", ["headers", "body"])
def test_a_hub_that_hangs_is_given_up_on(hub, monkeypatch, tmp_path, stage):
    hub.hangs_at = stage
    monkeypatch.setattr(download, "PATIENCE", 0.3)
    with pytest.raises(download.EncoderUnavailableError, match="could not be downloaded"):
        download.encoder_files(SMALL, None)
    assert not list(tmp_path.rglob("*.incomplete"))


def test_a_start_waits_for_another_that_is_downloading(hub, monkeypatch):
    """It must not begin a download of its own, whose silence would look like a dead network."""
    hub.hangs_at = "body"
    monkeypatch.setattr(download, "PATIENCE", 60)
    with ThreadPoolExecutor(2) as starts:
        first = starts.submit(download.encoder_files, SMALL, None)
        assert hub.is_hanging.wait(60)
        asked = len(hub.requests)
        second = starts.submit(download.encoder_files, SMALL, None)
        wait([second], 0.5)
        asked_meanwhile = len(hub.requests) - asked
        hub.test_over.set()
        assert first.result() == second.result() and asked_meanwhile == 0
    assert [method for method, *_ in hub.requests].count("GET") == 2


def test_it_asks_only_for_the_files_and_sends_no_token(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    download.encoder_files(SMALL, None)
    assert all(SMALL.revision in path for _, path, _ in hub.requests)
    assert not any("hf_secret" in str(headers) for *_, headers in hub.requests)


@pytest.mark.slow
def test_a_refused_download_gets_one_sentence(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub = {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        command = [*TONECHECK, "check", "--rules", "semantic", "hi"]
        done = subprocess.run(command, env=os.environ | hub, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    [sentence] = done.stderr.splitlines()
    assert "could not be downloaded" in sentence
