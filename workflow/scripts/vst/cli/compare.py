"""`vst compare`: runs side by side."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import wrap

import pandas as pd

from vst.compare import compare
from vst.compare.findings import findings
from vst.compare.setups import setup, what_changed
from vst.errors import UserError
from vst.records import CHAIN
from vst.results.entries import method_name
from vst.results.run import Run
from vst.stats.grouping import SUBSET, parts
from vst.stats.terms import FEW_IMAGES
from vst.storage.files import written_whole
from vst.storage.tables import write_table
from vst.wording import (
    MISSING,
    count,
    excerpt,
    interval,
    number,
    p_value,
    signed,
    subset_name,
    whole,
)

SETTINGS_SHOWN = 30
FLIPS_SHOWN = CHANGED_SHOWN = 10
WIDTH = 100


def compare_runs(folders: list[Path], out: Path | None) -> str:
    """Return the comparison with the first run as text. With `out`, also write the tables."""
    runs = _open(folders)
    tables = compare(runs)
    lines = list(_setup(tables["setup"]))
    baseline, *others = runs
    for name in others:
        own = {key: table[table["run"] == name] for key, table in tables.items()}
        lines += ["", f"{name} minus {baseline}, in points, with 95% intervals"]
        lines += [*_differences(own["differences"]), *_left_out(own["overlap"])]
        lines += _flips(own["flips"])
        cause = what_changed(setup({each: runs[each] for each in (baseline, name)}))
        lines += _profiles(own, cause)
    if out:
        _write(tables, list(runs), out)
    lines += [
        "",
        f"The whole tables are in {out}." if out else "--out DIR writes the whole tables.",
    ]
    return "\n".join(map(_printable, lines))


def _write(tables: dict[str, pd.DataFrame], runs: list[str], out: Path) -> None:
    from vst.compare.exhibits import draw_partitions, latex_tables  # slow to import

    out.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        write_table(table, out / f"{name}.csv")
    for name, latex in latex_tables(tables, runs).items():
        with written_whole(out / f"{name}.tex") as stream:
            stream.write(latex)
    draw_partitions(tables["partitions"], out)


def _open(folders: list[Path]) -> dict[str, Run]:
    places = [folder.resolve() for folder in folders]
    if len(places) < 2 or len(set(places)) < len(places):
        raise UserError("give two or more different folders of results, such as results/NAME.")
    names = [place.name for place in places]
    if len(set(names)) < len(names):
        names = [str(folder) for folder in folders]
    return {name: Run.open(folder) for name, folder in zip(names, folders, strict=True)}


def _setup(setups: pd.DataFrame) -> Iterator[str]:
    if setups.empty:
        yield "The set-ups are the same."
        return
    yield "The set-ups differ in"
    settings = setups.groupby("setting", sort=False)["text"].agg(list)
    rows = [[key, *(text or MISSING for text in texts)] for key, texts in settings.items()]
    yield from _aligned([["", *setups["run"].unique()], *rows[:SETTINGS_SHOWN]])
    if len(rows) > SETTINGS_SHOWN:
        yield f"  ... and {len(rows) - SETTINGS_SHOWN} more"


def _differences(differences: pd.DataFrame) -> Iterator[str]:
    is_cut = differences["note"] != ""
    cut, differences = differences.loc[is_cut, "method"].unique(), differences[~is_cut]
    rows = [["", "", "n", "before", "after", "difference", "interval", "p", "Holm", "flips"]]
    for row in differences.itertuples():
        about = [subset_name(row.benchmark, row.perturbation), row.method, whole(row.n)]
        scores = [number(row.baseline_score), number(row.score)]
        difference = [signed(row.difference), interval(row.low, row.high)]
        tests = [p_value(row.p), p_value(row.p_holm), f"+{row.gained} −{row.lost}"]
        rows.append([*about, *scores, *difference, *tests])
    yield from _aligned(rows)
    if differences["images"].lt(FEW_IMAGES).any():
        yield f"Some rows are based on fewer than {FEW_IMAGES} images, and so are uncertain."
    if len(cut):
        yield f"Not compared, as a run skipped solved items: {', '.join(cut)}. Use chain: all."


def _left_out(overlap: pd.DataFrame) -> Iterator[str]:
    for row in overlap.itertuples():
        reasons = (
            (row.changed, "with the same id but another image, question or answer"),
            (row.baseline_only, f"only in {row.baseline_run}"),
            (row.run_only, f"only in {row.run}"),
        )
        if cases := [f"{items:,} {reason}" for items, reason in reasons if items]:
            subset = subset_name(row.benchmark, row.perturbation)
            yield f"Items of {subset} left out: {'; '.join(cases)}."


def _flips(flips: pd.DataFrame) -> Iterator[str]:
    if flips.empty:
        yield "No item flipped."
        return
    yield f"Flipped replies ({min(len(flips), FLIPS_SHOWN)} of {len(flips)})"
    rows = []
    for row in flips.head(FLIPS_SHOWN).itertuples():
        before, after = row.baseline_parsed or row.baseline_status, row.parsed or row.status
        where = [subset_name(row.benchmark, row.perturbation), row.id, row.method]
        rows.append([*where, f"repeat {row.repeat}", row.flip, f"{before[:30]} -> {after[:30]}"])
    yield from _aligned(rows)


def _profiles(tables: dict[str, pd.DataFrame], cause: str) -> Iterator[str]:
    if tables["partitions"].empty and tables["differences"]["method"].isin(CHAIN).any():
        yield "The partitions cannot be compared, as no item has a score on the same first paths."
    for key, shares in parts(tables["partitions"], SUBSET):
        agreement, changed = (
            tables[name].merge(pd.DataFrame([key])) for name in ("agreement", "changed")
        )
        first = shares.iloc[0]
        yield ""
        yield f"Partitions of {subset_name(*key.values())}, in % of {count(first['n'], 'item')}"
        rows = [["", first["baseline_run"], first["run"], "difference", "interval", "Holm"]]
        for row in shares.itertuples():
            sides = [method_name(row.method), number(row.baseline_share), number(row.share)]
            test = [signed(row.difference), interval(row.low, row.high), p_value(row.p_holm)]
            rows.append([*sides, *test])
        yield from _aligned(rows)
        for sentence in findings(shares, agreement, cause):
            yield from wrap(sentence, WIDTH, subsequent_indent="  ")
        yield from _changed(changed)


def _changed(changed: pd.DataFrame) -> Iterator[str]:
    if changed.empty:
        yield "No item changed its path."
        return
    yield f"Items that changed their path ({min(len(changed), CHANGED_SHOWN)} of {len(changed)})"
    yield from _aligned(
        [
            [row.id, f"{row.baseline_method} -> {row.method}", excerpt(row.question, 70)]
            for row in changed.head(CHANGED_SHOWN).itertuples()
        ]
    )


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()


def _printable(line: str) -> str:
    """A reply or an id may hold a terminal's control codes."""
    return "".join(character if character.isprintable() else " " for character in line)
