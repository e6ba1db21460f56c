"""The perturbations. Each is a function from a `Canvas` and its options, and a line in this table.

The functions are named and not imported, as a study is checked where OpenCV is not installed.
"""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from vst.settings import Settings

BASE = "base"
OVERALL = "overall"  # stands for a perturbation in the mean over perturbations

Share = Annotated[float, Field(ge=0, le=1)]
Level = Annotated[int, Field(ge=0, le=255)]


class Crop(Settings):
    window: Literal["saliency", "center"] = "saliency"
    """Which window to take, among those that keep the item's boxes: the most salient or the most
    central."""


class Resize(Settings):
    keep: Literal["area", "width", "height"] = "area"
    """What stays as it was."""


class Edges(Settings):
    low: Annotated[float, Field(ge=0)] = 100
    """Canny's lower threshold, down to which an edge is followed."""
    high: Annotated[float, Field(ge=0)] = 200
    """Canny's upper threshold, from which an edge starts."""

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.low > self.high:
            raise ValueError(f"`low` ({self.low:g}) must not exceed `high` ({self.high:g})")
        return self


class Jitter(Settings):
    brightness: Share = 0.4
    """Brightness is scaled by a random factor within 1 ± this."""
    contrast: Share = 0.4
    """Likewise for contrast."""
    saturation: Share = 0.4
    """Likewise for saturation."""
    hue: Annotated[float, Field(ge=0, le=0.5)] = 0.1
    """The hue is turned by up to this share of the colour circle."""


class Occlusion(Settings):
    share: Annotated[float, Field(gt=0, le=1)] = 0.25
    """The share of the image that the rectangle covers."""
    fill: tuple[Level, Level, Level] = (128, 128, 128)
    """The rectangle's red, green and blue, each from 0 to 255."""


class Kind(NamedTuple):
    function: str | None  # MODULE.NAME within this package
    options: type[Settings] = Settings
    ratio: tuple[int, int] | None = None  # width to height, if it changes the image's shape


PERTURBATIONS = {
    BASE: Kind(None),
    "crop_16_9": Kind("shape.crop", Crop, (16, 9)),
    "crop_4_3": Kind("shape.crop", Crop, (4, 3)),
    "resize_16_9": Kind("shape.resize", Resize, (16, 9)),
    "resize_4_3": Kind("shape.resize", Resize, (4, 3)),
    "grayscale": Kind("colour.grayscale"),
    "edges": Kind("colour.edges", Edges),
    "red_green": Kind("colour.red_green"),
    "color_jitter": Kind("colour.jitter", Jitter),
    "occlusion": Kind("colour.occlude", Occlusion),
}

# Those of the MFCL Vision paper, in the order of its table.
PAPER_VARIANTS = (
    *(BASE, "crop_16_9", "crop_4_3", "resize_16_9", "resize_4_3"),
    *("grayscale", "edges", "red_green"),
)
