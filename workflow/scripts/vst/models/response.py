"""What a server's answer means: a reply, a passing fault, a lost item or a lost run."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx
from pydantic import BaseModel, Field, ValidationError

from vst.errors import NoReply, UserError
from vst.records import Reply

CONTEXT_WORDS = ("context length", "model length", "context_length", "context size", "too long")
CONTEXT_REMEDY = (
    "Raise the model's `context` (the server's maximum length), "
    "or lower its `max_tokens` or `max_pixels`."
)


class PassingFault(NoReply):
    """Worth another try, after `wait` seconds if the server named a time."""

    def __init__(self, message: str, wait: float = 0.0) -> None:
        super().__init__(message)
        self.wait = wait


class Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None  # the name before vLLM 0.16, and in transformers


class Choice(BaseModel):
    message: Message
    finish_reason: str | None = None


class TokenCounts(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: TokenCounts | None = None
    model: str | None = None


def read_reply(response: httpx.Response, secret: str | None) -> Reply:
    if not response.is_success:
        raise _fault(response, secret)
    try:
        completion = Completion.model_validate_json(response.content)
    except ValidationError:
        raise PassingFault(
            f"the answer is no chat completion: {_quote(response, secret)}"
        ) from None
    choice = completion.choices[0]
    if choice.finish_reason in ("abort", "error"):
        raise PassingFault(f"the server gave up on the request ({choice.finish_reason})")
    tokens = completion.usage or TokenCounts()
    return Reply(
        content=choice.message.content or choice.message.refusal or "",
        reasoning=choice.message.reasoning or choice.message.reasoning_content or "",
        finish_reason=choice.finish_reason or "stop",
        input_tokens=tokens.prompt_tokens,
        output_tokens=tokens.completion_tokens,
        seconds=round(response.elapsed.total_seconds(), 3),
        served=completion.model or "",
    )


def _fault(response: httpx.Response, secret: str | None) -> Exception:
    status = response.status_code
    said = f"HTTP {status}: {_quote(response, secret)}"
    if status in (408, 409, 429) or response.is_server_error:
        return PassingFault(said, _retry_after(response))
    if status in (401, 402, 403):
        return UserError(f"{said}\nCheck the key in the variable that `api_key_env` names.")
    if status in (404, 405) or response.is_redirect:
        return UserError(f"{said}\nCheck its `name`, and its `base_url`, which mostly ends in /v1.")
    if any(words in response.text.lower() for words in CONTEXT_WORDS):
        return NoReply(f"{said} {CONTEXT_REMEDY}")
    return NoReply(said)


def _quote(response: httpx.Response, secret: str | None) -> str:
    text = response.text.replace(secret, "[key]") if secret else response.text
    return " ".join(text.split())[:300]


def _retry_after(response: httpx.Response) -> float:
    """The header holds seconds or a date."""
    value = response.headers.get("Retry-After", "")
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0.0
