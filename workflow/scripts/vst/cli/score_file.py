"""Read the scores for `vst profile`, and refuse whatever would silently give a wrong number."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

from vst.datasets.columns import BadColumns, Layout, lacking, plain_name
from vst.datasets.entries import CommandOptions
from vst.datasets.formats import read_all
from vst.datasets.rows import Row
from vst.errors import UserError, error_list, unknown
from vst.records import (
    BASE,
    CHAIN,
    MACRO,
    NOT_ASKED,
    ORACLE,
    SKIPPED,
    SOLVED,
    STATUSES,
    UNSOLVED,
    Score,
)
from vst.storage.tables import FORMULA, SCORE_COLUMNS

NEEDED = ("benchmark", "id", "method", "score")
COLUMNS = (*SCORE_COLUMNS, "image")
TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
WHOLE_NUMBER = re.compile(r"(\d{1,15})(\.0{1,2})?")
# What R, pandas and spreadsheets write for an empty cell.
NOTHING = ("", "na", "nan", "n/a", "#n/a", "null", "none")

Rows = Sequence[tuple[str, Score]]  # each with its place in the file

# The names that the tables give a meaning to.
KNOWN_NAMES = {
    "method": (*CHAIN, "P0-silent", "D0", "D1"),
    "perturbation": (BASE,),
    "benchmark": (),
}
RESERVED_NAMES = {"method": UNSOLVED, "benchmark": MACRO}


class ScoreLayout(Layout):
    def is_header(self, names: Sequence[str]) -> bool:
        return len(set(COLUMNS).intersection(map(plain_name, names))) >= 2

    def locate(self, names: Iterable[str]) -> dict[str, int]:
        plain = [plain_name(name) for name in names]
        for name in COLUMNS:
            if plain.count(name) > 1:
                raise BadColumns(f"has more than one column `{name}`; remove all but one")
            # Ignoring it would mix placebos or perturbed images with the other rows.
            if name not in plain and name not in NEEDED and f"{name}s" in plain:
                raise BadColumns(f"has a column `{name}s`; rename it to `{name}`, or remove it")
        return {name: plain.index(name) for name in COLUMNS if name in plain}

    def require(self, names: Sequence[str]) -> dict[str, int]:
        places = self.locate(names)
        if missing := [name for name in self.needs if name not in places]:
            raise BadColumns(
                f"{lacking(missing, names)}. It needs a row for each item and method, "
                f"with the columns {', '.join(NEEDED)}"
            )
        return places


def read_scores(file: Path, encoding: str | None = None) -> list[Score]:
    """Return every row in order, or raise one error that lists all problems."""
    options = CommandOptions(encoding=encoding)
    placed = read_all(file, ScoreLayout(NEEDED), lambda row: (row.place, _score(row)), options)
    if problems := list(_problems_between_rows(placed)):
        raise error_list(file, problems)
    if not placed:
        raise UserError(f"{file} holds no scores.")
    return [score for _, score in placed]


def _score(row: Row) -> Score:
    names = {name: _text(row, name) for name in ("benchmark", "id", "method")}
    row.errors += [f"has no `{name}`; fill it in" for name, text in names.items() if not text]
    status = _text(row, "status").lower() or "ok"
    score = _fraction(row, "score")
    _check_status(row, status)
    if score and status in STATUSES and status not in ("ok", "error"):
        row.errors.append(
            f"a reply that is {status} scores 0, not {score:g}; correct one of the two"
        )
    return Score.model_validate(
        names
        | {
            "category": _text(row, "category"),
            "image_hash": _text(row, "image_hash") or _text(row, "image") or names["id"],
            "perturbation": _text(row, "perturbation") or BASE,
            "placebo": _truth(row, "placebo"),
            "repeat": _whole_number(row, "repeat") or 0,
            "status": status if status in (*STATUSES, *NOT_ASKED) else "error",
            "parsed": _text(row, "parsed") or None,
            "score": score,
            "official_score": _fraction(row, "official_score"),
            "input_tokens": _whole_number(row, "input_tokens"),
            "output_tokens": _whole_number(row, "output_tokens"),
            "leak": _truth(row, "leak"),
        }
    )


def _check_status(row: Row, status: str) -> None:
    has_score = _text(row, "score").lower() not in NOTHING
    if status in NOT_ASKED:
        if has_score:
            row.errors.append(f"an attempt that is {status} has no `score`; correct one of the two")
    elif status not in STATUSES:
        row.errors.append(unknown("status", status, STATUSES))
    elif status == "error" and has_score:
        row.errors.append("an error is never counted as right or wrong; leave its `score` empty")
    elif status != "error" and not has_score:
        row.errors.append(
            "has no `score`; give 0 for a wrong or unusable reply, or `status` error for none"
        )


def _text(row: Row, name: str) -> str:
    """Remove the apostrophe that our CSV files put before text that looks like a formula."""
    text = normalize("NFC", row.text(name).strip())
    return text[1:] if text.startswith("'") and re.match(FORMULA, text[1:]) else text


def _fraction(row: Row, name: str) -> float | None:
    text = _text(row, name).lower()
    if text in NOTHING:
        return None
    if text in ("true", "false"):
        return float(TRUTHS[text])
    digits = text.removesuffix("%").rstrip()
    if not NUMBER.fullmatch(digits):
        row.errors.append(f"`{name}` is '{text}'; give a number from 0 to 1")
        return None
    value = float(digits.replace(",", ".")) / (100 if text.endswith("%") else 1)
    if not 0 <= value <= 1:
        remedy = "divide percentages by 100" if value > 1 else "rescale it"
        row.errors.append(f"`{name}` is {text}, but an item's score runs from 0 to 1; {remedy}")
    return value


def _truth(row: Row, name: str) -> bool:
    text = _text(row, name).lower().removesuffix(".0")
    if text and text not in TRUTHS:
        row.errors.append(f"`{name}` is '{text}'; give true or false")
    return TRUTHS.get(text, False)


def _whole_number(row: Row, name: str) -> int | None:
    text = _text(row, name)
    if match := WHOLE_NUMBER.fullmatch(text):
        return int(match[1])
    if text.lower() not in NOTHING:
        row.errors.append(f"`{name}` is '{text}'; give a whole number, in digits alone")
    return None


def _problems_between_rows(rows: Rows) -> Iterator[str]:
    for column in KNOWN_NAMES:
        yield from _misnamed(rows, column)
    yield from _duplicates(rows)
    yield from _inconsistent_items(rows)
    yield from _placebos_without_path(rows)
    yield from _skipped_but_unsolved(rows)
    yield from _paths_without_shared_items(rows)


def _without_typos(name: str, column: str) -> str:
    """Remove what a typing error might change: case, spaces, punctuation and O for 0."""
    name = normalize("NFKC", name).casefold().rstrip(".,;:")
    if column == "method":
        name = re.sub(r"^([ptvd])o\b", r"\g<1>0", name)
    # Between digits a hyphen tells models apart, such as 2-7b and 27b.
    return re.sub(r"(?<!\d)[\s_-]|[\s_-](?!\d)", "", name)


def _misnamed(rows: Rows, column: str) -> Iterator[str]:
    places: dict[str, str] = {}
    for place, score in rows:
        places.setdefault(getattr(score, column), place)
    spellings = {_without_typos(name, column): name for name in KNOWN_NAMES[column]}
    for name, place in places.items():
        usual = spellings.setdefault(_without_typos(name, column), name)
        if name == RESERVED_NAMES.get(column):
            yield f"{place}: the tables use the name '{name}' themselves; rename this {column}"
        elif name != usual:
            yield (
                f"{place}: the {column} '{name}' would be counted apart from '{usual}'; "
                f"write '{usual}' throughout, or give it a clearly different name"
            )
        elif column == "method" and "placebo" in name.casefold():
            yield (
                f"{place}: '{name}' would count as a separate method; "
                "give its path as `method`, and true in a column `placebo`"
            )


def _duplicates(rows: Rows) -> Iterator[str]:
    places: dict[tuple[object, ...], str] = {}
    for place, score in rows:
        first = places.setdefault(score.key, place)
        if first != place:
            yield (
                f"{place}: item '{score.id}' has a score for {score.method} already ({first}); "
                "remove one, or tell them apart by a column `repeat`, `placebo` or `perturbation`"
            )


def _inconsistent_items(rows: Rows) -> Iterator[str]:
    firsts: dict[tuple[str, str, str], tuple[str, Score]] = {}
    for place, score in rows:
        first_place, first = firsts.setdefault(score.place, (place, score))
        for column, name in (("category", "category"), ("image_hash", "image")):
            if getattr(score, column) != getattr(first, column):
                yield (
                    f"{place}: item '{score.id}' has another {name} than in {first_place}; "
                    "give each item one id, and the same values in all its rows"
                )


def _placebos_without_path(rows: Rows) -> Iterator[str]:
    real = {(s.benchmark, s.perturbation, s.method) for _, s in rows if not s.placebo}
    problems: dict[str, str] = {}
    for place, score in rows:
        if score.placebo and score.method == "P0":
            problems.setdefault("P0 has no evidence, and so no placebo; remove these rows", place)
        elif score.placebo and (score.benchmark, score.perturbation, score.method) not in real:
            problem = f"{score.method} has a placebo but no real score on {score.benchmark}; add it"
            problems.setdefault(problem, place)
    yield from (f"{place}: {problem}" for problem, place in problems.items())


def _skipped_but_unsolved(rows: Rows) -> Iterator[str]:
    order = (*CHAIN, ORACLE)
    solved = {s.key for _, s in rows if (s.score or 0) >= SOLVED}
    for place, score in rows:
        if score.status == SKIPPED:
            earlier = order[: order.index(score.method)] if score.method in order else ()
            if solved.isdisjoint((*score.place, path, False, score.repeat) for path in earlier):
                yield (
                    f"{place}: {score.method} skipped item '{score.id}', but no earlier path of "
                    "the chain solves it; keep the rows of all paths, with their scores"
                )


def _paths_without_shared_items(rows: Rows) -> Iterator[str]:
    """Find a path that shares no item with the others, as when one numbers its ids differently."""
    runs: dict[tuple[str, str], dict[str, set[tuple[str, int]]]] = defaultdict(dict)
    places: dict[tuple[str, str, str], str] = {}
    for place, score in rows:
        if score.method in CHAIN and not score.placebo:
            subset = (score.benchmark, score.perturbation)
            runs[subset].setdefault(score.method, set()).add((score.id, score.repeat))
            places.setdefault((*subset, score.method), place)
    for subset, paths in runs.items():
        (first, items), *others = paths.items()
        for path in (path for path, its_items in others if its_items.isdisjoint(items)):
            yield (
                f"{places[(*subset, path)]}: {path} shares no item with {first} on {subset[0]}; "
                "give an item the same `id`, and number its repeats alike, on every path"
            )
