"""The graders that a bundle names. One that it brings along is a stranger's code."""

from collections.abc import Collection
from pathlib import Path

from vst.errors import UserError
from vst.grading import adopt
from vst.manifest import Manifest
from vst.own import OwnFile, is_own


def adopt_own(graders: Collection[str], manifest: Manifest, folder: Path, trusted: bool) -> None:
    """Make ready those of `graders` that are the study's own files, which lie in `folder`."""
    names = sorted(filter(is_own, graders))
    for name in names:
        source = manifest.own_files.get(name)
        if source is None or (folder / name).read_bytes() != source.encode():
            raise UserError(
                f"The bundle's {name!r} is not the grader that its manifest records, so it was "
                "not run. Get the bundle again."
            )
    if names and not trusted:
        raise UserError(
            "The bundle is graded by its maker's own code, which would run with all your rights. "
            f"Nothing was run.\nUnpack the bundle and read {', '.join(map(repr, names))}. If you "
            "trust it, verify again with --trust-code."
        )
    adopt([OwnFile(path=folder / name, text=manifest.own_files[name]) for name in names])
