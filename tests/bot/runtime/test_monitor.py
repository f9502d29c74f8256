import aiohttp
import pytest
from prometheus_client.parser import text_string_to_metric_families

from core import InputError
from core.errors import StorageError
from core.storage.database import Database
from tests.harness import GENERAL, free_port


async def get(port, path):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as answer:
        return answer.status, await answer.text()


@pytest.mark.parametrize("transport", ["http", "socket"])
async def test_metrics_count_what_happened_and_name_nobody(stand_in, transport, monkeypatch):
    monkeypatch.setattr("slack_sdk.http_retry.builtin_async_handlers.random.random", lambda: -1)
    port = free_port()
    async with stand_in.bot(transport, tonecheck_monitor_port=port):
        await stand_in.ana.run("/tonecheck Fine.")
        await stand_in.ana.run("/ratio 1 2 x")
        stand_in.faults["views.open"] = [429, "internal_error"]
        await stand_in.ana.run("/tonecheck")
        _, text = await get(port, "/metrics")
    seen = {
        (sample.name.removeprefix("tonecheck_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    expected = {
        ("requests_total", "drafts", "ok"): 1,
        ("requests_total", "drafts", "slack_error"): 1,
        ("requests_total", "labels", "refused"): 1,
        ("requests_total", "mood", "failed"): 0,
        ("ack_seconds_bucket", "3.0"): 3,
        ("slack_errors_total", "internal_error"): 1,
        ("slack_throttled_total",): 1,
        ("queue_depth", "short_texts"): 0,
        ("model_loaded",): 0,
        ("socket_connected",): 1 if transport == "socket" else None,
    }
    assert {key: seen.get(key) for key in expected} == expected
    assert "UANA" not in text and GENERAL not in text and "score" not in text


async def test_health_is_on_both_ports_and_metrics_on_one(stand_in, monkeypatch):
    async def unavailable(*_):
        raise StorageError("The database is not available.")

    port = free_port()
    async with stand_in.bot("http", tonecheck_monitor_port=port):
        assert (await get(stand_in.port, "/metrics"))[0] == 404
        assert await get(port, "/healthz") == await get(stand_in.port, "/healthz") == (200, "ok")
        monkeypatch.setattr(Database, "run", unavailable)
        assert await get(port, "/healthz") == (503, "The database is not available.")
        assert (await get(port, "/metrics"))[0] == 200


async def test_a_busy_port_names_its_setting(stand_in):
    busy = int(stand_in.url.rpartition(":")[2])
    with pytest.raises(InputError, match="change HOST or TONECHECK_MONITOR_PORT"):
        async with stand_in.bot("socket", tonecheck_monitor_port=busy):
            pass
