"""Tables of scores, written by hand."""

import pandas as pd


def scores(real, placebo=None, images=None, benchmark="b"):
    """`real` and `placebo` map each method to its scores on the items; None is an error."""
    rows = [
        {
            "benchmark": benchmark,
            "id": str(item),
            "category": "even" if item % 2 == 0 else "odd",
            "image_hash": str(images[item] if images else item),
            "perturbation": "base",
            "method": method,
            "placebo": is_placebo,
            "repeat": 0,
            "status": "error" if score is None else "ok",
            "score": score,
            "official_score": score,
            "input_tokens": 90 if method == "D1" else 270,
            "output_tokens": 10 if method == "D1" else 30,
        }
        for is_placebo, runs in ((False, real), (True, placebo or {}))
        for method, column in runs.items()
        for item, score in enumerate(column)
    ]
    return pd.DataFrame(rows).astype({"score": float, "official_score": float})
