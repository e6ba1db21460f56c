"""Everyday names for colours."""

import colorsys
from collections.abc import Iterable

Colour = tuple[int, int, int]

# Each name holds up to this hue, in degrees.
HUES = (
    (14, "red"),
    (42, "orange"),
    (68, "yellow"),
    (165, "green"),
    (188, "teal"),
    (255, "blue"),
    (305, "purple"),
    (345, "pink"),
    (361, "red"),
)


def is_tinted(colour: Colour) -> bool:
    return max(colour) - min(colour) > 20


def colour_name(colour: Colour) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in colour))
    if value < 0.16 or (saturation < 0.3 and value < 0.25):
        return "black"
    if saturation < 0.09 or (saturation < 0.16 and value < 0.75):
        return "white" if value > 0.93 else "grey"
    name = next(name for limit, name in HUES if hue * 360 < limit)
    if name == "orange" and value < 0.76:
        return "brown"
    if name == "yellow" and value < 0.72:
        return "olive green" if hue * 360 > 52 else "brown"
    if name in ("orange", "yellow") and saturation < 0.22:
        return "beige"
    if name == "red" and saturation < 0.45 and value > 0.8:
        return "pink"
    if name == "pink" and value < 0.66:
        return "purple"
    if name == "blue" and value < 0.45:
        return "dark blue"
    if name != "pink" and saturation < 0.5 and value > 0.75:
        return f"light {name}"
    return name


def distinct_names(colours: Iterable[Colour]) -> dict[Colour, str]:
    """Name colours, and number the shades that share a name from the darkest."""
    plain = {colour: colour_name(colour) for colour in sorted(colours, key=sum)}
    names = {}
    for colour, name in plain.items():
        shades = [other for other in plain if plain[other] == name]
        names[colour] = f"{name} (shade {shades.index(colour) + 1})" if shades[1:] else name
    return names
