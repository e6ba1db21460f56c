"""V1: a caption that depends on the image alone, after Prism (arXiv 2406.14544)."""

from vst.methods.context import Context, as_finding
from vst.methods.view import CAPTION


async def run(context: Context) -> None:
    budget = context.capped(context.job.budgets.caption_tokens)
    for picture in context.item.images:
        reply = await context.ask("v1", {}, [picture], budget, about=picture.hash)
        context.graph.add(CAPTION, picture.number, as_finding(reply), reply=reply)
