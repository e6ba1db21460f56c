"""`vst init`: a study and an item file to start from."""

import os
from contextlib import ExitStack
from pathlib import Path

from vst.errors import UserError

SAMPLE = Path(__file__).with_name("sample")
NEXT_STEPS = """\
Wrote mine.yaml, a study, and questions.csv, its items, with their images in sample-images/.

  vst check mine.yaml    # finds faults, and counts the calls and tokens to come
  vst run mine.yaml      # runs a small model on the CPU; the first run downloads about 2 GB

Then put your own questions in questions.csv, and your own models in mine.yaml."""


def write_sample(folder: Path) -> None:
    """Write all the files, or none."""
    sources = {folder / path.relative_to(SAMPLE): path for path in sorted(SAMPLE.rglob("*"))}
    if taken := [str(path) for path in sources if path.parent == folder and os.path.lexists(path)]:
        raise UserError(
            f"This folder already has {', '.join(taken)}, so nothing was written. "
            "Run vst init in an empty folder."
        )
    with ExitStack() as undo:
        for path, source in sources.items():
            if source.is_dir():
                path.mkdir()
                undo.callback(path.rmdir)
            else:
                path.touch(exist_ok=False)
                undo.callback(path.unlink)
                path.write_bytes(source.read_bytes())
        undo.pop_all()
