"""The client for the operator's OpenAI-compatible server. Every rewrite is vetted before use."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from typing import Self
from urllib.parse import urlsplit

import aiohttp
from pydantic import BaseModel, Field, ValidationError

from bot.rewriter.prompt import messages_for
from bot.rewriter.vetting import fault_in_text, fault_in_tone
from bot.settings import RewriterSettings
from core.errors import ToneCheckError
from core.tone.result import ToneResult

Checker = Callable[[str], Awaitable[ToneResult]]

LONGEST = 4_000
SECONDS = 30

_AT_ONCE = 8
_MOST_BYTES = 200_000
_SPARE_TOKENS = 1_500  # beyond the draft's own length, for a model that thinks first
# Some chat templates open the tag themselves, so the answer holds only its end. One that is
# never closed runs to the end of the answer.
_TAG = r"(?:think(?:ing)?|thought)[>\]]"
_THINKING = re.compile(rf"\A.*[<\[]/{_TAG}|[<\[]{_TAG}.*", re.DOTALL | re.IGNORECASE)
# What a chat model puts around its answer. The first group of each pattern is the answer.
_WRAPPINGS = (
    re.compile(
        r"""(?: [^\n]{0,60} \b(?:rewrit|revised|rephrased|version) [^\n]{0,60} :\**\n
            | (?:sure|certainly|of\ course)[,!.]\ here[^\n:]{0,60} :\**\s
            | \**(?:fair|rewrite|rewritten|revised) :\**\s ) (.+)""",
        re.DOTALL | re.IGNORECASE | re.VERBOSE,
    ),
    re.compile(
        r"""(.+?) \n\n [(*]* (?:note:\**\ )?
        (?:i(?:\ have|['’]ve)?\ (?:only\ )?(?:changed|removed|rewr|rephrased|softened)
           [^\n]* \b(?:sentence|tone|wording|sarcas|passive-aggressive|sharp)
        | (?:explanation|changes\ made):) .*""",
        re.DOTALL | re.IGNORECASE | re.VERBOSE,
    ),
    re.compile(r"```\w*\n((?:(?!```).)+)```", re.DOTALL),
    re.compile(r'["“]([^"“”]+)["”]'),
)
_HTTP_ERRORS = {
    400: "rejected the request (HTTP 400). Check TONECHECK_REWRITER_MODEL: Ollama always needs it",
    401: "refused its key (TONECHECK_REWRITER_KEY)",
    403: "refused its key (TONECHECK_REWRITER_KEY)",
    404: "knows no such model or address (TONECHECK_REWRITER_MODEL, TONECHECK_REWRITER_URL)",
}


class RewriteError(ToneCheckError):
    """There is no rewrite to show."""


class RewriterDownError(RewriteError):
    """The server itself failed, so the next text would fare no better."""


class _ChatMessage(BaseModel):
    content: str | None = None
    reasoning_content: str | None = None  # llama.cpp and vLLM
    reasoning: str | None = None  # Ollama


class _CompletionChoice(BaseModel):
    message: _ChatMessage
    finish_reason: str | None = None


class _Completion(BaseModel):
    choices: list[_CompletionChoice] = Field(min_length=1)


class Rewriter:
    """Asks one server for rewrites. `host` is the name that writers are shown."""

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

    async def rewrite(self, draft: ToneResult, check: Checker) -> ToneResult:
        """Returns the check of a rewrite that is fit to offer, or raises RewriteError."""
        return await vetted(draft, await self.ask(draft), check)

    async def ask(self, draft: ToneResult) -> str:
        """Returns the model's answer, not yet vetted, or raises RewriteError if it gave none."""
        if len(draft.text) > LONGEST:
            raise RewriteError(
                f"The rewriter takes at most {LONGEST:,} characters, so nothing was sent."
            )
        if self._room.locked():
            raise RewriteError("The rewriter is busy with other drafts. Try again in a minute.")
        question = {
            "messages": messages_for(draft),
            "temperature": 0.2,
            "max_tokens": _SPARE_TOKENS + len(draft.text) // 2,
        }
        return _unwrapped(_without_thinking(await self._complete(question), draft.text), draft.text)

    async def _complete(self, question: dict[str, object]) -> _CompletionChoice:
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
                raise self._down(_HTTP_ERRORS.get(status, f"answered with HTTP status {status}"))
            body = b""
            async for chunk in response.content.iter_any():
                if len(body := body + chunk) > _MOST_BYTES:
                    raise self._down("sent an answer that was far too long")
            return body

    def _down(self, what: str) -> RewriterDownError:
        return RewriterDownError(f"The rewriter at {self.host} {what}.")


async def vetted(draft: ToneResult, answer: str, check: Checker) -> ToneResult:
    """Returns the check of an answer, or raises RewriteError with the reason to drop it."""
    if fault := fault_in_text(draft, answer):
        raise _dropped(fault)
    if fault := fault_in_tone(draft, rewrite := await check(answer)):
        raise _dropped(fault)
    return rewrite


def _without_thinking(choice: _CompletionChoice, draft: str) -> str:
    """The answer after any reasoning. Raises RewriteError if there is no whole answer."""
    text = choice.message.content or ""
    has_thought = bool(choice.message.reasoning_content or choice.message.reasoning)
    if not _THINKING.search(draft):
        text, cuts = _THINKING.subn("", text)
        has_thought |= bool(cuts)
    is_cut_off = choice.finish_reason == "length"
    if has_thought and (is_cut_off or not text.strip()):
        raise RewriteError(
            "The rewriter's model used up its answer on thinking. Its operator can turn thinking "
            "off, or choose a model that does not think first."
        )
    if is_cut_off:
        raise _dropped("was cut off (the model ran on, or was still thinking)")
    if not text.strip():
        raise _dropped("was empty")
    return text.strip()


def _unwrapped(answer: str, draft: str) -> str:
    """Removes a preamble, a closing note, a code fence or quotation marks that the draft lacks."""
    for wrapping in _WRAPPINGS:
        if (found := wrapping.fullmatch(answer)) and not wrapping.fullmatch(draft.strip()):
            answer = found[1].strip()
    return answer


def _dropped(fault: str) -> RewriteError:
    return RewriteError(f"The rewrite {fault}, so it was dropped.")
