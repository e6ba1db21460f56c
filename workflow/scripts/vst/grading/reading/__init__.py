"""How a careful person reads a reply. The graders share this; it never sees the right answer."""

from typing import NamedTuple


class Reading(NamedTuple):
    """What a reply commits to. A `value` of None is a commitment to no single answer."""

    value: str | None
    rule: str
    span: str
