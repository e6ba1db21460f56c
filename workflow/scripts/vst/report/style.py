"""The look that all figures share."""

from typing import Any

from vst.records import UNSOLVED

# Okabe and Ito's colours, which colour-blind readers tell apart: blues for text, warm for vision.
COLOURS = {
    "P0": "#555555",
    "T0": "#56B4E9",
    "T1": "#0072B2",
    "V1": "#F0E442",
    "V2": "#E69F00",
    "Full": "#009E73",
    UNSOLVED: "#E4E4E4",
}
DARK = ("P0", "T1", "Full")

RC: dict[Any, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.hashsalt": "vst",
    "text.parse_math": False,  # a benchmark's name stays text
}

# Without dates, the same table gives the same bytes.
METADATA: dict[str, dict[str, None]] = {
    ".pdf": {"CreationDate": None},
    ".svg": {"Date": None},
    ".png": {},
}
