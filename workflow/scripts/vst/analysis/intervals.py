"""95% intervals for a mean over items, of which several may ask about one image."""

import numpy as np
import pandas as pd
from scipy.stats import binomtest

RESAMPLES = 4000
NO_INTERVAL = (np.nan, np.nan)


def wilson(successes: int, trials: int) -> tuple[float, float]:
    interval = binomtest(successes, trials).proportion_ci(method="wilson")
    return interval.low, interval.high


def score_interval(scores: pd.Series, images: pd.Series) -> tuple[float, float]:
    """Give Wilson's interval where it holds: for right-or-wrong scores, an item to an image."""
    if len(scores) > 1 and images.is_unique and scores.isin([0, 1]).all():
        return wilson(int(scores.sum()), len(scores))
    return bootstrap(scores, images, bounds=(0, 1))


def bootstrap(
    values: pd.Series, images: pd.Series, bounds: tuple[float, float]
) -> tuple[float, float]:
    """Resample whole images. `bounds` are the least and the greatest that a value can be."""
    by_image = values.groupby(images).agg(["sum", "count"])
    if len(by_image) < 2:
        return NO_INTERVAL
    sums, counts = by_image["sum"].to_numpy(float), by_image["count"].to_numpy()
    generator = np.random.default_rng(0)
    draws = (generator.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    low, high = np.quantile([sums[d].sum() / counts[d].sum() for d in draws], [0.025, 0.975])
    if np.isclose(low, high):
        # All images agree, which does not make the mean certain. As large a share of images as
        # could have gone unseen may lie at either bound.
        unseen = wilson(0, len(sums))[1]
        return low + unseen * (bounds[0] - low), high + unseen * (bounds[1] - high)
    return low, high
