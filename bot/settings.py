"""Settings, from the environment or a `.env` file, read once when a command starts."""

import re
import sys
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal, Self

from platformdirs import user_data_path
from pydantic import BeforeValidator, DirectoryPath, Field, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from bot.features import ALL_FEATURES, Commands, Feature
from core.errors import InputError
from core.tone.engine import Pack
from core.tone.loading import default_pack, load_pack
from core.wording import listed

_DEFAULT = Commands()

CommandName = Annotated[
    str,
    BeforeValidator(lambda name: "/" + name.strip().removeprefix("/").lower()),
    Field(pattern=r"^/[\w-]{1,31}$", description="a short name with no spaces, such as /vibe"),
]
WebAddress = Annotated[
    str, Field(pattern=r"^https?://[^\s/]\S*$", description="an address that starts with https://")
]


def _feature_names(given: object) -> object:
    if not isinstance(given, str):
        return given
    names = re.findall(r"[^\s,;]+", given.lower())
    return ALL_FEATURES if names == ["all"] else names


def _to_stderr(line: str) -> None:
    print(line, file=sys.stderr)


def data_folder() -> Path:
    return user_data_path("tonecheck", appauthor=False)


class _FromEnvironment(BaseSettings):
    """A field's description completes the sentence "Set NAME to …"."""

    model_config = SettingsConfigDict(
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    @classmethod
    def read(cls) -> Self:
        try:
            return cls._gather()
        except UnicodeDecodeError:
            raise InputError("The .env file is not UTF-8: save it again as UTF-8.") from None
        except ValidationError as error:
            wrong = dict.fromkeys(str(problem["loc"][0]) for problem in error.errors())
            raise InputError(" ".join(map(cls.how_to_set, wrong))) from None

    @classmethod
    def how_to_set(cls, name: str) -> str:
        return f"Set {name.upper()} to {cls.model_fields[name].description}."

    @classmethod
    def _gather(cls) -> Self:
        return cls()


class _SecretsFolder(_FromEnvironment):
    tonecheck_secrets_dir: DirectoryPath | None = Field(
        None, description="a folder that exists, with a file for each secret"
    )


class _WithSecrets(_FromEnvironment):
    """A file named after a setting gives its value, unless the environment or `.env` does."""

    @classmethod
    def _gather(cls) -> Self:
        folder = _SecretsFolder.read().tonecheck_secrets_dir
        try:
            return cls(_secrets_dir=folder)
        except (SettingsError, OSError):
            raise InputError(
                f"A secret in {folder} cannot be read: each must be plain text, "
                "in a file that this user may open."
            ) from None


class RuleSettings(_FromEnvironment):
    tonecheck_rules: str | None = None
    tonecheck_encoder: Path | None = None

    def load_rules(
        self, instead: str | None = None, *, warn: Callable[[str], object] = _to_stderr
    ) -> Pack:
        """Load the named pack or the default. Only the default may go on without any model."""
        named, encoder = instead or self.tonecheck_rules, self.tonecheck_encoder
        pack = load_pack(named, encoder=encoder) if named else default_pack(encoder)
        if pack.fallback:
            warn(pack.fallback)
        return pack


class RewriterSettings(_WithSecrets):
    tonecheck_rewriter_url: str = Field(
        "",
        pattern=r"^(https?://[^\s/]\S*)?$",
        repr=False,
        description="an OpenAI-compatible server's address, such as http://127.0.0.1:11434/v1",
    )
    tonecheck_rewriter_model: str = ""
    tonecheck_rewriter_key: str = Field(
        "", pattern=r"^[\x21-\x7e]*$", repr=False, description="the server's key, on one line"
    )


class PortSetting(_FromEnvironment):
    port: int = Field(3000, ge=0, le=65535, description="a port number, such as 3000")


class Settings(RuleSettings, RewriterSettings, PortSetting):
    slack_bot_token: str | None = Field(
        None,
        pattern=r"^(xoxe\.)?xoxb-[\x21-\x7e]+$",
        repr=False,
        description="the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page",
    )
    slack_app_token: str | None = Field(
        None,
        pattern=r"^xapp-[\x21-\x7e]+$",
        repr=False,
        description="an app-level token (xapp-…) with connections:write, from Basic Information",
    )
    slack_signing_secret: str | None = Field(None, repr=False)
    slack_api_url: WebAddress = "https://slack.com/api/"
    host: str = "127.0.0.1"
    database_url: str = Field(
        default_factory=lambda: f"sqlite:///{data_folder() / 'tonecheck.db'}", repr=False
    )
    tonecheck_monitor_port: int | None = Field(
        None, ge=0, le=65535, description="a port number other than PORT's, such as 9464"
    )
    tonecheck_features: Annotated[frozenset[Feature], NoDecode, BeforeValidator(_feature_names)] = (
        Field(ALL_FEATURES, min_length=1, description=f"some of {listed(Feature)}, with commas")
    )
    tonecheck_tone_command: CommandName = _DEFAULT.tone
    tonecheck_mood_command: CommandName = _DEFAULT.mood
    tonecheck_ratio_command: CommandName = _DEFAULT.ratio
    tonecheck_retention_days: int | None = Field(
        None, ge=1, le=36_500, description="a number of days from 1 to 36500, or leave it unset"
    )
    tonecheck_log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)
    ] = Field("info", description="debug, info, warning or error")

    @property
    def commands(self) -> Commands:
        names = Commands(
            self.tonecheck_tone_command, self.tonecheck_mood_command, self.tonecheck_ratio_command
        )
        if len(set(names)) < len(names):
            raise InputError("Give the three TONECHECK_…_COMMAND settings three different names.")
        return names

    @property
    def retention(self) -> timedelta | None:
        return timedelta(days) if (days := self.tonecheck_retention_days) else None

    @property
    def uses_http(self) -> bool:
        return bool(self.slack_signing_secret and not self.slack_app_token)

    def require_slack(self) -> None:
        if not self.slack_bot_token:
            raise InputError(self.how_to_set("slack_bot_token"))
        if not (self.slack_app_token or self.slack_signing_secret):
            raise InputError(
                "Set SLACK_APP_TOKEN (xapp-…) for Socket Mode or SLACK_SIGNING_SECRET for HTTP, "
                "from the app's Basic Information page."
            )
