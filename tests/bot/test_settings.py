import pytest

from bot.features import ALL_FEATURES
from bot.settings import RewriterSettings, Settings
from core import InputError


@pytest.fixture
def secrets(tmp_path, monkeypatch):
    (folder := tmp_path / "secrets").mkdir()
    monkeypatch.setenv("TONECHECK_SECRETS_DIR", str(folder))
    return folder


def test_secrets_come_from_files_in_either_case(secrets, monkeypatch):
    (secrets / "SLACK_BOT_TOKEN").write_text("xoxb-filed\n")
    (secrets / "slack_app_token").write_text("xapp-filed")
    (secrets / "database_url").write_text("postgresql://u:filed@db/x\r\n")
    (secrets / "tonecheck_rewriter_key").write_text("filed\n")
    (secrets / "..data").mkdir()  # as Kubernetes mounts them
    monkeypatch.setenv("SLACK_APP_TOKEN", "xapp-given")
    settings = Settings.read()
    assert (settings.slack_bot_token, settings.slack_app_token) == ("xoxb-filed", "xapp-given")
    assert settings.database_url == "postgresql://u:filed@db/x"
    assert RewriterSettings.read().tonecheck_rewriter_key == "filed"
    assert "filed" not in repr(settings)


def test_a_secret_that_is_no_text_is_refused(secrets):
    (secrets / "slack_bot_token").write_bytes(b"\xff\xfe")
    with pytest.raises(InputError, match=f"secret in {secrets} cannot be read"):
        Settings.read()


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("TONECHECK_SECRETS_DIR", "nowhere"),
        ("TONECHECK_FEATURES", "drafts, ratio, scores"),
        ("TONECHECK_FEATURES", ","),
        ("TONECHECK_MONITOR_PORT", "on"),
        ("TONECHECK_REWRITER_URL", "localhost:11434"),
    ],
)
def test_a_wrong_setting_is_named_once(monkeypatch, name, wrong):
    monkeypatch.setenv(name, wrong)
    with pytest.raises(InputError) as refusal:
        Settings.read()
    assert str(refusal.value).count(f"Set {name} to") == 1


@pytest.mark.parametrize("given", ["", "All", "labels mood;received,drafts"])
def test_all_features(monkeypatch, given):
    monkeypatch.setenv("TONECHECK_FEATURES", given)
    assert Settings.read().tonecheck_features == ALL_FEATURES


def test_only_the_default_does_without_its_model(tonecheck, monkeypatch, tmp_path):
    monkeypatch.delenv("TONECHECK_RULES", raising=False)
    monkeypatch.setenv("TONECHECK_ENCODER", str(tmp_path))
    outcome = tonecheck("check", "--json", "--file", "-", stdin=b"Fine.\nThanks!\n")
    assert [each["score"] for each in outcome.records] == [35, 0]
    assert outcome.err.count("phrase rules only") == 1
    assert tonecheck("check", "--rules", "semantic", "Fine.").status == 2
