"""The profile's words."""

from vst.report.profile import displays_items, displays_luck, displays_scores
from vst.report.profile.captions import CAPTIONS
from vst.report.profile.cautions import cautions
from vst.report.profile.findings import findings

DISPLAYS = displays_scores.DISPLAYS | displays_luck.DISPLAYS | displays_items.DISPLAYS

__all__ = ["CAPTIONS", "DISPLAYS", "cautions", "findings"]
