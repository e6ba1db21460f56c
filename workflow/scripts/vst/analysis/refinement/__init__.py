"""Whether a critic corrects an actor, or only shortens its answers."""

import pandas as pd

from vst.analysis.refinement import arms, gains, loops
from vst.analysis.refinement.attempts import gather
from vst.analysis.refinement.cast import cast_of
from vst.analysis.refinement.examples import examples
from vst.analysis.refinement.groups import by_group
from vst.analysis.run import Run


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    cast = cast_of(run.manifest)
    attempts = gather(run, cast)
    return {
        "refinement": gains.gains(attempts, cast),
        "refinement_flips": gains.flips(attempts, cast),
        "refinement_rounds": gains.rounds(attempts, cast),
        "refinement_arms": arms.arms(attempts, cast),
        "refinement_contrasts": arms.contrasts(attempts, cast),
        "answer_faults": arms.faults(attempts, cast),
        "refinement_endings": loops.endings(attempts, cast),
        "refinement_critics": loops.critics(attempts, cast),
        "refinement_costs": loops.costs(attempts, cast),
        "refinement_groups": by_group(attempts, cast),
        "refinement_examples": examples(attempts, cast),
    }
