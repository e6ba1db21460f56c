"""The topic `refinement`: whether a critic corrects an actor, or only shortens its answers."""

import pandas as pd

from vst.papers.core_vlm.report import comparison, costs, examples, gains, loops
from vst.papers.core_vlm.report.attempts import arms_of, gather
from vst.report.contents import Contents
from vst.results.run import Run


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    arms = arms_of(run.manifest)
    attempts = gather(run, arms)
    return {
        "refinement": gains.gains(attempts, arms),
        "refinement_flips": gains.flips(attempts, arms),
        "refinement_arms": comparison.scores(attempts, arms),
        "refinement_contrasts": comparison.contrasts(attempts, arms),
        "refinement_rounds": gains.rounds(attempts, arms),
        "refinement_endings": loops.endings(attempts, arms),
        "refinement_critics": loops.critics(attempts, arms),
        "refinement_costs": costs.costs(attempts, arms),
        "refinement_times": costs.times(attempts, arms),
        "refinement_groups": comparison.by_group(attempts, arms),
        "answer_faults": comparison.faults(attempts, arms),
        "refinement_examples": examples.examples(attempts, arms),
    }


CONTENTS = Contents(
    tabulate,
    displays={
        "refinement": gains.GAINS,
        "refinement_flips": gains.FLIPS,
        "refinement_arms": comparison.SCORES,
        "refinement_contrasts": comparison.CONTRASTS,
        "refinement_rounds": gains.ROUNDS,
        "refinement_endings": loops.LOOP_ENDINGS,
        "refinement_critics": loops.CRITICS,
        "refinement_costs": costs.COSTS,
        "refinement_times": costs.TIMES,
        "refinement_groups": comparison.GROUPS,
        "answer_faults": comparison.ANSWER_FAULTS,
        "refinement_examples": examples.EXAMPLES,
    },
    plots={
        "refinement": gains.GAINS_PLOT,
        "refinement_arms": comparison.SCORES_PLOT,
        "refinement_rounds": gains.ROUNDS_PLOT,
        "refinement_costs": costs.COSTS_PLOT,
        "refinement_times": costs.TIMES_PLOT,
        "refinement_groups": comparison.GROUPS_PLOT,
        "answer_faults": comparison.FAULTS_PLOT,
        "refinement_examples": examples.EXAMPLES_PLOT,
    },
    findings=gains.findings,
    cautions=lambda outcome: loops.cautions(outcome) + gains.cautions(outcome),
)
