"""The benchmarks. A built-in one is a module that is a `Loader`, and a line in this table."""

from importlib import import_module
from typing import cast

from vst.benchmarks.entries import BenchmarkSettings, Loader

BUILT_IN = {
    "calibration": "vst.benchmarks.calibration",
}


def loader(name: str, settings: BenchmarkSettings) -> Loader:
    module = "vst.benchmarks.item_file" if settings.file else BUILT_IN[name]
    return cast(Loader, import_module(module))
