"""A bar's value: the printed number if its length bears that out, or else the measurement."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from statistics import mode

from vst.images.boxes import X, across, extent, gap, holds, middle, span
from vst.tools.measure.axes import Axis, Scale
from vst.tools.measure.bars import Bars, Segment
from vst.tools.measure.labels import Label
from vst.tools.measure.numbers import Number


class BarValues:
    def __init__(self, bars: Bars, axis: Axis | None, labels: Sequence[Label], letter: int) -> None:
        self._bars = bars
        self._letter = letter
        self._has_axis = axis is not None
        # The left arm of a diverging chart is printed without a sign.
        self._is_diverging = any(
            min(lengths) < 0 < max(lengths)
            for lengths in ([self._length(segment) for segment in stack] for stack in bars.stacks)
        )
        self._labels = [label for label in labels if any(map(str.isdigit, label.text))]
        self._nearby = {segment: self._near(segment) for segment in bars.segments}
        scales = [self._axis_scale(axis) if axis else None, self._printed_scale()]
        # The axis comes first, and yields only to a scale that clearly more numbers agree with.
        self.scale = scales[0] or scales[1]
        if all(scales) and len(self._confirmed(scales[1])) > 1.5 * len(self._confirmed(scales[0])):
            self.scale = scales[1]
        self._printed = self._confirmed(self.scale)
        self.used = [label for label, _ in self._printed.values()]

    @property
    def notes(self) -> list[str]:
        return [] if self.scale else ["No scale was read. Lengths are relative to the longest bar."]

    @property
    def doubts(self) -> list[str]:
        return [] if self.scale else ["no_axis_scale"]

    def of(self, segment: Segment) -> tuple[str, float]:
        """Give the value's text, and its size."""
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

    def at_empty(self, place: float) -> tuple[str, float] | None:
        """Give the value that is printed where a bar is too short to be seen."""
        along, baseline = self._bars.along, self._bars.baseline
        for label in self._labels if self.scale else []:
            in_line = abs(middle(label.box, across(along)) - place) < self._bars.thickness / 2
            near, far = span(label.box, along)
            distance = near - baseline if along == X else baseline - far
            if self.scale and in_line and 0 <= distance < 2.5 * self._letter:
                number = self.scale.confirm(label.text, self.scale.value(baseline))
                if number:
                    return number.text, number.value
        return None

    def _near(self, segment: Segment) -> list[Label]:
        """Give the numbers on a segment or just past its tip, the nearest first."""
        along, side = self._bars.along, across(self._bars.along)
        root, tip = self._bars.ends(segment)
        others = [other.box for other in self._bars.segments if other != segment]
        found = []
        for label in self._labels:
            offset = abs(middle(label.box, side) - middle(segment.box, side))
            is_ahead = (middle(label.box, along) - root) * (tip - root) > 0
            is_close = gap(label.box, segment.box, along) < 2.5 * self._letter
            is_free = not any(holds(box, label.box) for box in others)
            if offset < max(3, 0.45 * self._bars.thickness) and is_ahead and is_close and is_free:
                found.append(label)
        return sorted(found, key=lambda label: gap(label.box, segment.box, along))

    def _length(self, segment: Segment) -> int:
        """Give the length in pixels, which is negative for a bar that points down or left."""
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
        """Text is seldom centred on its tick, so the baseline is the better witness of zero."""
        baseline = self._bars.baseline
        starts_at_zero = abs(axis.scale.place(0) - baseline) < 0.6 * self._letter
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
        numbers = [number for _, number in self._confirmed(best).values()]
        currency, unit = mode(n.currency for n in numbers), mode(n.unit for n in numbers)
        return replace(best, currency=currency, unit=unit)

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
