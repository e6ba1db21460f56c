"""The files that docs/extending.md shows, so that tests run just what users read."""

import re

from support.workflow import REPOSITORY

PAGE = REPOSITORY / "docs" / "extending.md"


def examples():
    return dict(re.findall(r'```python title="(.+?)"\n(.*?)```', PAGE.read_text(), re.DOTALL))


def write_examples(folder):
    for name, text in examples().items():
        if "/" not in name:
            (folder / name).write_text(text)
