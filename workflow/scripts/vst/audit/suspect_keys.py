"""Keys that may be wrong: tries that had the image's content agree on another answer."""

from collections.abc import Hashable
from math import log

import numpy as np
import pandas as pd

from vst.audit.open_keys import YES_OR_NO, Key, read_answer
from vst.audit.questions import Question
from vst.audit.tries import BLIND, SIGHTED, Benchmark
from vst.report.contents import ItemFlag
from vst.report.display import BENCHMARK, Column, Display, column, counts, written
from vst.results.outcome import Outcome
from vst.results.shown import spelled_out
from vst.wording import answer_name, count, excerpt, listing

COLUMNS = [
    *("benchmark", "perturbation", "id", "category", "question", "answer", "answer_text"),
    *(
        "parsed",
        "parsed_text",
        "paths",
        "replies",
        "tries",
        "key_tries",
        "strength",
        "accuracy",
        "sources_text",
    ),
]
LEAST_VOTERS = 2
MAJORITY = 0.5 + 1e-9  # of a source's tries
LEAST_STRENGTH = log(10)  # odds of ten to one
LEAST_SUPPORT = log(2)  # without the strongest voter, or a guesser could confirm its mistakes
# As shares of the tries that agree.
MOST_FOR_KEY, MOST_DISSENT = 0.25, 0.5
LEAST_COINCIDENCE = 0.05  # that a wrong answer to an open question is this very one
CATEGORY_PRIOR = 5  # a category's accuracy starts from the overall one, as if from so many items
SHOWN = 20  # of a benchmark, on the page


def label_errors(benchmark: Benchmark) -> pd.DataFrame:
    """Return the suspect keys, the strongest case first.

    This is a weighted vote: Nitzan and Paroush (1982), International Economic Review 23, 289-297.
    A source, which is a path or a model under one evidence, has one vote on an item. Its weight is
    the log of how much likelier the source is to give an answer if it is true than if it is not.
    That needs independent voters, so sources that only repeat a blind answer are one (`_voters`).
    """
    tries = _votes(benchmark)
    tries = tries.assign(voter=_voters(tries))[tries["evidence"] != BLIND]
    wrong = tries[~tries["right"] & tries["said"].notna()]
    if wrong.empty:
        return pd.DataFrame(columns=COLUMNS)
    tries = tries.assign(odds=_odds(tries, []), odds_against=_odds_against(tries))
    wrong = tries.loc[wrong.index].assign(coincidence=_coincidence(wrong))
    wrong["weight"] = _weight(wrong, "odds")
    answers = wrong.groupby(["id", "said"], sort=False).agg(
        coincidence=("coincidence", "first"), parsed=("answer", "first")
    )
    by_source = wrong.groupby(["id", "said", "voter", "source"])["weight"].sum()
    by_voter = by_source.groupby(["id", "said", "voter"]).max()
    answers["weight"] = by_voter.groupby(["id", "said"]).sum()
    answers["support"] = answers["weight"] - by_voter.groupby(["id", "said"]).max()
    best = answers.sort_values("weight", ascending=False, kind="stable").reset_index()
    best = best.drop_duplicates("id").set_index("id")

    tries = tries[tries["id"].isin(best.index)]
    tries = tries.assign(coincidence=tries["id"].map(best["coincidence"]))
    agrees = ~tries["right"] & (tries["said"] == tries["id"].map(best["said"]))
    against = _weight(tries, "odds_against").mask(agrees, 0)
    shares = tries[agrees].groupby(["id", "source", "voter"])["vote"].sum()
    agreeing = shares[shares > MAJORITY].reset_index().groupby("id")
    sources = agreeing["source"]
    sums = {"replies": agrees, "tries": 1, "key_tries": tries["right"], "dissent": against}
    sums["for_key"] = against.where(tries["right"], 0)
    sums["votes"], sums["key_votes"] = tries["vote"] * agrees, tries["vote"] * tries["right"]
    sums["accuracy"] = 100 * sums["votes"] * tries["odds"] / (1 + tries["odds"])
    table = best.join(pd.DataFrame(sums).groupby(tries["id"]).sum())
    table = table.assign(paths=sources.size(), strength=table["weight"] - table["dissent"])
    table["voters"] = agreeing["voter"].nunique()
    table["accuracy"] /= table["votes"]
    table = table[
        (table["voters"] >= LEAST_VOTERS)
        & (table["strength"] >= LEAST_STRENGTH)
        & (table["support"] >= LEAST_SUPPORT)
        & (table["for_key"] <= MOST_FOR_KEY * table["weight"])
        & (table["key_votes"] <= MOST_DISSENT * table["votes"])
        & (table["dissent"] <= MOST_DISSENT * table["weight"])
    ]
    rows = [
        row._asdict()
        | _texts(benchmark.questions.get(row.id), row.parsed)
        | {"paths": int(row.paths), "sources_text": listing(sources.get_group(row.id))}
        for row in table.join(benchmark.items["category"]).reset_index().itertuples()
    ]
    found = pd.DataFrame(rows, columns=COLUMNS).assign(
        benchmark=benchmark.name, perturbation="base"
    )
    found["strength"] = found["strength"].astype(float).round(6)
    return found.sort_values(["strength", "id"], ascending=[False, True])


def _votes(benchmark: Benchmark) -> pd.DataFrame:
    """Return the tries that gave an answer or have a mark."""
    tries, questions = benchmark.tries[benchmark.tries["fair"]], benchmark.questions
    if not questions:  # without records, the rotation of later repeats is not known
        tries = tries[tries["repeat"] == 0]
        tries = tries.assign(answer=tries["parsed"].where(tries["status"] == "ok", ""))
    tries = tries[tries["right"] | tries["answer"].ne("")]
    choices = {id: _choices(question) for id, question in questions.items()}
    meanings: dict[Hashable, int] = {}

    def said(id: str, answer: str | None) -> float:
        if not answer:
            return np.nan
        is_letters = id in questions and questions[id].options
        meaning = answer if is_letters else read_answer(answer).meaning
        return meanings.setdefault(meaning, len(meanings))

    names = tries[["path", "model", "evidence"]].to_numpy()
    tries = tries.assign(
        source=[path or f"{model} ({evidence})" for path, model, evidence in names],
        said=np.fromiter(map(said, tries["id"], tries["answer"]), float),
        choices=[choices.get(id, 0) for id in tries["id"]],
    )
    return tries.assign(vote=1 / tries.groupby(["id", "source"])["id"].transform("size"))


def _voters(tries: pd.DataFrame) -> pd.Series:
    """Name each try's voter: its source, or its model if that mostly gives this answer blind.

    A model that ignores its evidence repeats its guess on every path, and that is no agreement.
    """
    is_blind = tries["evidence"] == BLIND
    # Brackets tell one model's settings or methods apart, but it guesses alike under all of them.
    models = tries["model"].str.replace(r" \(.*\)$", "", regex=True)
    by_model = [tries["id"], models]
    alike = is_blind.groupby([*by_model, tries["said"]]).transform("sum")
    repeats_blind = alike > MAJORITY * is_blind.groupby(by_model).transform("sum")
    return tries["source"].mask(repeats_blind, models)


def _choices(question: Question) -> int:
    """Return how many answers there are to choose from, or 0 if there is no end to them."""
    if question.options:
        return 0 if len("".join(question.answers[:1])) > 1 else len(question.options)
    return 2 if question.answers and Key.of(question).kind == YES_OR_NO else 0


def _odds(tries: pd.DataFrame, within: list[str]) -> pd.Series:
    """Return the odds that a try's source is right, on items with as many choices."""
    votes = tries.assign(won=tries["vote"] * tries["right"])
    sums = votes.groupby(["source", "choices"])[["won", "vote"]].transform("sum")
    accuracy = (sums["won"] + 1) / (sums["vote"] + 2)
    if within:
        sums = votes.groupby(["source", "choices", *within])[["won", "vote"]].transform("sum")
        accuracy = (sums["won"] + CATEGORY_PRIOR * accuracy) / (sums["vote"] + CATEGORY_PRIOR)
    return accuracy / (1 - accuracy)


def _odds_against(tries: pd.DataFrame) -> pd.Series:
    """Where OCR or a caption does not help, its tries are guesses and must veto nothing."""
    overall = _odds(tries, [])
    return overall.where(
        tries["evidence"] == SIGHTED, overall.clip(upper=_odds(tries, ["category"]))
    )


def _coincidence(wrong: pd.DataFrame) -> pd.Series:
    """Return the chance that a wrong try gives this answer. It is high for a favourite guess."""

    def elsewhere(*keys: str) -> pd.Series:
        everywhere = wrong.groupby(["choices", *keys])["vote"].transform("sum")
        return everywhere - wrong.groupby(["id", *keys])["vote"].transform("sum")

    popularity = ((elsewhere("said") + 1) / (elsewhere() + 2)).clip(LEAST_COINCIDENCE)
    return popularity.where(wrong["choices"] < 2, 1 / (wrong["choices"] - 1))


def _weight(tries: pd.DataFrame, odds: str) -> pd.Series:
    return tries["vote"] * np.log(tries[odds] / tries["coincidence"]).clip(0)


def _texts(question: Question | None, parsed: str) -> dict[str, str]:
    if question is None:
        return dict.fromkeys(("question", "answer", "answer_text", "parsed_text"), "")
    return {
        "question": question.text,
        "answer": " | ".join(question.answers),
        "answer_text": spelled_out(question.answers, question.options),
        "parsed_text": spelled_out((parsed,), question.options),
    }


def _short_answer(answer: str, text: str) -> str:
    return excerpt(answer_name(answer, text), 40)


def _cells(outcome: Outcome) -> pd.DataFrame:
    """The table of vst 0.1.0 lacks the later columns."""
    table = outcome["label_errors"].reindex(columns=COLUMNS).groupby("benchmark").head(SHOWN)
    return written(
        table,
        BENCHMARK,
        column("Item", "id", str),
        column("Question", "question", lambda text: excerpt(text, 100)),
        Column("Key", ("answer", "answer_text"), _short_answer),
        Column("Agreed answer", ("parsed", "parsed_text"), _short_answer),
        *counts(replies="Tries for it", key_tries="For the key", tries="Of"),
        column("Strength", "strength"),
    )


DISPLAYS = {
    "label_errors": Display(
        "Suspect keys",
        "Tries of different paths or models, which had the image or its content, agree on another "
        "answer, and next to none gives the key. Blind tries do not count, and a model that "
        "only repeats its blind answer counts once. The agreement is stronger where the models are "
        "accurate and a coincidence is unlikely. Models also share mistakes, so read each item. "
        f"At most {SHOWN} are shown for a benchmark.",
        _cells,
        words=5,
        if_empty="No key is suspect. It takes two paths or models that had the image's content, "
        "and were asked about every item.",
    )
}

FLAG = ItemFlag(
    "suspect key",
    "Tries that had the image's content agree on an answer that is not the key. Check the image, "
    "because models also share mistakes.",
    lambda outcome: outcome["label_errors"],
)


def sentence(suspects: pd.DataFrame) -> str:
    """`suspects` are the rows of one benchmark."""
    if suspects.empty:
        return ""
    first = listing(excerpt(id, 40) for id in suspects["id"].head(3))
    accuracy = suspects["accuracy"].mean()
    doubt = (
        f" But those models are right only {accuracy:.0f}% of the time, so expect most of these to "
        "be mistakes that they share."
    )
    return (
        f"{count(len(suspects), 'key')} may be wrong, as tries with the image's content agree on "
        f"another answer. Read {'item' if len(suspects) == 1 else 'items'} {first} first."
    ) + doubt * bool(accuracy < 50)
