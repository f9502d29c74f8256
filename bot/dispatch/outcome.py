"""How a request ended, for the log, the metrics and the person who asked."""

import logging
from dataclasses import dataclass
from enum import StrEnum

from bot.dispatch.request import Request
from bot.features import Feature
from bot.slack.client import SLACK_FAILURES, error_code, explain
from core.errors import StorageError, ToneCheckError

logger = logging.getLogger(__name__)

FAILED = "Something went wrong on my side, and that failed. Please try again."


class Result(StrEnum):
    OK = "ok"
    REFUSED = "refused"
    SLACK_ERROR = "slack_error"
    STORAGE_ERROR = "storage_error"
    FAILED = "failed"

    @classmethod
    def of(cls, error: Exception | None) -> "Result":
        match error:
            case None:
                return cls.OK
            case StorageError():
                return cls.STORAGE_ERROR
            case ToneCheckError():
                return cls.REFUSED
        return cls.SLACK_ERROR if isinstance(error, SLACK_FAILURES) else cls.FAILED


_LEVELS = {
    Result.SLACK_ERROR: logging.WARNING,
    Result.STORAGE_ERROR: logging.ERROR,
    Result.FAILED: logging.ERROR,
}


@dataclass(frozen=True)
class Outcome:
    """A finished request. `ack_seconds` is None for an event that Slack is to send again."""

    name: str
    feature: Feature
    result: Result
    seconds: float
    ack_seconds: float | None


def in_words(error: Exception) -> str:
    """Explain an error to the person who asked."""
    if isinstance(error, ToneCheckError):
        return str(error)
    return explain(error) if isinstance(error, SLACK_FAILURES) else FAILED


def log(outcome: Outcome, request: Request, error: Exception | None, *, anonymous: bool) -> None:
    """Log one line. `anonymous` omits the user and channel, which are private for a tone check."""
    level = _LEVELS.get(outcome.result, logging.INFO)
    if not logger.isEnabledFor(level):
        return
    facts = [outcome.name, "unacked" if outcome.ack_seconds is None else "acked"]
    facts.append(f"workspace={request.workspace.key}")
    if not anonymous:
        facts.append(f"channel={request.channel} user={request.user}")
    facts.append(f"result={outcome.result}")
    if error and outcome.result is Result.SLACK_ERROR:
        facts.append(f"slack={error_code(error)}")
    if outcome.ack_seconds is not None:
        facts.append(f"ack_ms={outcome.ack_seconds * 1000:.1f}")
    facts.append(f"ms={outcome.seconds * 1000:.1f}")
    logger.log(level, " ".join(facts), exc_info=error if level == logging.ERROR else None)
