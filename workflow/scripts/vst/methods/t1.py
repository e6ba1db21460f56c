"""T1: the structured tools that the router picks for the image."""

from vst.methods.context import Context


async def run(context: Context) -> None:
    for picture in context.item.images:
        calls = await context.toolbox.route(picture)
        for iteration, (tool, arguments) in enumerate(calls, start=1):
            finding, failed = await context.toolbox.use(tool, picture, arguments)
            context.graph.add(tool, picture.number, finding, iteration=iteration, failed=failed)
