"""Logging that keeps Slack message text out of the log.

Libraries log whole payloads, and exceptions quote their input. So only this package's own lines
are written in full. A library's line or an exception is logged as its place in the code.
"""

import logging
import traceback
from pathlib import Path


class PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if record.name.partition(".")[0] == "bot":
            message = record.getMessage()
        else:
            message = f"in {record.module}.{record.funcName}:{record.lineno} (words withheld)"
        line = f"{self.formatTime(record)} {record.levelname} {record.name} {message}"
        error = record.exc_info[1] if record.exc_info else None
        return "\n".join([line, *_trace(error)])


def _trace(error: BaseException | None) -> list[str]:
    if error is None:
        return []
    frames = [
        f"    at {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}"
        for frame in traceback.extract_tb(error.__traceback__)
    ]
    return [f"  {type(error).__name__}", *frames, *_trace(error.__cause__)]


def start_logging(level: str) -> None:
    """Log to standard error: the bot's own lines from `level` up, and libraries' warnings."""
    handler = logging.StreamHandler()
    handler.setFormatter(PrivateFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("bot").setLevel(level.upper())
