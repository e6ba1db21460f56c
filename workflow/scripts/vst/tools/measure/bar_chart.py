"""Read a bar chart: the value and the name of each bar."""

from collections.abc import Sequence
from itertools import pairwise, product

from vst.images.boxes import (
    X,
    Y,
    across,
    contains_centre,
    covered,
    extent,
    gap,
    middle,
    span,
)
from vst.records import Box
from vst.tools.measure.axes import Axis, Scale, find_axis, may_have_axis, plausible
from vst.tools.measure.bars import Bars, find_bars, lengths_differ, outline
from vst.tools.measure.canvas import Canvas, Colour, colour_name, distinct_names
from vst.tools.measure.chart import (
    NO_SCALE,
    PARTLY_READ,
    PRINTED_DIFFERS,
    ROUGH,
    UNNAMED,
    UNSURE_NAME,
    Chart,
    DataPoint,
    colour_key,
)
from vst.tools.measure.labels import Label, find_title, read_labels, without
from vst.tools.measure.legend import read_headings, read_legend
from vst.tools.measure.names import Category, names_below, names_beside, with_other_years
from vst.tools.measure.numbers import Number
from vst.tools.measure.stacks import Segment
from vst.tools.measure.text_layer import FilledArea, TextLayer, find_text_layer
from vst.tools.page import Page

NO_BAR = "no bar found"


class BarValues:
    """A bar's value is the printed number if its length agrees, or else the measurement."""

    def __init__(
        self, bars: Bars, axis: Axis | None, labels: Sequence[Label], font_size: int
    ) -> None:
        self._bars = bars
        self._letter = font_size
        self._has_axis = axis is not None
        # The left half of a diverging chart is printed without a sign.
        self._is_diverging = any(
            min(lengths) < 0 < max(lengths)
            for lengths in ([self._length(segment) for segment in stack] for stack in bars.stacks)
        )
        self._labels = [label for label in labels if any(map(str.isdigit, label.text))]
        self._nearby = {segment: self._near(segment) for segment in bars.segments}
        scales = [self._axis_scale(axis) if axis else None, self._printed_scale()]
        # Prefer the axis, unless clearly more of the printed numbers agree with the other scale.
        self.scale = scales[0] or scales[1]
        if all(scales) and len(self._confirmed(scales[1])) > 1.5 * len(self._confirmed(scales[0])):
            self.scale = scales[1]
        self._printed = plausible(self._confirmed(self.scale))
        self.used = [label for label, _ in self._printed.values()]

    @property
    def notes(self) -> list[str]:
        return [] if self.scale else ["No scale was read. Lengths are relative to the longest bar."]

    @property
    def doubts(self) -> list[str]:
        return [] if self.scale else [NO_SCALE]

    def of(self, segment: Segment) -> tuple[str, float]:
        """Return the value's text, and its size."""
        if segment in self._printed:
            _, number = self._printed[segment]
            return number.text, number.value
        if self.scale:
            measured = self._measure(segment, self.scale)
            if self._is_diverging and not self._has_axis:
                measured = abs(measured)
            return self.scale.estimate(measured), measured
        longest = max(extent(other.box, self._bars.along) for other in self._bars.segments)
        share = self._length(segment) / longest
        return f"relative length {share:.2f}", share

    def doubt(self, segment: Segment) -> str:
        if not self.scale:
            return ""
        size = abs(self._measure(segment, self.scale))
        if segment in self._printed:
            # A short bar agrees with several numbers.
            return ROUGH * (self.scale.is_rough(size) and not _is_clear(self._printed[segment][0]))
        # One number that differs is misread. If most do, the bars or the scale are wrong.
        numbered = [part for part, labels in self._nearby.items() if any(map(_is_clear, labels))]
        if segment in numbered and len(self._printed) < 0.6 * len(numbered):
            return PRINTED_DIFFERS
        return ROUGH if self.scale.is_rough(size) else ""

    def at_empty(self, position: float) -> tuple[str, float] | None:
        """Return the value that is printed where a bar is too short to be seen."""
        along, baseline = self._bars.along, self._bars.baseline
        for label in self._labels if self.scale else []:
            in_line = abs(middle(label.box, across(along)) - position) < self._bars.thickness / 2
            near, far = span(label.box, along)
            distance = near - baseline if along == X else baseline - far
            if self.scale and in_line and 0 <= distance < 2.5 * self._letter:
                number = self.scale.confirm(label.text, self.scale.value(baseline))
                if number:
                    return number.text, number.value
        return None

    def _near(self, segment: Segment) -> list[Label]:
        """Return the numbers on a segment or just past its tip, the nearest first."""
        along, side = self._bars.along, across(self._bars.along)
        root, tip = self._bars.ends(segment)
        others = [other.box for other in self._bars.segments if other != segment]
        found = []
        for label in self._labels:
            offset = abs(middle(label.box, side) - middle(segment.box, side))
            is_ahead = (middle(label.box, along) - root) * (tip - root) > 0
            is_close = gap(label.box, segment.box, along) < 2.5 * self._letter
            is_free = not any(contains_centre(box, label.box) for box in others)
            if offset < max(3, 0.45 * self._bars.thickness) and is_ahead and is_close and is_free:
                found.append(label)
        return sorted(found, key=lambda label: gap(label.box, segment.box, along))

    def _length(self, segment: Segment) -> int:
        """Return the length in pixels, which is negative for a bar that points down or left."""
        root, tip = self._bars.ends(segment)
        if abs(root - self._bars.baseline) <= 2:
            root = self._bars.baseline
        return tip - root if self._bars.along == X else root - tip

    def _measure(self, segment: Segment, scale: Scale) -> float:
        root, tip = self._bars.ends(segment)
        if abs(root - self._bars.baseline) <= 2:
            return scale.value(tip)
        return scale.value(tip) - scale.value(root)

    def _axis_scale(self, axis: Axis) -> Scale:
        """Put zero at the baseline if it is near, because a label is seldom centred on its tick."""
        baseline = self._bars.baseline
        starts_at_zero = abs(axis.scale.position(0) - baseline) < 0.6 * self._letter
        return axis.scale.zeroed_at(baseline) if starts_at_zero else axis.scale

    def _printed_scale(self) -> Scale | None:
        """Find the ratio of value to length that most of the printed numbers share."""
        pairs = [
            (abs(self._length(segment)), label.number)
            for segment, labels in self._nearby.items()
            for label in labels
            if label.number and label.number.value and self._length(segment)
        ]
        sign = 1 if self._bars.along == X else -1
        scales = [
            Scale(sign * abs(number.value) / length, 0).zeroed_at(self._bars.baseline)
            for length, number in sorted(pairs, key=lambda pair: -pair[0])[:12]
        ]
        best = max(scales, key=self._agreement, default=None)
        if best is None or self._agreement(best) < max(2, len(pairs) / 2):
            return None
        return best.in_units_of([number for _, number in self._confirmed(best).values()])

    def _agreement(self, scale: Scale) -> int:
        return sum(label.number == number for label, number in self._confirmed(scale).values())

    def _confirmed(self, scale: Scale | None) -> dict[Segment, tuple[Label, Number]]:
        confirmed: dict[Segment, tuple[Label, Number]] = {}
        if scale is None:
            return confirmed
        for segment, labels in self._nearby.items():
            measured = self._measure(segment, scale)
            signed = (measured, abs(measured)) if self._is_diverging else (measured,)
            for label, value in product(labels, signed):
                if number := scale.confirm(label.text, value):
                    confirmed.setdefault(segment, (label, number))
        return confirmed


def _is_clear(label: Label) -> bool:
    return bool(label.number) and label.confidence > 0.85


def read_bar_chart(page: Page, canvas: Canvas) -> Chart | None:
    bars = find_bars(canvas)
    if bars is None:
        return None
    layer = find_text_layer(canvas, [_filled_area(segment) for segment in bars.segments])
    may_be_cells = not lengths_differ(bars)
    if may_be_cells and (bars.along == X or not may_have_axis(layer, bars.box[0])):
        return None
    labels = read_labels(page, layer, _separators(bars, layer.font_size))
    axis = find_axis(labels, bars.box, bars.along, layer.font_size)
    labels = without(labels, axis.labels if axis else [])
    listed = read_legend(canvas, layer, labels, bars.colours, [outline(it) for it in bars.stacks])
    legend = listed.names if listed.has_more or bars.colours[1:] else {}
    if len(legend) < len(bars.colours) > 1:
        legend = read_headings(bars, labels, layer.font_size) or legend
    labels = without(labels, legend.values())
    values = BarValues(bars, axis, labels, layer.font_size)
    if may_be_cells and (not axis or len(values.used) < len(bars.segments) / 2):
        return None
    labels = without(labels, values.used)
    names = _names(page, layer, labels, bars, axis)
    if values.scale is None and not _are_labelled(bars, names, labels):
        return None

    points = _data_points(bars, names, legend, values, has_axis=axis is not None)
    doubts = values.doubts + [PARTLY_READ] * listed.has_more
    if bars.has_series and len(legend) < len(bars.colours):
        doubts.append(UNNAMED)
    top = min(bars.box[1], axis.box[1]) if axis else bars.box[1]
    return Chart(
        kind=_chart_kind(bars, points),
        title=find_title(labels, top, layer.font_size),
        points=points,
        notes=colour_key({label.text: colour for colour, label in legend.items()}) + values.notes,
        doubts=doubts,
    )


def _data_points(
    bars: Bars,
    names: Sequence[Category],
    legend: dict[Colour, Label],
    values: BarValues,
    has_axis: bool,
) -> list[DataPoint]:
    series = distinct_names(bars.colours) if bars.has_series else {}
    series |= {colour: label.text for colour, label in legend.items()}
    points = []
    for position, group in bars.groups.items():
        near = [one for one in names if abs(one.position - position) < 0.45 * bars.pitch]
        label = " ".join(one.name for one in near)
        for segment in group:
            text, size = values.of(segment)
            if bars.colours[1:] and segment.colour not in series:
                text += f" ({colour_name(segment.colour)} bar)"
            is_sure = all(one.is_sure for one in near) and (
                segment.colour not in legend or legend[segment.colour].is_sure
            )
            doubt = values.doubt(segment) if is_sure else UNSURE_NAME
            points.append(
                DataPoint(label, series.get(segment.colour, ""), text, size, doubt, position)
            )
        for colour in bars.colours if bars.has_series else ():
            if all(segment.colour != colour for segment in group):
                points.append(DataPoint(label, series[colour], NO_BAR, None, place=position))
    for name in names:
        if any(abs(name.position - position) < 0.8 * bars.pitch for position in bars.groups):
            continue
        value = None if bars.has_series else values.at_empty(name.position)
        if value or has_axis:
            doubt = "" if name.is_sure else UNSURE_NAME
            text, found = value or (NO_BAR, None)
            points.append(DataPoint(name.name, "", text, found, doubt, name.position))
    return sorted(points, key=lambda point: point.place)


def _are_labelled(bars: Bars, names: Sequence[Category], labels: Sequence[Label]) -> bool:
    """Return whether these are named bars, and not shaded cells or boxes that contain words."""
    worded = [label.box for label in labels if sum(map(str.isalpha, label.text)) >= 3]
    filled = [
        part for part in bars.segments if any(contains_centre(part.box, box) for box in worded)
    ]
    return len(names) >= max(2, 0.7 * len(bars.groups)) and len(filled) < len(bars.segments) / 3


def _filled_area(segment: Segment) -> FilledArea:
    left, top, right, bottom = segment.box
    corners = [(left, top), (right - 1, top), (right - 1, bottom - 1), (left, bottom - 1)]
    return FilledArea(segment.colour, corners)


def _separators(bars: Bars, font_size: int) -> list[Box]:
    """Return boxes that separate the labels of vertical bars that are close together."""
    if bars.along == X:
        # The headings of bars that go both ways meet above the baseline.
        top = bars.box[1]
        above = (bars.baseline - 2, top - round(2.5 * font_size), bars.baseline + 3, top)
        return [above] if bars.box[0] < bars.baseline - 2 * font_size else []
    separators, groups = [], [outline(group) for group in bars.groups.values()]
    for one, other in pairwise(outline(stack) for stack in bars.stacks):
        between = (one[2] + other[0]) // 2
        top = min(one[1], other[1]) - 3 * font_size
        # The name of a group runs on under its bars.
        in_group = any(covered(one, box) and covered(other, box) for box in groups)
        separators.append(
            (between - 2, top, between + 3, bars.box[3] + 3 * font_size * (not in_group))
        )
    return separators


def _names(
    page: Page, layer: TextLayer, labels: Sequence[Label], bars: Bars, axis: Axis | None
) -> list[Category]:
    left, top, right, floor = bars.box
    if bars.along == X:
        edge = max(outline(stack)[0] for stack in bars.stacks)
        end = axis.box[1] if axis and axis.box[1] > top else page.image.height
        slots = [slot for slot in _slots(bars) if slot < end]
        labels = without(labels, _left_values(labels, bars, layer.font_size))
        return names_beside(labels, slots, bars.pitch, edge, layer.font_size)
    if axis and floor > bars.baseline + 2:
        floor = max(floor, axis.box[3] - layer.font_size // 2)
    names = names_below(page, layer, labels, (left, top, right, floor), list(bars.groups))
    unnamed = [
        position
        for position in bars.groups
        if all(abs(name.position - position) > bars.pitch / 2 for name in names)
    ]
    years = with_other_years(names, left, right)
    return [it for it in years if it in names or any(abs(it.position - x) <= 3 for x in unnamed)]


def _left_values(labels: Sequence[Label], bars: Bars, font_size: int) -> list[Label]:
    """Return the numbers at the tips of bars that point left. They would pass for names."""
    tips = [box for box in map(outline, bars.stacks) if box[0] < bars.baseline - 2]
    return [
        label
        for label in labels
        for tip in tips
        if label.number
        and gap(label.box, tip, Y) < 0
        and gap(label.box, tip, X) < 2 * font_size
        and any(it.box[2] < label.box[0] and gap(it.box, tip, Y) < 0 for it in labels)
    ]


def _slots(bars: Bars) -> list[float]:
    """Return the bars' positions, and those where a bar may be too short to see."""
    slots = [min(bars.groups)]
    for near, far in pairwise(bars.groups):
        steps = max(1, round((far - near) / bars.pitch))
        slots += [near + (far - near) * step / steps for step in range(1, steps + 1)]
    return slots + [slots[-1] + bars.pitch * step for step in range(1, 9)]


def _chart_kind(bars: Bars, points: Sequence[DataPoint]) -> str:
    if any(len(stack) > 1 for stack in bars.stacks):
        return "Stacked bar chart"
    if len(bars.groups) < len(bars.stacks):
        return "Grouped bar chart"
    is_whole = all(point.size is not None for point in points)
    return f"Bar chart of {len(points)} bars" if is_whole else "Bar chart"
