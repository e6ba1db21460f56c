"""The partition: each item goes to the first path of the chain that solves it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from vst.papers.vision_stripping.profile import unsolved
from vst.papers.vision_stripping.profile.chain import ITEM_COLUMNS, Chain, not_run, on_benchmarks
from vst.records import CHAIN, SOLVED, UNSOLVED
from vst.report.contents import ItemKey, Plot, item_keys
from vst.report.display import NOTES, PATH, Display, N, bounds, cells_of, column
from vst.report.figures import canvas, style, text
from vst.report.figures.bars import stack
from vst.results.outcome import Outcome
from vst.stats.grouping import BY_METHOD, SUBSET, Row, bounded, table_of
from vst.wording import interval, number, signed, subset_name

COLUMNS = [
    *(*BY_METHOD, "n", "share", "low", "high", "placebo", *bounded("net")),
    *("shapley", "unique", "note"),
]
NEEDS_ALL = "the empty cells need chain: all"

# In the figure: the thickness of a share's bar, and the thickness and look of its placebo's strip.
BAR = 0.52
STRIP = 0.17
LUCK: dict[str, Any] = {
    "facecolor": "white",
    "edgecolor": style.INK,
    "hatch": "////////",
    "linewidth": 0.4,
}
# The parts of Unsolved are pale, so that none is taken for a path.
CAUSE_COLOURS = dict(
    zip(unsolved.CAUSES, ("#C5E8DC", "#EBCBDD", "#F7D9C0", style.FAINT), strict=True)
)


def partition(chains: Sequence[Chain]) -> pd.DataFrame:
    """Return the percentage of items that each path is the first to solve (see `Chain.first`)."""
    return table_of(((chain.key, _shares(chain)) for chain in chains), COLUMNS)


def _shares(chain: Chain) -> Iterator[Row]:
    for path in chain.paths:
        yield {
            **_share(chain, path),
            **({} if chain.cut_short else _in_any_order(chain, path)),
            **(_net(chain, path) if path in chain.placebos else {}),
            "note": "" if path in ("P0", *chain.placebos) else "no placebo",
        }
    missing = not_run([path for path in CHAIN if path not in chain.paths])
    if chain.cut_short:
        yield _share(chain, UNSOLVED) | {"note": "; ".join(filter(None, [missing, NEEDS_ALL]))}
    else:
        yield _share(chain, UNSOLVED) | _unsolved_by_luck(chain) | {"note": missing}


def _in_any_order(chain: Chain, path: str) -> Row:
    solvers = chain.solved.sum(axis="columns")
    return {
        "shapley": chain.percent(chain.solved[path] / solvers.clip(lower=1)),
        "unique": chain.percent(chain.solved[path] & (solvers == 1)),
    }


def _share(chain: Chain, method: str) -> Row:
    return chain.estimate(chain.first == method).row("share") | {"method": method}


def _net(chain: Chain, path: str) -> Row:
    """Compare a path with its placebo, on the items that the earlier real paths did not solve."""
    lucky = (chain.placebos[path] >= SOLVED) & chain.left_for(path)
    net = chain.estimate((chain.first == path).astype(int) - lucky.astype(int), bounds=(-1, 1))
    return {"placebo": chain.percent(lucky), **net.beside("net")}


def _unsolved_by_luck(chain: Chain) -> Row:
    """Return what P0 and the placebos leave unsolved, if every path with evidence has one."""
    blind = pd.concat([chain.scores.filter(["P0"]), chain.placebos], axis="columns")
    if chain.placebos.empty or list(blind.columns) != chain.paths:
        return {}
    return {"placebo": chain.percent((blind < SOLVED).all(axis="columns"))}


def first_successes(chains: Sequence[Chain]) -> pd.DataFrame:
    tables = [chain.items.assign(method=chain.first) for chain in chains]
    columns = [*ITEM_COLUMNS, "method"]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns)


def first_paths(outcome: Outcome) -> dict[ItemKey, dict[int, str]]:
    """Return the path that solves each item first, by repeat."""
    if outcome["gains"].empty:  # P0 alone is a baseline, not a chain
        return {}
    table = outcome["first_success"]
    firsts: dict[ItemKey, dict[int, str]] = defaultdict(dict)
    for key, repeat, path in zip(item_keys(table), table["repeat"], table["method"], strict=True):
        firsts[key][repeat] = path
    return firsts


DISPLAYS = {
    "partition": Display(
        "First-success partition",
        "Share is the percentage of items that a path is the first to solve. Placebo is what the "
        "path solves of the same remaining items with another item's evidence. Net is Share minus "
        "Placebo; do not add up the nets. For Unsolved, Placebo is what neither No image (P0) "
        "nor any placebo solves. Shapley divides each item equally among the paths that solve it. "
        "Unique counts the items that only this path solves. Those two are not corrected for luck.",
        cells_of(
            "partition",
            PATH,
            N,
            column("Share", "share"),
            bounds(),
            column("Placebo", "placebo"),
            column("Net", "net", signed),
            bounds("net_"),
            column("Shapley", "shapley"),
            column("Unique", "unique"),
            NOTES,
        ),
        words=2,
        if_empty="No path of the chain ran.",
        if_cut_short="The shares and nets are the same as with every item. Shapley, Unique and the "
        "placebo of Unsolved need every path on every item.",
    ),
}


def draw_partition(outcome: Outcome) -> Figure:
    table = outcome["partition"]
    if table.empty:
        return canvas.empty("No partition: no path of the chain ran.")
    if table["share"].isna().all():
        return canvas.empty("No partition: no item has a score on every path that ran.")
    subsets = canvas.subsets(table)
    shares, placebos = _by_path(subsets, "share"), _by_path(subsets, "placebo")
    luck = placebos.drop(columns=["P0", UNSOLVED], errors="ignore")

    names = [f"{text.name(name)}\nn = {rows['n'].max():,}" for name, rows in subsets.items()]
    row = 0.12 + style.LINE * max(name.count("\n") + 1 for name in names)
    figure = canvas.canvas(style.PAGE, 0.7 + row * len(names))
    axes = figure.subplots()
    causes, lucky_causes = _by_cause(outcome["unsolved"], subsets, shares[UNSOLVED])
    parts = shares if causes.empty else shares.drop(columns=UNSOLVED).join(causes)
    colours = {part: CAUSE_COLOURS.get(part) or style.COLOURS[part] for part in parts}
    stack(axes, parts, colours, least_labelled=3, thickness=BAR)
    canvas.name_rows(axes, list(subsets))
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.35)
    axes.grid(False)
    axes.set_xlabel("Items first solved by each path (%)")
    for y in shares.index[shares.isna().all(axis="columns")]:
        axes.text(1, y, "no item has a score on every path", va="center", color=style.MUTED)

    ceilings = {y: number(100 - share) for y, share in shares[UNSOLVED].items()}
    entries = canvas.swatches(colours, lambda part: _part_name(part, outcome))
    heading = "Ceiling"
    _underline_luck(axes, parts, luck.join(lucky_causes))
    if (lucky_causes > 0).any(axis=None):
        entries["Luck"] = Patch(**LUCK)
    elif luck.notna().any(axis=None):
        entries["Luck (placebo)"] = Patch(**LUCK)
    if placebos[UNSOLVED].notna().any():
        heading += "\n(placebo)"
        for y, left in placebos[UNSOLVED].items():
            ceilings[y] += f" ({number(100 - left)})"
    canvas.side_column(axes, ceilings, heading, striped=False)
    canvas.legend(figure, entries)
    notes = [_luck_note(shares, luck), *_not_run_notes(shares, list(subsets), outcome)]
    if not causes.empty:
        rest = shares[UNSOLVED][shares[UNSOLVED] > 0]
        axes.barh(rest.index, rest, BAR, 100 - rest, fill=False, ec=style.INK, clip_on=False)
        notes.append(_causes_note(outcome["unsolved"], lucky_causes))
    canvas.note(figure, " ".join(notes))
    return figure


def _by_path(subsets: dict[str, pd.DataFrame], value: str) -> pd.DataFrame:
    table = pd.DataFrame([rows.set_index("method")[value] for rows in subsets.values()])
    return table[[path for path in (*CHAIN, UNSOLVED) if path in table]].reset_index(drop=True)


def _by_cause(
    table: pd.DataFrame, subsets: dict[str, pd.DataFrame], rest: pd.Series
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each cause's share and its luck, or no columns if no unsolved item is explained."""
    rows = table.assign(luck=table["share"] * table["lucky"] / table["items"])[table["items"] > 0]
    if (rows["cause"] == unsolved.UNEXPLAINED).all():
        return pd.DataFrame(index=rest.index), pd.DataFrame(index=rest.index)
    places = {name: y for y, name in enumerate(subsets)}
    rows["y"] = [places[subset_name(*key)] for key in rows[SUBSET].to_numpy()]
    found = [cause for cause in unsolved.CAUSES if cause in set(rows["cause"])]
    wide = rows.pivot(index="y", columns="cause", values=["share", "luck"]).reindex(rest.index)
    return wide["share"][found], wide["luck"][found]


def _part_name(part: str, outcome: Outcome) -> str:
    if part not in unsolved.CAUSES:
        return outcome.method_name(part)
    if part == unsolved.BEYOND_TEXT and unsolved.EVIDENCE not in set(outcome["unsolved"]["cause"]):
        return f"{UNSOLVED}: VLM solves it"  # without Oracle, better text might too
    return f"{UNSOLVED}: {unsolved.NAMES[part]}"


def _causes_note(table: pd.DataFrame, luck: pd.DataFrame) -> str:
    words = f"Framed: {UNSOLVED}."
    if unsolved.EVIDENCE not in set(table["cause"]):
        words += " Without Oracle, poor evidence was not tested."
    else:
        words += " Poor evidence: a true description (Oracle) solves the item."
        if unsolved.BEYOND_TEXT in set(table["cause"]):
            words += " Beyond text: VLM (D1) does."
        if table["no_oracle"].any():
            words += " Some items have no description."
    if unsolved.BEYOND_TEXT not in set(table["cause"]):
        words += " VLM (D1) did not run."
    return words + " Hatched there: guesses." * bool((luck > 0).any(axis=None))


def _underline_luck(axes: Axes, shares: pd.DataFrame, luck: pd.DataFrame) -> None:
    """A strip stops at the end of its share, or it would seem to belong to the next path."""
    starts = shares.fillna(0).cumsum(axis="columns") - shares
    for path in luck:
        lengths = luck[path].clip(upper=shares[path])
        shown = lengths.index[lengths > 0]
        below = shown + (BAR + STRIP) / 2 + 0.02
        axes.barh(below, lengths[shown], STRIP, starts[path][shown], **LUCK)


def _luck_note(shares: pd.DataFrame, luck: pd.DataFrame) -> str:
    if luck.columns.empty:
        return "Lucky guesses count as solved."
    if luck.isna().all(axis=None):
        return "No placebo ran, so each share includes an unknown number of lucky guesses."
    words = "Hatched: what the path above it solves by luck, with another item's evidence."
    if not (luck > 0).any(axis=None):
        words += " Here the placebos solve nothing."
    if (luck > shares[luck.columns]).any(axis=None):
        words += " A strip that is longer than its share is cut to that length."
    if (luck.isna() & shares[luck.columns].notna()).any(axis=None):
        words += " Some paths had no placebo."
    return words


def _not_run_notes(shares: pd.DataFrame, names: list[str], outcome: Outcome) -> list[str]:
    """Name the paths without a share, which would otherwise look like paths that solved nothing."""
    absent = shares.reindex(columns=CHAIN).set_axis(names).dropna(how="all").isna()
    absent = absent.rename(columns=outcome.method_name)
    nowhere = absent.columns[absent.all()]
    gaps = [f"Not run: {', '.join(nowhere)}."] if len(nowhere) else []
    for name, lacks in absent.drop(columns=nowhere).iterrows():
        if lacks.any():
            gaps.append(f"Not run on {name}: {', '.join(lacks.index[lacks])}.")
    return gaps


PLOTS = {
    "partition": Plot(
        draw_partition,
        "The percentage of items that each path is the first to solve, from No image (P0) to "
        "Agent (Full), averaged over the repeats. The hatched strip under a share is luck: what "
        "the path solves of the same remaining items with another item's evidence. The ceiling is "
        "the percentage that at least one path solves. Where causes are known, the unsolved items "
        "are divided by them.",
    ),
}


def written_share(row: pd.Series) -> str:
    """Write a row's share for a sentence: 20.0% [13.3, 28.9]."""
    share = f"{number(row['share'])}%"
    return f"{share} {interval(row['low'], row['high'])}" if pd.notna(row["low"]) else share


def unsolved_sentence(shares: pd.DataFrame) -> str:
    """`shares` are the partition's rows for one benchmark, indexed by method."""
    rest = shares.loc[UNSOLVED]
    sentence = f"After all paths, {written_share(rest)} of the items stay unsolved"
    if pd.isna(rest["placebo"]):
        return f"{sentence}."
    return f"{sentence} ({number(rest['placebo'])}% with placebos as evidence)."


def cautions(outcome: Outcome) -> Iterator[str]:
    """Name the paths that did not run. A study with no path at all gets no caution."""
    table = outcome["partition"]
    benchmarks_lacking: dict[str, list[str]] = defaultdict(list)
    for (benchmark, _), rows in table.groupby(SUBSET, sort=False):
        if missing := [path for path in CHAIN if path not in set(rows["method"])]:
            benchmarks_lacking[", ".join(map(outcome.method_name, missing))].append(benchmark)
    for paths, benchmarks in benchmarks_lacking.items():
        where = on_benchmarks(list(dict.fromkeys(benchmarks)), table)
        yield f"Paths that did not run{where} are left out of the partition: {paths}."
