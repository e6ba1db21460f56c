"""Search the live web through SerpAPI or SearXNG. Each query is sent once, and then cached."""

import asyncio
import os
import re
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, Self
from weakref import WeakValueDictionary

import aiohttp
from pydantic import BaseModel, JsonValue, ValidationError

from vst.errors import NoReply, UserError
from vst.models.transport import (
    ApiKey,
    TemporaryError,
    error_for_status,
    open_session,
    quote,
    send,
    with_retries,
)
from vst.papers.mfcl.search import Found, Page
from vst.papers.mfcl.settings import Search
from vst.storage.cache import Cache
from vst.storage.hashing import digest

LONGEST_QUERY = 500  # characters; SerpAPI's limit for DuckDuckGo
CHECK_ADDRESS = "Check `search.base_url`."


class Web:
    def __init__(self, settings: Search, cache: Path, cached_only: bool = False) -> None:
        self.settings = settings
        self.service = SERVICES[settings.backend]
        self.base_url = str(settings.base_url or self.service.base_url).rstrip("/")
        self.cache = Cache(cache / "searches")
        self.cached_only = cached_only
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._one_per_key: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._http: aiohttp.ClientSession | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self._http:
            await self._http.close()

    async def search(self, query: str) -> Found:
        settings, query = self.settings, query[:LONGEST_QUERY]
        key = digest(settings.backend, settings.region, settings.snapshot, query)
        async with self._one_per_key.setdefault(key, asyncio.Lock()):
            found: Found | None = await asyncio.to_thread(self.cache.get, key, Found)
            if found is None:
                fetched = await self._fetch(query)
                found = await asyncio.to_thread(self.cache.put, key, fetched.model_dump(), Found)
        assert found
        pages = tuple(
            page.model_copy(update={"text": page.text[: settings.snippet_characters]})
            for page in found.pages[: settings.results]
        )
        return found.model_copy(update={"pages": pages})

    async def _fetch(self, query: str) -> Found:
        if self.cached_only:
            raise NoReply("the search is not in the cache")
        backend = self.settings.backend
        # The key is read only here, so that a rerun from the cache needs none.
        variable = self.settings.api_key_env if self.service.needs_key else None
        key = ApiKey(variable, self.settings.base_url)
        try:
            # The slot is held between tries, so that a rate limit slows all searches.
            async with self._slots:
                pages = await with_retries(self.settings.retries, lambda: self._get(query, key))
        except NoReply as error:
            raise NoReply(f"the search by {backend} failed: {quote(str(error), key)}") from None
        except UserError as error:
            raise UserError(f"search: {error}") from None
        date = datetime.now(UTC).date().isoformat()
        return Found(query=query, backend=backend, date=date, pages=tuple(pages))

    async def _get(self, query: str, key: ApiKey) -> list[Page]:
        self._http = self._http or open_session(self.base_url)
        url = f"{self.base_url}/{self.service.path}"
        parameters = self.service.parameters(query, self.settings)
        try:
            response = await send(self._http, url, self.settings.timeout, query=parameters)
        except TimeoutError:
            raise TemporaryError("no response in time. Raise `search.timeout`.") from None
        except aiohttp.ClientError as error:
            # The error's message may quote the URL, which holds the key.
            raise TemporaryError(f"{type(error).__name__}. {CHECK_ADDRESS}") from None
        if response.status != 200:
            raise error_for_status(
                response, key, self.service.if_refused, if_not_found=CHECK_ADDRESS
            )
        try:
            pages = self.service.pages(response.content)
        except ValidationError:
            raise TemporaryError("the response is not the service's JSON") from None
        return [Page(**{name: key.hide_in_reply(text) for name, text in page}) for page in pages]


class Service(NamedTuple):
    """What a search service is sent, and how its response is read."""

    base_url: str | None
    path: str
    parameters: Callable[[str, Search], dict[str, str]]
    pages: Callable[[bytes], list[Page]]  # reads the body of a response with HTTP 200
    if_refused: str  # advice to the user
    needs_key: bool = False


class SerpResult(BaseModel):
    title: str | None = None
    link: str | None = None
    snippet: str | None = None


class SerpMetadata(BaseModel):
    status: str = ""


class SerpResponse(BaseModel):
    search_metadata: SerpMetadata = SerpMetadata()
    organic_results: list[SerpResult] = []
    error: str = ""


def _parameters_for_serpapi(query: str, settings: Search) -> dict[str, str]:
    key = os.environ[settings.api_key_env].strip()
    return {"engine": "duckduckgo", "q": query, "kl": settings.region or "wt-wt", "api_key": key}


def _read_serpapi(content: bytes) -> list[Page]:
    """A search that finds nothing also has an `error`, but has not failed."""
    response = SerpResponse.model_validate_json(content)
    is_done = (
        response.search_metadata.status == "Success" or "returned any results" in response.error
    )
    if not response.organic_results and not is_done:
        raise TemporaryError(response.error or "the response holds no results and no status")
    return [
        Page(title=result.title or "", url=result.link or "", text=result.snippet or "")
        for result in response.organic_results
    ]


class SearxResult(BaseModel):
    title: str | None = None
    url: str | None = None
    content: str | None = None


class SearxResponse(BaseModel):
    results: list[SearxResult]
    unresponsive_engines: list[JsonValue] = []


def _parameters_for_searxng(query: str, settings: Search) -> dict[str, str]:
    # With these characters a query could choose the engine, or be redirected to another site.
    plain = re.sub(r"(?<!\S)[!:<]+", "", query)
    language = {"language": settings.region} if settings.region else {}
    return {"q": plain, "format": "json"} | language


def _read_searxng(content: bytes) -> list[Page]:
    """SearXNG returns HTTP 200 and no results when the engines behind it have blocked it."""
    response = SearxResponse.model_validate_json(content)
    if not response.results and response.unresponsive_engines:
        raise TemporaryError(f"no results, and engines failed: {response.unresponsive_engines}")
    return [
        Page(title=result.title or "", url=result.url or "", text=result.content or "")
        for result in response.results
    ]


SERVICES = {
    "serpapi": Service(
        "https://serpapi.com",
        "search.json",
        _parameters_for_serpapi,
        _read_serpapi,
        "Check the key in the variable that `search.api_key_env` names.",
        needs_key=True,
    ),
    "searxng": Service(
        None,
        "search",
        _parameters_for_searxng,
        _read_searxng,
        "Add json to `search.formats` in the instance's settings.yml.",
    ),
}
