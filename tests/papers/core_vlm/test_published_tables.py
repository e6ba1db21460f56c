import re

import pandas as pd
import pytest

from vst.papers.core_vlm.published import printed

METRICS = ["exact_match", "bleu1", "bleu4", "rouge_l", "bertscore_f1", "macro_f1"]


def table(name):
    return printed("scores").query("printed_in == @name").set_index("actor_model")


def test_the_notes_on_the_gains_follow_from_tables_3_and_4():
    gains = (table("Tables 4 and 7")[METRICS] - table("Table 3")[METRICS]).dropna()
    assert list(gains.stack()[lambda gain: gain < 0].index) == [("GPT-5", "exact_match")]
    assert gains.idxmax().str.match("GPT|Gemini").all()


def test_the_fallback_rates_have_the_mean_that_the_paper_gives():
    assert table("Tables 4 and 7")["fallback_rate"].mean() == pytest.approx(17, abs=0.5)


def test_each_row_is_a_row_of_the_papers_text(shared):
    text = re.sub(
        "</?b>", "", (shared.parent / "papers" / "core-vlm.txt").read_text(encoding="utf-8")
    )
    for _, row in printed("scores").iterrows():
        columns = ["bleu", *METRICS, "micro_f1"]
        assert "\t".join(f"{row[name]:.4f}" for name in columns if pd.notna(row[name])) in text
    for row in printed("skills").itertuples():
        assert f"{row.types}\t{row.first_micro_f1:.2f}\t{row.micro_f1:.2f}" in text
