"""What a method can use while it works on one item, and the record of what it did."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from PIL import Image
from pydantic import JsonValue

from vst.answers.thinking import split
from vst.errors import NoReply, UserError, unknown
from vst.images.decode import decode
from vst.images.store import ImageStore, encode
from vst.methods.evidence import CUT, Graph, compact_view, whole_words
from vst.methods.settings import MethodJob
from vst.methods.toolbox import Toolbox
from vst.models.client import Client
from vst.models.request import Request, frame
from vst.prompts import render
from vst.records import Box, Evidence, Item, Picture, Reply, Step
from vst.storage.hashing import SEEDS, seed_for
from vst.tools import CAPTION
from vst.tools.page import Arguments, Finding


class Kit(NamedTuple):
    """What the items of a job share."""

    job: MethodJob
    options: Any  # an instance of the method's `options` class
    clients: Mapping[str, Client]  # by role
    toolbox: Toolbox | None
    equipment: Any


class Context:
    """docs/extending.md lists the members on which plugins may rely."""

    def __init__(self, item: Item, kit: Kit) -> None:
        self.item = item
        self.job, self.options, self.clients, self._toolbox, self.equipment = kit
        self.graph = Graph(self.job.budgets.characters)
        self.steps: list[Step] = []
        self.details: dict[str, JsonValue] = {}
        # Kept, so that a plugin cannot catch an error and still be scored.
        self.error: NoReply | UserError | None = None
        self._store = ImageStore(self.job.images)
        self._asked = 0

    @property
    def client(self) -> Client:
        return self.clients["vlm"]

    @property
    def toolbox(self) -> Toolbox:
        if not self._toolbox:
            raise UserError(f"{self.job.method} uses a tool, so it must declare `uses_tools`.")
        return self._toolbox

    def view(self) -> Evidence:
        """Return the evidence so far, as the reasoner would get it."""
        numbers = [picture.number for picture in self.item.images]
        budgets = self.job.budgets
        labelled = budgets.quality_labels in ("all", self.job.method)
        return compact_view(self.graph.nodes, numbers, budgets, labelled) if numbers else Evidence()

    def capped(self, tokens: int) -> int:
        """Limit a budget for evidence to the VLM's `max_tokens`."""
        return min(tokens, self.client.model.max_tokens)

    def open_image(self, picture: Picture) -> Image.Image:
        return self._store.open(picture)

    def store_image(self, image: Image.Image, number: int = 1) -> Picture:
        return self._store.add(decode(encode(image)), number)

    def prompt(self, template: str = "d1", /, **values: object) -> str:
        return render(self.job.prompts, template, **{"item": self.item} | values)

    async def use_tool(
        self, name: str, picture: Picture, *, box: Box | None = None, text: str | None = None
    ) -> Finding:
        with self._keeping_errors():
            finding, failed = await self.toolbox.use(name, picture, Arguments(box=box, text=text))
        return finding.model_copy(update={"text": ""}) if failed else finding

    def add_evidence(
        self, picture: Picture, found: Reply | Finding | str, source: str = "note"
    ) -> None:
        if picture.number not in [image.number for image in self.item.images]:
            raise ValueError(f"the item has no image {picture.number}")
        if isinstance(found, Reply):
            self.graph.add(CAPTION, picture.number, as_finding(found), reply=found)
        elif isinstance(found, str):
            self.graph.add(source, picture.number, Finding(text=found))
        else:
            self.graph.add(source, picture.number, found)

    async def ask_from(
        self,
        template: str,
        values: Mapping[str, object],
        images: Sequence[Picture],
        max_tokens: int | None,
        **more: Any,
    ) -> Reply:
        """Ask a model, with the prompt rendered from a template."""
        prompt = self.prompt(template, **values)
        return await self.ask(prompt, images, max_tokens, purpose=template, **more)

    async def ask(
        self,
        prompt: str,
        images: Sequence[Picture] = (),
        max_tokens: int | None = None,
        *,
        role: str = "vlm",
        system: str | None = None,
        temperature: float | None = None,
        purpose: str = "ask",
        about: object = None,
        **request: Any,
    ) -> Reply:
        """Ask a model and record the step. `request` holds further fields of the `Request`.

        The seed comes from `about`, or else from the item and the number of calls so far.
        """
        images = tuple(images)
        if not all(isinstance(each, Picture) for each in images):
            raise TypeError("`images` is a list of Pictures; `store_image` makes one from Pillow's")
        subject = about or (self.item.benchmark, self.item.seed_id, self._asked)
        self._asked += 1
        seed = (seed_for(self.job.seed, subject, purpose) + self.item.repeat) % SEEDS
        request |= {"system": system, "temperature": temperature}
        with self._keeping_errors():
            if role not in self.clients:
                raise UserError(f"{self.job.method} asks an {unknown('role', role, self.clients)}")
            client = self.clients[role]
            reply = await client.ask(Request(prompt, seed, images, max_tokens, **request))
        frames = [frame(client.model, picture) for picture in images]
        resized = {sent.picture.number: sent.size for sent in frames if not sent.is_original}
        self.steps.append(Step(purpose=purpose, model=client.label, reply=reply, resized=resized))
        return reply

    @contextmanager
    def _keeping_errors(self) -> Iterator[None]:
        try:
            yield
        except (NoReply, UserError) as error:
            if not isinstance(self.error, UserError):  # that one stops the run, so it stays
                self.error = error
            raise


def without_thinking(reply: Reply) -> str:
    return split(reply).answer


def as_finding(reply: Reply) -> Finding:
    """Turn what a VLM saw into evidence: without its thinking, and marked if it was cut short."""
    _, text, cut = split(reply)
    if not cut:
        return Finding(text=text)
    return Finding(text=whole_words(text) + CUT if text else "", doubts=("truncated",))
