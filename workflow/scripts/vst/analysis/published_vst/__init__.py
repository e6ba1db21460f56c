"""Our figures against those that the Vision-Stripping Test's paper printed."""

import pandas as pd

from vst.analysis.entries import built_in
from vst.analysis.published_vst.comparison import comparison
from vst.analysis.published_vst.paper import printed
from vst.analysis.published_vst.setup import setup
from vst.analysis.run import Run
from vst.analysis.scores import ordered
from vst.records import BASE
from vst.topics import VST_BENCHMARKS


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    """Without a manifest nothing shows that a benchmark is the paper's, and none is compared."""
    benchmarks = built_in(run.manifest, *VST_BENCHMARKS)
    scores = ordered(run)
    scores = scores[scores["benchmark"].isin(benchmarks) & scores["perturbation"].eq(BASE)]
    return {
        "published_vst": comparison(scores, benchmarks, run.manifest),
        "published_vst_setup": setup(scores, benchmarks, run.manifest),
        "published_vst_notes": printed("notes"),
    }
