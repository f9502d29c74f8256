"""The optional rewriter: an OpenAI-compatible server of the operator's, which is never believed."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import Self
from urllib.parse import urlsplit

import aiohttp
from pydantic import BaseModel, Field, ValidationError

from bot.settings import RewriterSettings
from core.errors import ToneCheckError
from core.text.markup import prose, shown
from core.tone.fixes import what_changed
from core.tone.result import ToneResult
from core.wording import quoted

LONGEST = 4_000
SECONDS = 30

_AT_ONCE = 8
_MOST_BYTES = 200_000
_INSTRUCTIONS = (
    "Rewrite the user's workplace message so that it is direct and courteous. Keep its meaning, "
    "its requests and its facts, and add none. Copy exactly every figure, everything in <angle "
    "brackets> and everything in `backticks`. Do not reply to the message. Give only the "
    "rewritten message."
)
_WRAPPING = re.compile(
    r"\A\s*(?:<think>.*?</think>\s*)?(?:[^\n]{0,60}\brewrit[^\n]{0,60}:\n)?", re.DOTALL | re.I
)
_IN_QUOTES = re.compile(r'["“]([^"“”]+)["”]')
_STEM = re.compile(r"\b[^\W\d_]{4}(?=[^\W\d_])")
_REFUSALS = {
    401: "refused its key (TONECHECK_REWRITER_KEY)",
    403: "refused its key (TONECHECK_REWRITER_KEY)",
    404: "knows no such model or address (TONECHECK_REWRITER_MODEL, TONECHECK_REWRITER_URL)",
}


class RewriteError(ToneCheckError):
    """There is no rewrite to show."""


class RewriterDownError(RewriteError):
    """The server itself failed, so the next text would fare no better."""


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


class Rewriter:
    def __init__(self, url: str, model: str = "", key: str = "", seconds: float = SECONDS) -> None:
        self.host = urlsplit(url).netloc.rpartition("@")[2]
        self.seconds = seconds
        self._url = url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._model = {"model": model} if model else {}
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._room = asyncio.Semaphore(_AT_ONCE)

    @classmethod
    def from_settings(cls, settings: RewriterSettings) -> Self | None:
        if not (url := settings.tonecheck_rewriter_url):
            return None
        return cls(url, settings.tonecheck_rewriter_model, settings.tonecheck_rewriter_key)

    async def rewrite(
        self, before: ToneResult, check: Callable[[str], Awaitable[ToneResult]]
    ) -> ToneResult:
        """The check of a rewrite that keeps the draft's facts and scores lower."""
        if not before.score:
            raise RewriteError("No rewrite could score lower than 0, so nothing was sent.")
        if len(before.text) > LONGEST:
            raise RewriteError(f"The rewriter takes {LONGEST:,} characters, so nothing was sent.")
        choice = await self._ask(before.text, _advice(before))
        text = _unwrapped(choice.message.content or "")
        if fault := _fault(before.text, text, is_cut_off=choice.finish_reason == "length"):
            raise _dropped(fault)
        after = await check(text)
        if not after.read:
            raise _dropped("was not English prose")
        if after.score >= before.score:
            raise _dropped(f"scored no lower ({after.score}, against {before.score})")
        return after

    async def probe(self) -> None:
        await self._ask("As I said, the report is due today.")

    async def _ask(self, text: str, advice: str = "") -> _Choice:
        if self._room.locked():
            raise RewriteError("The rewriter is busy with other drafts. Try again in a minute.")
        messages = [
            {"role": "system", "content": _INSTRUCTIONS + advice},
            {"role": "user", "content": text},
        ]
        question = {"messages": messages, "temperature": 0.2, "max_tokens": 500 + len(text) // 2}
        try:
            async with self._room, asyncio.timeout(self.seconds):
                return _Completion.model_validate_json(await self._post(question)).choices[0]
        except TimeoutError:
            raise self._down(f"did not answer within {self.seconds:g} seconds") from None
        except (aiohttp.ClientError, OSError):
            raise self._down("could not be reached") from None
        except ValidationError:
            raise self._down("did not answer as an OpenAI-compatible server does") from None

    async def _post(self, question: dict[str, object]) -> bytes:
        # A redirect would take the draft to a host that its writer was not told of.
        async with aiohttp.request(
            "POST",
            self._url,
            json=self._model | question,
            headers=self._headers,
            allow_redirects=False,
        ) as response:
            if (status := response.status) != 200:
                raise self._down(_REFUSALS.get(status, f"answered with HTTP status {status}"))
            body = b""
            async for chunk in response.content.iter_any():
                if len(body := body + chunk) > _MOST_BYTES:
                    raise self._down("answered at far too great a length")
            return body

    def _down(self, what: str) -> RewriterDownError:
        return RewriterDownError(f"The rewriter at {self.host} {what}.")


def _advice(result: ToneResult) -> str:
    sharp = ", ".join(quoted(shown(signal.matched), 120) for signal in result.signals[:10])
    return f" These words may read as sharp, so leave them out: {sharp}"


def _unwrapped(answer: str) -> str:
    """Without the reasoning, the preamble and the quotation marks that models put around it."""
    text = _WRAPPING.sub("", answer).strip()
    return inner[1] if (inner := _IN_QUOTES.fullmatch(text)) else text


def _fault(before: str, after: str, *, is_cut_off: bool) -> str | None:
    if is_cut_off or len(after) > 1.5 * len(before) + 120:
        return "ran on far past the draft"
    if not after:
        return "was empty"
    if change := what_changed(before, after):
        return change
    # A refusal, or a reply to the draft, scores 0 too. A short draft has too few words to tell.
    old, new = (set(_STEM.findall(prose(text).lower())) for text in (before, after))
    return "had nothing to do with the draft" if len(old) >= 3 and not old & new else None


def _dropped(fault: str) -> RewriteError:
    return RewriteError(f"The rewrite {fault}, so it was dropped.")
