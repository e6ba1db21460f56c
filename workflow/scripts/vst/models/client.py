"""The one way to ask a model."""

import asyncio
import logging
import os
from collections import defaultdict
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from typing import Any, NoReturn, Self

import httpx
from tenacity import (
    AsyncRetrying,
    RetryCallState,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)

from vst.cache import Cache
from vst.errors import NoReply, UserError
from vst.images.store import ImageStore
from vst.models.engines import Server, serve
from vst.models.job import ModelJob
from vst.models.model import Installation
from vst.models.request import Request, body, budget, cache_key
from vst.models.response import CONTEXT_REMEDY, PassingFault, read_reply
from vst.records import Reply

log = logging.getLogger(__name__)

BACK_OFF = wait_exponential(multiplier=0.5, max=30) + wait_random(0, 0.5)
LONGEST_WAIT = 300.0
FAILURES_IN_A_ROW = 32


class Client:
    """Answers from the cache, and reaches or starts the server only at the first miss."""

    def __init__(self, job: ModelJob) -> None:
        self.label = job.label
        self.model = model = job.model
        self.installation = Installation.load(job.installation) if job.installation else None
        self.cache = Cache(job.cache / "replies")
        self.store = ImageStore(job.images)
        # One more than the server takes, so that a request is ready when a slot frees.
        self.workers = model.requests_at_once + 1
        self.allow_errors = job.allow_errors
        self.sent = 0
        self._failures_in_a_row = 0
        self._secret = os.environ.get(model.api_key_env or "", "").strip() or None
        self._resources = AsyncExitStack()
        self._slots = asyncio.Semaphore(model.requests_at_once)
        self._one_per_key: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._connection: asyncio.Task[tuple[Server, httpx.AsyncClient]] | None = None
        self._context: int | None = None
        self._lost: UserError | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._resources.aclose()
        log.info("%s: %d requests sent", self.label, self.sent)

    async def ask(
        self, request: Request, usable: Callable[[Reply], bool] = lambda reply: True
    ) -> Reply:
        """Raise `NoReply` if this request fails, and `UserError` if every request would.

        A reply that is not `usable` is given, but not kept.
        """
        revision = self.installation.revision if self.installation else self.model.revision
        key = cache_key(self.model, revision, request)
        async with self._one_per_key[key]:
            stored = await asyncio.to_thread(self.cache.get, key)
            if stored is None:
                reply = await self._fetch_or_give_up(request)
                if not usable(reply):
                    return reply
                stored = await asyncio.to_thread(self.cache.put, key, reply.model_dump())
        return Reply.model_validate(stored)

    async def _fetch_or_give_up(self, request: Request) -> Reply:
        """A job that will fail anyway need not first send a failing server all its items."""
        try:
            reply = await self._fetch(request)
        except NoReply as error:
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= FAILURES_IN_A_ROW and not self.allow_errors:
                self._give_up(
                    f"{FAILURES_IN_A_ROW} requests in a row failed, the last with {error}"
                )
            raise
        self._failures_in_a_row = 0
        return reply

    async def _fetch(self, request: Request) -> Reply:
        if request.images and self.installation and not self.installation.sees_images:
            self._give_up("it takes no images. Name a vision-language model for this role.")
        self._connection = self._connection or asyncio.create_task(self._connect())
        server, http = await self._connection
        retrying = AsyncRetrying(
            retry=retry_if_exception_type((PassingFault, httpx.RequestError)),
            stop=stop_after_attempt(self.model.retries + 1),
            wait=_wait,
            reraise=True,
        )
        async with self._slots:
            fields = await asyncio.to_thread(body, self.model, request, self.store)
            try:
                reply: Reply = await retrying(self._post, server, http, fields)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                self._give_up(_unreachable(server, error))
            except httpx.TimeoutException:
                raise NoReply(f"no reply in {self.model.timeout:g} s. Raise `timeout`.") from None
            except httpx.RequestError as error:
                raise NoReply(f"the connection broke ({error!r})") from None
        self._check_budget(request, reply)
        served = server.serves or reply.served
        return reply.model_copy(update={"served": served, "device": server.device})

    async def _post(self, server: Server, http: httpx.AsyncClient, fields: dict[str, Any]) -> Reply:
        if self._lost:
            raise self._lost
        try:
            server.check_alive()
            self.sent += 1
            return read_reply(await http.post("chat/completions", json=fields), self._secret)
        except UserError as error:
            self._give_up(str(error))

    async def _connect(self) -> tuple[Server, httpx.AsyncClient]:
        if self.model.api_key_env and not self._secret:
            self._give_up(
                f"the variable {self.model.api_key_env} is not set. Export the key in it."
            )
        try:
            server = await self._resources.enter_async_context(serve(self.model, self.installation))
        except UserError as error:
            self._give_up(str(error))
        http = httpx.AsyncClient(
            base_url=server.url,
            headers={"Authorization": f"Bearer {self._secret}"} if self._secret else {},
            timeout=httpx.Timeout(self.model.timeout, connect=10),
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
            trust_env=not server.is_loopback,  # a cluster's proxy cannot reach our loopback
        )
        await self._resources.enter_async_context(http)
        try:
            # Not every server lists its models, and vLLM alone gives their context.
            with suppress(httpx.ReadTimeout, httpx.RemoteProtocolError, httpx.ReadError):
                self._context = _context(await http.get("models", timeout=10), self.model.name)
        except httpx.RequestError as error:
            self._give_up(_unreachable(server, error))
        return server, http

    def _check_budget(self, request: Request, reply: Reply) -> None:
        """vLLM shrinks a budget to fit its context, which would look like the model's failure."""
        room = (self._context or 0) - (reply.input_tokens or 0)
        if self._context and reply.finish_reason == "length" and room < budget(self.model, request):
            raise NoReply(
                f"the context of {self._context} tokens left only {room} of the "
                f"{budget(self.model, request)} allowed for the reply. {CONTEXT_REMEDY}"
            )

    def _give_up(self, cause: str) -> NoReturn:
        self._lost = self._lost or UserError(f"Model '{self.label}' ({self.model.name}): {cause}")
        raise self._lost from None


def _wait(state: RetryCallState) -> float:
    fault = state.outcome.exception() if state.outcome else None
    asked = fault.wait if isinstance(fault, PassingFault) else 0.0
    return max(BACK_OFF(state), min(asked, LONGEST_WAIT))


def _unreachable(server: Server, error: Exception) -> str:
    cause = str(error) or type(error).__name__
    return f"cannot reach {server.url} ({cause}).\nStart the server, or correct `base_url`."


def _context(listing: httpx.Response, name: str) -> int | None:
    with suppress(ValueError, KeyError, TypeError):
        for card in listing.json()["data"]:
            if card["id"] == name:
                return int(card["max_model_len"])
    return None
