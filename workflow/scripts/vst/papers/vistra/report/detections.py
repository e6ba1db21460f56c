"""What the detector found, against the targets' boxes, and what the model made of it."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from vst.papers.vistra.detections import OUTCOMES
from vst.papers.vistra.report.rows import agent_cells, rate
from vst.report.display import Display, column, counts, with_bounds
from vst.stats.grouping import BY_METHOD, Row, bounded, table_by
from vst.wording import count

COLUMNS = [
    *(*BY_METHOD, "outcome", "calls", "read", "accepted", *bounded("accepted_rate")),
    *("verified", "rejected", *bounded("rejected_rate"), "correct"),
]


def table(traces: pd.DataFrame) -> pd.DataFrame:
    return table_by(traces, BY_METHOD, _outcomes, COLUMNS)


def _outcomes(traces: pd.DataFrame) -> Iterator[Row]:
    calls = pd.DataFrame(
        {"image_hash": image, "correct": correct, **detection.model_dump()}
        for image, correct, found in traces[["image_hash", "correct", "detections"]].to_numpy()
        for detection in found
    )
    for outcome in OUTCOMES if len(calls) else ():
        alike = calls[calls["outcome"] == outcome]
        read, accepted, verified = (
            alike[alike[known].notna()] for known in ("accepted", "verified", "rejected")
        )
        yield {
            "outcome": outcome,
            "calls": len(alike),
            "read": len(read),
            "accepted": len(accepted),
            **rate(read, read["accepted"]).beside("accepted_rate"),
            "verified": len(verified),
            "rejected": int(verified["rejected"].sum()),
            **rate(verified, verified["rejected"]).beside("rejected_rate"),
            "correct": int(accepted["correct"].sum()),
        }


DISPLAY = Display(
    "What the detector found, and what the model made of it",
    "Each call of a detector, against the targets' known boxes. Right: every target has been "
    "boxed. Mixed: so has something else. Wrong: a target is missing, and something else is "
    "boxed. Missed: a target is missing, and nothing else is boxed. Of the calls whose "
    "reading is tagged, the model accepted (3:AY) some; of those it verified some; and of "
    "those it then rejected some. Correct counts the accepted ones that led to a right answer.",
    agent_cells(
        "trace_detections",
        column("Detection", "outcome", str),
        *counts(calls="Calls"),
        *counts(read="Tagged", accepted="Accepted"),
        with_bounds("%", "accepted_rate"),
        *counts(verified="Verified", rejected="Rejected"),
        with_bounds("%", "rejected_rate"),
        *counts(correct="Correct"),
    ),
    words=3,
    if_empty="No detector's boxes could be set against known targets.",
)


def describe_wrong(row: Any) -> str:
    accepted = f"It accepts {row['accepted']} of {count(row['read'], 'wrong detection')}"
    if not row["verified"]:
        return f"{accepted}."
    return (
        f"{accepted}; verifying catches {row['rejected']} of the {row['verified']} that it checks."
    )
