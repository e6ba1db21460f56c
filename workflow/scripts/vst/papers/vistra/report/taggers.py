"""Taggers side by side against reference tags: by model, by way of tagging and by prompt."""

from collections import Counter
from collections.abc import Iterator
from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from vst.papers.vistra.flowchart import INVALID, UNTAGGED, VALID, written
from vst.papers.vistra.report import agreement
from vst.papers.vistra.report.agreement import OUTCOMES, UNCHECKED
from vst.papers.vistra.settings import LabelSettings, Tagger, remark_name
from vst.papers.vistra.tagging import read_tagging
from vst.records import JUDGE, Result
from vst.report.contents import Plot
from vst.report.display import ATTEMPTS, Display, cells_of, column, with_bounds
from vst.report.figures import bars, canvas, style, text
from vst.results.outcome import Outcome
from vst.results.run import Run
from vst.results.scores import attempt_key
from vst.stats.grouping import ATTEMPT, SUBSET, Row, bounded, parts, table_by
from vst.wording import count, short_model, whole

TAGGER = ["tagger", "model", "mode", "prompt"]
READ = ["tagging", "tags", "fault"]
LISTED = [*ATTEMPT, "tagger", *READ, "reference_tags", "match"]
JUDGES_PROMPT = "the study's"
COLOURS = dict(zip(OUTCOMES, (style.ACCENT, style.WARNING, style.PLACEBO), strict=True))
ONE_PROMPT = "No tagger has a prompt of its own, so there are none to compare."
BY_RULE = "A trace with no tool is tagged by rule, and counts alike for every tagger."
NAME_INCHES = 2.6


def tagger_rows(run: Run, traces: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each tagger, the judge first, and each trace that has reference tags."""
    known = traces[traces["reference_tags"] != ""]
    if known.empty or run.manifest is None or JUDGE not in run.manifest.models:
        return known[:0].reindex(columns=list(dict.fromkeys([*known, *TAGGER, "match"])))
    taggers = _taggers(run.manifest.study)
    wanted = set(known[ATTEMPT].itertuples(index=False, name=None))
    read = [
        attempt_key(result) | tagger | _tags(result, tagger)
        for result in run.results()
        if tuple(getattr(result, key) for key in ATTEMPT) in wanted
        for tagger in taggers
    ]
    own = pd.DataFrame(read)[[*ATTEMPT, *TAGGER, *READ]]
    rows = known.drop(columns=["model", *READ]).merge(own, on=ATTEMPT)
    return rows.assign(match=agreement.agrees(rows))


def _taggers(study: Row) -> list[Row]:
    labels = LabelSettings.model_validate(study["labels"])
    taggers = {JUDGE: Tagger(), **labels.taggers}
    names = {tagger.model: study["models"][tagger.model]["name"] for tagger in taggers.values()}
    # Two entries may be one model at other settings.
    shared = {name for name, keys in Counter(names.values()).items() if keys > 1}
    return [
        {
            "tagger": name,
            "model": names[each.model] + f" ({each.model})" * (names[each.model] in shared),
            "mode": each.tagging or labels.tagging,
            "prompt": ", ".join(sorted(t.file for t in each.prompts.values())) or JUDGES_PROMPT,
        }
        for name, each in taggers.items()
    ]


def _tags(result: Result, tagger: Row) -> Row:
    name = "tags" if tagger["tagger"] == JUDGE else remark_name(tagger["tagger"])
    remark = next((each for each in result.remarks if each.labeller == name), None)
    if remark is None or remark.error:
        return {"tagging": UNTAGGED, "tags": "", "fault": ""}
    tags, fault, _ = read_tagging(result, remark.replies, tagger["mode"])
    return {"tagging": INVALID if fault else VALID, "tags": written(tags), "fault": fault or ""}


def table(rows: pd.DataFrame) -> pd.DataFrame:
    """The traces of all agents count together."""
    keys = [*SUBSET, *TAGGER]
    return table_by(rows, keys, _rates, [*keys, UNTAGGED, *agreement.COLUMNS])


def _rates(rows: pd.DataFrame) -> Iterator[Row]:
    compared = agreement.compared(rows)
    rates = next(agreement.rates(compared)) if len(compared) else {"attempts": 0, "no_tool": 0}
    yield rates | {UNTAGGED: len(rows) - len(compared)}


def by_prompt(rates: pd.DataFrame) -> pd.DataFrame:
    """A study lists earlier revisions of a prompt, so its own comes last."""
    prompts = sorted(rates["prompt"].unique(), key=lambda name: name == JUDGES_PROMPT)
    rows = rates.sort_values("prompt", key=lambda names: names.map(prompts.index), kind="stable")
    columns = [*SUBSET, *TAGGER, "attempts", *bounded("match_rate")]
    return rows[columns] if len(prompts) > 1 else rows[columns][:0]


MODEL = column("Model", "model", str)
MODE = column("Tagging", "mode", str)
PROMPT = column("Prompt", "prompt", str)
DISPLAY = Display(
    "The taggers side by side",
    "Percentages of all agents' traces that have reference tags, with 95% intervals. Only the "
    f"tags of the judge are used in the other tables. {BY_RULE}",
    cells_of(
        "trace_taggers", column("Tagger", "tagger", str), MODEL, MODE, PROMPT, *agreement.SHOWN[:-2]
    ),
    words=5,
    if_empty=UNCHECKED,
)
PROMPTS_DISPLAY = Display(
    "The taggers' prompts",
    "The percentage of the traces whose tags match the reference tags, with 95% intervals. "
    f"{BY_RULE}",
    cells_of("trace_prompts", PROMPT, MODEL, MODE, ATTEMPTS, with_bounds("Match", "match_rate")),
    words=4,
    if_empty=ONE_PROMPT,
)


def cautions(outcome: Outcome) -> Iterator[str]:
    missing = outcome["trace_taggers"].groupby("tagger", sort=False)[UNTAGGED].sum()
    for tagger, traces in missing.drop(JUDGE, errors="ignore").items():
        if traces:
            yield (
                f"The tagger {tagger} gave no reply on {count(traces, 'trace')}, so its rates are "
                "not of the same traces as the others'."
            )


def _series(rows: pd.DataFrame) -> pd.Series:
    return rows["model"].map(short_model) + ", " + rows["mode"]


def _draw_taggers(outcome: Outcome) -> Figure:
    rates = outcome["trace_taggers"]
    if rates.empty:
        return canvas.empty(UNCHECKED)
    subsets = canvas.subsets(rates.assign(name=rates["tagger"].astype(str) + ": " + _series(rates)))
    heights = [canvas.rows_height(list(t["name"]), NAME_INCHES, 0.22) for t in subsets.values()]
    figure = canvas.canvas(style.PAGE, sum(heights) + 0.5 * len(subsets) + 0.25)
    grid = figure.subplots(len(subsets), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (title, rows) in zip(grid, subsets.items(), strict=True):
        shares = pd.DataFrame({name: rows[f"{name}_rate"].to_numpy() for name in OUTCOMES})
        bars.stack(axes, shares, COLOURS, least_labelled=4)
        canvas.name_rows(axes, list(rows["name"]), NAME_INCHES)
        sizes = dict(enumerate(map(whole, rows["attempts"])))
        canvas.side_column(axes, sizes, "Traces", striped=False)
        axes.set_title(text.name(title, 3.2, lines=1, bold=True))
    grid[-1].set_xlabel("Share of the traces with reference tags (%)")
    canvas.legend(figure, canvas.swatches(COLOURS, str.capitalize))
    if rates["no_tool"].any():
        canvas.note(figure, BY_RULE)
    return figure


def _draw_prompts(outcome: Outcome) -> Figure:
    rates = outcome["trace_prompts"]
    if rates.empty:
        return canvas.empty(ONE_PROMPT)
    prompts = list(rates["prompt"].unique())
    rates = rates.assign(series=_series(rates), place=rates["prompt"].map(prompts.index))
    colours = style.colours(rates["series"])
    markers = dict(zip(colours, cycle(style.MARKERS), strict=False))
    subsets = canvas.subsets(rates)
    figure = canvas.canvas(style.PAGE, 2.1 * len(subsets) + 0.3)
    grid = figure.subplots(len(subsets), squeeze=False)[:, 0]
    for axes, (title, rows) in zip(grid, subsets.items(), strict=True):
        for key, line in parts(rows, ["series"]):
            name = key["series"]
            places = line["place"] + 0.3 * ((list(colours).index(name) + 0.5) / len(colours) - 0.5)
            match, low, high = (line[each].astype(float) for each in bounded("match_rate"))
            axes.vlines(places, low, high, color=colours[name], linewidth=0.5)
            axes.plot(places, match, color=colours[name], marker=markers[name], clip_on=False)
        room = (style.PAGE - 0.8) / len(prompts) - 0.05
        axes.set_xticks(range(len(prompts)), [text.name(each, room, lines=3) for each in prompts])
        axes.set(xlim=(-0.5, len(prompts) - 0.5), ylim=(0, 100), ylabel="Match (%)")
        axes.grid(True, axis="y")
        axes.set_title(text.name(title, 3.2, lines=1, bold=True))
    grid[-1].set_xlabel("Prompt")
    canvas.legend(figure, {name: canvas.dot(colours[name], markers[name]) for name in colours})
    note = canvas.interval_note(rates, "match_rate", "match_rate_low")
    canvas.note(figure, note.replace("Lines", "Vertical lines"))
    return figure


PLOT = Plot(
    _draw_taggers,
    "How often each tagger's tags match the reference tags, differ from them, or are invalid.",
)
PROMPTS_PLOT = Plot(
    _draw_prompts,
    "How often the tags match the reference tags, for each prompt. A line joins the taggers that "
    "differ only in their prompt.",
)
