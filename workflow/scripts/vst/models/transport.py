"""The one way to speak HTTP, to a model's server or to a search service."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from io import BytesIO
from typing import NamedTuple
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
from vst.models.api_key import ApiKey
from vst.models.pace import PATIENCE

BACK_OFF = wait_exponential(multiplier=0.5, max=30) + wait_random(0, 0.5)
LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
# Under the 5 s after which uvicorn closes an idle connection, perhaps just as we use it.
IDLE_SECONDS = 2
CONNECT_SECONDS = 10


class Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes
    seconds: float

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")


class PassingFault(NoReply):
    """Worth another try, after `wait` seconds if the server named a time."""

    def __init__(self, message: str, wait: float = 0.0) -> None:
        super().__init__(message)
        self.wait = wait


class RateLimit(PassingFault):
    """Says nothing against the request, and holds for all the others too."""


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
) -> Answer:
    """POST the body or, without one, GET. A redirect is not followed, as a key would go along."""
    start = time.monotonic()
    async with session.request(
        "POST" if body else "GET",
        url,
        params=query,
        data=BytesIO(body) if body else None,
        headers=headers,  # not the session's own, which aiohttp shows to a proxy too
        timeout=aiohttp.ClientTimeout(total=timeout, sock_connect=CONNECT_SECONDS),
        allow_redirects=False,
    ) as response:
        content = await response.read()
    return Answer(response.status, response.headers, content, time.monotonic() - start)


def retrying(retries: int) -> AsyncRetrying:
    return AsyncRetrying(
        retry=retry_if_exception_type((PassingFault, aiohttp.ClientError, TimeoutError)),
        stop=stop_after_attempt(retries + 1),
        wait=_wait,
        reraise=True,
    )


def fault_of(answer: Answer, key: ApiKey, if_refused: str, if_not_found: str) -> Exception:
    """Tell by its status whether a failure passes, loses one request, or would lose them all."""
    status, said = answer.status, describe(answer, key)
    if status == 429:
        return RateLimit(said, _retry_after(answer.headers))
    if status in (408, 409) or status >= 500:
        return PassingFault(said, _retry_after(answer.headers))
    if status in (401, 403):
        return UserError(f"{said}\n{if_refused}")
    if status in (404, 405) or status < 400:
        return UserError(f"{said}\n{if_not_found}")
    return NoReply(said)


def describe(answer: Answer, key: ApiKey) -> str:
    return f"HTTP {answer.status}: {quote(answer.text, key)}"


def quote(text: str, key: ApiKey) -> str:
    return key.hide_in_error(" ".join(text.split())[:1000])[:300]


def _wait(state: RetryCallState) -> float:
    fault = state.outcome.exception() if state.outcome else None
    asked = fault.wait if isinstance(fault, PassingFault) else 0.0
    return max(BACK_OFF(state), min(asked, PATIENCE))


def _retry_after(headers: Mapping[str, str]) -> float:
    """OpenAI's own header holds milliseconds, and the standard one seconds or a date."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if math.isfinite(amount := float(headers[name])):
                return amount * unit
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return 0.0
