"""Run the tools in threads, so that they use every core and hold up no request to a model."""

import asyncio
import logging
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import cache, partial
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import Any, NamedTuple

from pydantic import Json

from vst.errors import NoReply, UserError, unknown
from vst.images.store import ImageStore
from vst.jobs import usable_cores
from vst.methods.settings import ToolJob
from vst.plugins import Plugin, stem
from vst.records import TOOL_ERROR, Item, Picture
from vst.storage.cache import Cache
from vst.storage.hashing import digest
from vst.storage.timings import Timings
from vst.tools import ROUTER, ToolEntry
from vst.tools.engines import open_engine
from vst.tools.page import Arguments, Finding, Page
from vst.tools.plugin import with_plugins

log = logging.getLogger(__name__)

TOOLS_FOLDER = Path(__file__).parents[1] / "tools"
# After a failure, a tool is tried on up to this many images of the benchmark.
TRIAL_IMAGES = 20
# These are not the fault of one image, so they stop the run at once.
NOT_OF_A_TOOL = (NoReply, UserError, OSError, ImportError, MemoryError)


class Outcome(NamedTuple):
    finding: Finding
    failed: bool = False


class ToolError(Exception):
    @property
    def finding(self) -> Finding:
        return Finding(text=str(self), doubts=(TOOL_ERROR,))


class Toolbox:
    def __init__(self, job: ToolJob, items: Sequence[Item], threads: int) -> None:
        """`items` are those of all shards."""
        self.code = job.code
        self.tools = with_plugins(job.plugins)
        self.plugins = {stem(file.name): file for file in job.plugins}
        self.cache = Cache(job.cache / "tools")
        self.engine = None if job.cached_only else open_engine(job.engine, job.languages)
        # Cached, so that `vst check` can find this engine's findings without having the engine.
        note = digest(job.code, job.engine, job.languages)
        if self.engine:
            self.cache.put(note, self.engine.identity, str)
        self.identity = self.engine.identity if self.engine else str(self.cache.get(note, str))
        self.store = ImageStore(job.images)
        self._threads = usable_cores(threads)
        self._pool = ThreadPoolExecutor(self._threads)
        self._timings = Timings(job.cache, job.engine)
        self._lock_of: Callable[[str], Lock] = cache(lambda key: Lock())
        self._items = items
        self._trials: dict[tuple[str, str], Awaitable[None]] = {}

    async def read(self, picture: Picture) -> None:
        """Put the picture's words and plain text in the cache, so that no GPU waits for them."""
        await self.use("ocr", picture, Arguments())

    async def route(self, picture: Picture) -> list[tuple[str, Arguments]]:
        """Name T1's tools for the picture, or raise `ToolError`."""
        async with self._as_tool_error(ROUTER, picture):
            calls = await self._route(picture)
        for name, file in self.plugins.items():
            task = ["applies", file.version]
            if await self._cached(picture, task, partial(_applies, file, self.tools[name]), bool):
                calls.append((name, Arguments()))
        return calls

    async def use(self, name: str, picture: Picture, arguments: Arguments) -> Outcome:
        self._check(name, picture, arguments)
        try:
            async with self._as_tool_error(name, picture):
                return Outcome(await self._find(name, picture, arguments))
        except ToolError as error:
            return Outcome(error.finding, failed=True)

    async def _route(self, picture: Picture) -> Any:
        def plan(page: Page) -> list[tuple[str, str]]:
            from vst.tools.router import route  # it brings OpenCV, which the VLM paths do without

            return [(name, arguments.model_dump_json()) for name, arguments in route(page)]

        shape = list[tuple[str, Json[Arguments]]]
        return await self._cached(picture, "route", self._timed(picture, "route", plan), shape)

    async def _find(self, name: str, picture: Picture, arguments: Arguments) -> Any:
        file = self.plugins.get(name)

        def run(page: Page) -> str:
            if file:
                return _run_plugin(file, page, arguments).model_dump_json()
            return self.tools[name].load().run(page, arguments).model_dump_json()

        task = [file.version if file else name, arguments.model_dump()]
        return await self._cached(picture, task, self._timed(picture, name, run), Json[Finding])

    @asynccontextmanager
    async def _as_tool_error(self, tool: str, picture: Picture) -> AsyncIterator[None]:
        """A failure on some images fails only their nodes. A failure on all stops the run."""
        try:
            yield
        except NOT_OF_A_TOOL:
            raise
        except Exception as error:
            log.warning("%s failed on image %s: %r", tool, picture.hash[:12], error)
            log.info("Its traceback:", exc_info=True)
            shown_by = [item for item in self._items if picture in item.images]
            # An image that a method has made belongs to no item.
            for benchmark in dict.fromkeys(item.benchmark for item in shown_by or self._items):
                if (tool, benchmark) not in self._trials:
                    self._trials[tool, benchmark] = asyncio.create_task(self._try(tool, benchmark))
                await self._trials[tool, benchmark]
            raise ToolError(repr(error)) from None

    async def _try(self, tool: str, benchmark: str) -> None:
        """Raise `UserError` unless the tool works on some image of the benchmark.

        We choose the images and the arguments, so that neither the shard nor a model decides.
        """
        items = [item for item in self._items if item.benchmark == benchmark]
        pictures = {picture.hash: picture for item in items for picture in item.images}
        causes = []
        for _, picture in sorted(pictures.items())[:TRIAL_IMAGES]:
            try:
                if tool == ROUTER:
                    await self._route(picture)
                else:
                    plain: dict[str, Any] = {"box": (0, 0, picture.width, picture.height)}
                    given = {need: plain.get(need, "total") for need in self.tools[tool].needs}
                    await self._find(tool, picture, Arguments(**given))
            except NOT_OF_A_TOOL:
                raise
            except Exception as error:
                causes.append(_cause(error))
            else:
                return
        if causes:
            raise UserError(
                f"The tool {tool} failed on every image of {benchmark} that it was tried on "
                f"({len(causes)} of {len(pictures)}): {causes[0]}\n"
                "Scores without its evidence would be too low, so the run stops. The job's log has "
                "the traceback. Fix or report the error, or leave out the methods that use tools."
            )

    def _check(self, name: str, picture: Picture, arguments: Arguments) -> None:
        if name not in self.tools:
            raise ValueError(unknown("tool", name, self.tools))
        needs = self.tools[name].needs
        if {key for key, value in arguments if value} != {*needs}:
            raise ValueError(f"{name} takes {' and '.join(needs) or 'no arguments'}")
        left, top, right, bottom = arguments.box or (0, 0, 1, 1)
        if not (0 <= left < right <= picture.width and 0 <= top < bottom <= picture.height):
            raise ValueError(f"the box {arguments.box} is empty, or not within the image")

    def _timed(
        self, picture: Picture, name: str, work: Callable[[Page], object]
    ) -> Callable[[Page], object]:
        def timed(page: Page) -> object:
            began = monotonic()
            found = work(page)
            self._timings.note(picture.hash, name, (monotonic() - began) / self._threads)
            return found

        return timed

    async def _cached(
        self, picture: Picture, task: object, work: Callable[[Page], object], shape: object
    ) -> Any:
        key = digest(self.code, self.identity, picture.hash, task)

        def cached() -> Any:
            with self._lock_of(key):
                stored = self.cache.get(key, shape)
                if stored is None:
                    if self.engine is None:
                        raise NoReply("the finding is not in the cache")
                    page = Page(self.store.open(picture), self.engine, self.cache)
                    stored = self.cache.put(key, work(page), shape)
            return stored

        return await asyncio.get_running_loop().run_in_executor(self._pool, cached)


def _applies(file: Plugin, entry: ToolEntry, page: Page) -> bool:
    with file.blamed():
        applies = getattr(file.module(), "applies", None)
        if applies and entry.needs:
            raise ValueError("T1 gives no arguments, so a tool with `needs` can have no `applies`")
        return bool(applies and applies(page))


def _run_plugin(file: Plugin, page: Page, arguments: Arguments) -> Finding:
    with file.blamed():
        finding = file.module().run(page, arguments)
        if not isinstance(finding, Finding):
            raise TypeError(f"`run` must return a vst.Finding, not {finding!r}")
    if TOOL_ERROR in finding.doubts:
        raise RuntimeError(finding.text or TOOL_ERROR)
    return finding


def _cause(error: Exception) -> str:
    """Name the error and its place in the tools' code, since the router calls other tools."""
    places = [
        f" (in {Path(frame.filename).relative_to(TOOLS_FOLDER.parent)}, line {frame.lineno})"
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(TOOLS_FOLDER)
    ]
    return f"{type(error).__name__}: {error}{places[-1] if places else ''}"
