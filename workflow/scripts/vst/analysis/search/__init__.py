"""How the search agents searched, where they did well, and how they failed."""

import pandas as pd

from vst.analysis.run import Run
from vst.analysis.search.attempts import attempts
from vst.analysis.search.failures import failure_modes, failures
from vst.analysis.search.use import search_groups, search_rate, searches


def tabulate(run: Run) -> dict[str, pd.DataFrame]:
    tried = attempts(run)
    return {
        "search_rate": search_rate(tried),
        "searches": searches(tried),
        "search_groups": search_groups(tried),
        "failure_modes": failure_modes(tried),
        "failures": failures(tried),
    }
