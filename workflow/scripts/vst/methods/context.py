"""All that a method has while it works on one item, and the record of what it did."""

from collections.abc import Sequence

from pydantic import JsonValue

from vst.hashing import seed_for
from vst.methods.graph import Graph
from vst.methods.settings import MethodJob
from vst.methods.toolbox import Toolbox
from vst.methods.view import CUT, compact_view, whole_words
from vst.models.client import Client
from vst.models.request import Request, frame
from vst.prompts import render
from vst.records import Evidence, Item, Picture, Reply, Step
from vst.replies.thinking import split
from vst.tools.finding import Finding


class Context:
    def __init__(
        self, item: Item, job: MethodJob, client: Client | None, toolbox: Toolbox | None
    ) -> None:
        self.item = item
        self.job = job
        self.graph = Graph(job.budgets.characters)
        self.steps: list[Step] = []
        self._client = client
        self._toolbox = toolbox

    @property
    def client(self) -> Client:
        assert self._client, "the method's line in METHODS names no prompts"
        return self._client

    @property
    def toolbox(self) -> Toolbox:
        assert self._toolbox, "the method's line in METHODS lacks uses_tools"
        return self._toolbox

    def view(self) -> Evidence:
        numbers = [picture.number for picture in self.item.images]
        return compact_view(self.graph.nodes, numbers, self.job.budgets)

    def capped(self, tokens: int) -> int:
        """A budget for evidence never exceeds the model's own."""
        return min(tokens, self.client.model.max_tokens)

    async def ask(
        self,
        template: str,
        values: dict[str, object],
        images: Sequence[Picture],
        max_tokens: int | None,
        *,
        about: str | None = None,
        schema: dict[str, JsonValue] | None = None,
    ) -> Reply:
        """Ask the VLM and record the step. The seed comes from `about`, or else from the item."""
        subject = about or (self.item.benchmark, self.item.id, len(self.steps))
        request = Request(
            prompt=render(self.job.prompts, template, **values),
            seed=seed_for(self.job.seed, subject, template),
            images=tuple(images),
            max_tokens=max_tokens,
            schema=schema,
        )
        reply = await self.client.ask(request)
        frames = [frame(self.client.model, picture) for picture in images]
        resized = {sent.picture.number: sent.size for sent in frames if not sent.is_original}
        self.steps.append(
            Step(purpose=template, model=self.client.label, reply=reply, resized=resized)
        )
        return reply


def as_finding(reply: Reply) -> Finding:
    """Turn what a VLM saw into evidence: without its thinking, and marked if it was cut short."""
    _, text, cut = split(reply)
    if not cut:
        return Finding(text=text)
    return Finding(text=whole_words(text) + CUT if text else "", doubts=("truncated",))
