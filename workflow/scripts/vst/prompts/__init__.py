"""The prompts: Jinja2 templates beside this file, each of which a study can replace."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from jinja2 import Environment, StrictUndefined, Template, TemplateError

from vst.errors import UserError
from vst.records import LETTERS

SHIPPED = {file.stem: file for file in sorted(Path(__file__).parent.glob("*.j2"))}

_ENVIRONMENT = Environment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
_ENVIRONMENT.globals["letters"] = LETTERS


def read(name: str, replaced: Mapping[str, Path]) -> str:
    """Give the text of the template `name`: the study's own, if it has one."""
    file = replaced.get(name, SHIPPED[name])
    try:
        source = file.read_text(encoding="utf-8-sig")
        _compile(source)
    except (OSError, UnicodeError, TemplateError) as error:
        raise UserError(f"prompts.{name}: cannot use {file} as a template: {error}") from None
    return source


def render(templates: Mapping[str, str], name: str, /, **values: object) -> str:
    try:
        return _compile(templates[name]).render(values).strip()
    except TemplateError as error:
        given = ", ".join(values) or "no values"
        raise UserError(f"prompts.{name}: {error}. This template is given {given}.") from None


@cache
def _compile(source: str) -> Template:
    return _ENVIRONMENT.from_string(source)
