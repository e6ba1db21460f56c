"""The paths that use tools: T0, T1 and Full. They run in the OCR engine's environment."""

import asyncio
from typing import Any, NamedTuple

from PIL import Image

from vst.answers.tool_calls import Call
from vst.methods.agent import Action, BadTarget, Observation, act, find_box, find_frame
from vst.methods.context import Context, as_finding
from vst.methods.toolbox import ToolError
from vst.models.coordinates import box_unit, seen_frame
from vst.records import Box, Node, Picture, Reply
from vst.tools import LOOK, ROUTER, SUMMARY, TERMINATE
from vst.tools.page import Arguments, Finding


class T0:
    """Plain OCR text."""

    async def run(self, context: Context) -> None:
        for picture in context.item.images:
            finding, failed = await context.toolbox.use("ocr", picture, Arguments())
            context.graph.add("ocr", picture.number, finding, failed=failed)


class T1:
    """The structured tools that the router picks for the image."""

    async def run(self, context: Context) -> None:
        for picture in context.item.images:
            try:
                calls = await context.toolbox.route(picture)
            except ToolError as error:
                context.graph.add(ROUTER, picture.number, error.finding, failed=True)
                continue
            for iteration, (tool, arguments) in enumerate(calls, start=1):
                finding, failed = await context.toolbox.use(tool, picture, arguments)
                context.graph.add(tool, picture.number, finding, iteration=iteration, failed=failed)


class Full:
    """A VLM, the translator, gathers evidence with tools, after SeeingEye (arXiv 2510.25092)."""

    async def run(self, context: Context) -> None:
        translator = Translator(context)
        await act(translator.ask, translator.actions, context.steps, context.job.budgets.steps)


class Crop(NamedTuple):
    image: Image.Image
    picture: Picture


class Translator:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.model = context.client.model
        self.frames = [seen_frame(self.model, picture) for picture in context.item.images]
        self.tools = tools = context.toolbox.tools
        look = "describe a box closely, or answer the text about it"
        stop = "stop, with a short summary of the evidence as text"
        self.actions = [
            *(Action(name, tool.purpose, tool.needs, self.use) for name, tool in tools.items()),
            Action(LOOK, look, (), self.use, accepts=("box", "text")),
            Action(TERMINATE, stop, (), self.stop, accepts=("text",)),
        ]

    async def ask(self, step: int, feedback: str | None) -> Reply:
        context, budgets = self.context, self.context.job.budgets
        values = {
            "item": context.item,
            "actions": self.actions,
            "frames": self.frames,
            "boxes": box_unit(self.model),
            "evidence": context.view().text,
            "feedback": feedback,
            "step": step,
            "steps": budgets.steps,
        }
        budget = context.capped(budgets.step_tokens)
        return await context.ask_from(
            "translator", values, context.item.images, budget, schema=self._schema()
        )

    async def use(self, call: Call, step: int) -> Observation:
        """Run a tool, and add what it finds to the graph."""
        graph = self.context.graph
        needs = ("box", "text") if call.tool == LOOK else self.tools[call.tool].needs
        given = {name: call.arguments[name] for name in needs if call.arguments.get(name)}
        text = str(given["text"]) if "text" in given else None
        try:
            seen = find_frame(call.arguments.get("image"), self.frames)
        except BadTarget as error:
            return Observation(f"nothing was done: {error}", wasted=True)
        picture = seen.picture
        try:
            thousandths = box_unit(self.model) == "thousandths"
            box = find_box(given["box"], seen, thousandths) if "box" in given else None
        except BadTarget as error:
            finding = Finding(text=str(error), doubts=("bad_crop",))
            graph.add(call.tool, picture.number, finding, iteration=step, failed=True)
            return Observation(f"{call.tool} failed: {error}", wasted=True)

        crop = await asyncio.to_thread(self._crop, picture, box) if box else None
        reply, failed = None, False
        if call.tool == LOOK:
            reply = await self._look(crop.picture if crop else picture, text, is_crop=bool(crop))
            finding = as_finding(reply)
        else:
            arguments = Arguments(box=box, text=text)
            finding, failed = await self.context.toolbox.use(call.tool, picture, arguments)
        node = graph.add(
            call.tool,
            picture.number,
            finding.model_copy(update={"box": box or finding.box}),
            iteration=step,
            failed=failed,
            crop=crop.image if crop else None,
            crop_path=self.context.client.store.name(crop.picture.hash) if crop else None,
            reply=reply,
        )
        return _result(node)

    async def stop(self, call: Call, step: int) -> Observation:
        summary = Finding(text=str(call.arguments.get("text", "")))
        self.context.graph.add(SUMMARY, None, summary, iteration=step)
        return Observation("ended", ends=True)

    async def _look(self, picture: Picture, question: str | None, is_crop: bool) -> Reply:
        budget = self.context.capped(self.context.job.budgets.caption_tokens)
        values = {"question": question, "is_crop": is_crop}
        return await self.context.ask_from("look", values, [picture], budget)

    def _crop(self, picture: Picture, box: Box) -> Crop:
        image = self.context.open_image(picture).crop(box)
        # It is normalised already, which `store_image` would do again.
        return Crop(image, self.context.client.store.add(image, picture.number))

    def _schema(self) -> dict[str, Any]:
        box = {"type": "array", "items": {"type": "number"}, "minItems": 4, "maxItems": 4}
        return {
            "type": "object",
            "properties": {
                "tool": {"enum": [action.name for action in self.actions]},
                "image": {"enum": [frame.picture.number for frame in self.frames]},
                "box": box,
                "text": {"type": "string"},
            },
            "required": ["tool", "image"] if len(self.frames) > 1 else ["tool"],
            "additionalProperties": False,
        }


def _result(node: Node) -> Observation:
    if "duplicate" in node.quality_reasons:
        return Observation(f"{node.tool} found nothing new; call another tool", wasted=True)
    if not node.claim:
        return Observation(f"{node.tool} found nothing; call another tool", wasted=node.failed)
    reasons = f" ({', '.join(node.quality_reasons)})" if node.quality_reasons else ""
    return Observation(f"{node.tool} added evidence of quality {node.quality}{reasons}")
