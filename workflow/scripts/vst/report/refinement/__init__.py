"""The words of refinement."""

from vst.report.refinement.cautions import cautions
from vst.report.refinement.displays import CAPTIONS, DISPLAYS
from vst.report.refinement.findings import findings

__all__ = ["CAPTIONS", "DISPLAYS", "cautions", "findings"]
