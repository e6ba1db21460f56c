"""The words of the analysis of tool-use traces."""

from vst.report.traces.cautions import cautions
from vst.report.traces.displays import CAPTIONS, DISPLAYS
from vst.report.traces.findings import findings

__all__ = ["CAPTIONS", "DISPLAYS", "cautions", "findings"]
