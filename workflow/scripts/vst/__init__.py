"""The library behind the workflow.

The names in `__all__` are its whole public Python interface: see docs/extending.md. They are
imported on first use, because a job's environment has only the libraries that the job needs.
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vst.methods.context import Context, without_thinking
    from vst.records import Grade, Item, Picture, Reference, Reply
    from vst.tools.page import Arguments, Finding, Page

__version__ = "0.2.0"

SNAKEFILE = Path(__file__).parents[3] / "Snakefile"  # in a checkout and in a wheel alike

__all__ = [
    "SNAKEFILE",
    "Arguments",
    "Context",
    "Finding",
    "Grade",
    "Item",
    "Page",
    "Picture",
    "Reference",
    "Reply",
    "without_thinking",
]


def __getattr__(name: str) -> object:
    if name in ("Grade", "Item", "Picture", "Reference", "Reply"):
        from vst import records

        return vars(records)[name]
    if name in ("Arguments", "Finding", "Page"):
        from vst.tools.page import Arguments, Finding, Page

        return {"Arguments": Arguments, "Finding": Finding, "Page": Page}[name]
    if name in ("Context", "without_thinking"):
        from vst.methods.context import Context, without_thinking

        return Context if name == "Context" else without_thinking
    raise AttributeError(f"vst has no public name '{name}'; it has {', '.join(__all__)}")
