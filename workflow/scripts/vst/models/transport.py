"""Read an API key, and remove it from everything that a server sends back."""

import asyncio
import logging
import math
import os
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from io import BytesIO
from time import monotonic
from typing import NamedTuple, TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)

from vst.errors import NoReply, UserError
from vst.storage.credentials import credentials_in, hide

HIDDEN = "[key]"
# Text with this many consecutive characters of the key is taken to quote it.
PIECE_IN_ERROR, PIECE_IN_REPLY = 8, 12
# Providers quote a rejected key with its middle masked, as in sk-ab****wxyz.
MASKED = re.compile(r"([\w-]*)(?:\*{2,}|\.{3,}|…)([\w-]*)", re.ASCII)


class ApiKey:
    def __init__(self, variable: str | None, settings: object = None) -> None:
        """Any credential in `settings` is hidden in errors too."""
        self._others = credentials_in(settings)
        self._key = key = os.environ.get(variable or "", "").strip()
        if variable and not key:
            raise UserError(f"the variable {variable} is not set. Export the key in it.")
        if not (key.isascii() and key.isprintable()):
            raise UserError(f"the variable {variable} holds more than a key. Export it again.")
        self.headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._words = re.compile(rf"[\w{re.escape(key)}]+", re.ASCII)
        # Servers that need no key are given words such as EMPTY, which may well be an answer too.
        self._is_secret = len(key) >= 20 or (len(key) >= 8 and not (key.isalpha() or key.isdigit()))

    def hide_in_reply(self, text: str) -> str:
        return self._hide_pieces(text, PIECE_IN_REPLY) if self._is_secret else text

    def hide_in_error(self, text: str) -> str:
        return hide(self._hide_key(text), self._others)

    def _hide_key(self, text: str) -> str:
        if not self._key:
            return text
        text = MASKED.sub(self._hide_masked, text)
        if len(self._key) < PIECE_IN_ERROR:
            return re.sub(rf"(?<!\w){re.escape(self._key)}(?!\w)", HIDDEN, text)
        return self._hide_pieces(text, PIECE_IN_ERROR)

    def _hide_masked(self, match: re.Match[str]) -> str:
        head, tail = match.groups()
        is_ours = (head and self._key.startswith(head)) or (tail and self._key.endswith(tail))
        return HIDDEN if is_ours else match[0]

    def _hide_pieces(self, text: str, length: int) -> str:
        length = min(length, len(self._key))
        starts = range(len(self._key) - length + 1)
        found = [piece for start in starts if (piece := self._key[start : start + length]) in text]
        if not found:
            return text
        return self._words.sub(
            lambda word: HIDDEN if any(piece in word[0] for piece in found) else word[0], text
        )


log = logging.getLogger(__name__)

FIRST_PAUSE, MAX_PAUSE = 0.5, 30.0
MAX_WAIT = 300.0
FIRST_GUESS = 1000  # the tokens of a request and its reply, until the server has counted some

BACK_OFF = wait_exponential(multiplier=0.5, max=30) + wait_random(0, 0.5)
LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
# Under the 5 s after which uvicorn closes an idle connection, perhaps just as we use it.
IDLE_SECONDS = 2
CONNECT_SECONDS = 10
# Of a response after decompression. A stream wraps every few tokens in some 300 bytes.
MAX_RESPONSE_BYTES, MAX_STREAM_BYTES = 8_000_000, 64_000_000


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes
    seconds: float

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")


class TemporaryError(NoReply):
    """A temporary error. Try again, after `wait` seconds if the server named a time."""

    def __init__(self, message: str, wait: float = 0.0) -> None:
        super().__init__(message)
        self.wait = wait


class RateLimit(TemporaryError):
    """The request itself is fine, and all other requests must wait too."""


def open_session(url: str) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        proxy=proxy_for(url),
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=IDLE_SECONDS),
        cookie_jar=aiohttp.DummyCookieJar(),
    )


def proxy_for(url: str) -> str | None:
    """aiohttp's `trust_env` would look this up at each request, and send what ~/.netrc holds."""
    address = urlsplit(url)
    if address.hostname in LOOPBACK_NAMES or proxy_bypass(address.netloc):
        return None
    proxies = getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if proxy and re.match(r"socks\w*://", proxy):
        raise UserError("a SOCKS proxy cannot be used. Set HTTPS_PROXY to an HTTP proxy.")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


async def send(
    session: aiohttp.ClientSession,
    url: str,
    timeout: float,
    *,
    body: bytes | None = None,
    query: Mapping[str, str] | None = None,
    headers: Mapping[str, str] | None = None,
    limit: int = MAX_RESPONSE_BYTES,
) -> Answer:
    """POST the body or, without one, GET. Redirects are not followed, as they would get the key."""
    start = time.monotonic()
    async with session.request(
        "POST" if body else "GET",
        url,
        params=query,
        data=BytesIO(body) if body else None,
        headers=headers,  # not set on the session, whose headers aiohttp also sends to a proxy
        timeout=aiohttp.ClientTimeout(total=timeout, sock_connect=CONNECT_SECONDS),
        allow_redirects=False,
    ) as response:
        content = bytearray()
        async for piece in response.content.iter_any():
            content += piece
            if len(content) > limit:
                del content  # or the error's traceback would keep it
                raise NoReply(
                    f"the response is over the limit of {limit / 1e6:g} MB. Check `base_url`, "
                    "and that the server stops at `max_tokens`."
                )
    return Answer(response.status, response.headers, bytes(content), time.monotonic() - start)


RETRIED = (TemporaryError, aiohttp.ClientError, TimeoutError)
Value = TypeVar("Value")


async def with_retries(retries: int, attempt: Callable[[], Awaitable[Value]]) -> Value:
    """Leave tenacity out until a try has failed, as it would add a tenth to a request's cost."""
    try:
        return await attempt()
    except RETRIED as error:
        first = [error]

    async def go_on() -> Value:
        if first:
            raise first.pop()
        return await attempt()

    retrying = AsyncRetrying(
        retry=retry_if_exception_type(RETRIED),
        stop=stop_after_attempt(retries + 1),
        wait=_wait,
        reraise=True,
    )
    return await retrying(go_on)


def error_for_status(answer: Answer, key: ApiKey, if_refused: str, if_not_found: str) -> Exception:
    """Classify a failure by its status: temporary, fatal to one request, or fatal to all."""
    status, said = answer.status, describe(answer, key)
    if status == 429:
        return RateLimit(said, _retry_after(answer.headers))
    if status in (408, 409) or status >= 500:
        return TemporaryError(said, _retry_after(answer.headers))
    if status in (401, 403):
        return UserError(f"{said}\n{if_refused}")
    if status in (404, 405) or status < 400:
        return UserError(f"{said}\n{if_not_found}")
    return NoReply(said)


def describe(answer: Answer, key: ApiKey) -> str:
    return f"HTTP {answer.status}: {quote(answer.text, key)}"


def quote(text: str, key: ApiKey) -> str:
    return key.hide_in_error(" ".join(text.lstrip()[:10_000].split())[:1000])[:300]


def _wait(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.wait if isinstance(error, TemporaryError) else 0.0
    return max(BACK_OFF(state), min(asked, MAX_WAIT))


def _retry_after(headers: Mapping[str, str]) -> float:
    """OpenAI's own header holds milliseconds, and the standard one seconds or a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(amount := float(headers[name])):
                return amount * unit
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return 0.0


class RateLimiter:
    """Spaces requests evenly, since providers enforce a minute's limit over shorter spans too."""

    def __init__(self, requests_per_minute: float | None, tokens_per_minute: float | None) -> None:
        self._seconds_a_request = 60 / requests_per_minute if requests_per_minute else 0.0
        self._seconds_a_token = 60 / tokens_per_minute if tokens_per_minute else 0.0
        self._usual_tokens: float | None = None
        self._queue = asyncio.Lock()
        self._next_by_requests = self._next_by_tokens = self._paused_until = 0.0
        self._pause = FIRST_PAUSE
        self._refused_since: float | None = None
        self._has_warned = False

    async def turn(self, is_cancelled: Callable[[], bool]) -> float:
        """Wait until a request may be sent, and return the tokens that are reserved for it."""
        async with self._queue:
            while (wait := self._next_start() - monotonic()) > 0 and not is_cancelled():
                await asyncio.sleep(min(wait, 1))  # a reply may bring the start forward
            reserved = self._usual_tokens or FIRST_GUESS
            self._next_by_requests = monotonic() + self._seconds_a_request
            self._next_by_tokens = monotonic() + reserved * self._seconds_a_token
        return reserved

    def answered(self, reserved: float, tokens: int) -> None:
        """Record a reply. `tokens` is 0 if the server does not count them."""
        self._pause, self._refused_since = FIRST_PAUSE, None
        if tokens:
            self._usual_tokens = 0.8 * (self._usual_tokens or tokens) + 0.2 * tokens
            self._next_by_tokens += (tokens - reserved) * self._seconds_a_token

    def refused(self, said: str, wait: float, others_in_flight: bool) -> None:
        """Pause all requests. Raise `UserError` if the limit lasts too long to wait for."""
        now = monotonic()
        if self._refused_since is None:
            self._refused_since = now
        if wait > MAX_WAIT:
            cause = f"its rate limit asks for a pause of {wait / 60:.0f} minutes"
        elif now - self._refused_since > MAX_WAIT and not others_in_flight:
            cause = f"its rate limit has let no request through for {MAX_WAIT:g} s"
        else:
            self._hold_back(now, wait, said)
            return
        raise UserError(f"{cause} ({said}).\nThe replies so far are saved: run again later.")

    def _hold_back(self, now: float, wait: float, said: str) -> None:
        if now >= self._paused_until:  # requests that were refused together count once
            self._paused_until = now + self._pause
            self._pause = min(2 * self._pause, MAX_PAUSE)
        self._paused_until = max(self._paused_until, now + wait)
        log.log(
            logging.INFO if self._has_warned else logging.WARNING,
            "Slowing down for a rate limit (%s). `requests_per_minute` and `tokens_per_minute` "
            "keep a model within it.",
            said,
        )
        self._has_warned = True

    def _next_start(self) -> float:
        return max(self._next_by_requests, self._next_by_tokens, self._paused_until)
