"""Draw tables and forms whose contents are known, for benchmarks/text_tools.py.

    python benchmarks/text_images.py FOLDER [--styles tuning --fonts FILE...]

The tools were tuned on the `tuning` styles, in other fonts than the default ones.
"""

import argparse
import json
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from random import Random

import numpy as np
from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont

FONTS = ["DejaVuSans", "DejaVuSerif", "DejaVuSansMono", "STIXGeneral", "cmss10", "cmr10"]
NAMES = [
    "Austria",
    "Brazil",
    "New Zealand",
    "South Korea",
    "Kenya",
    "Norway",
    "United States",
    "Vietnam",
    "Chile",
    "Portugal",
    "Copper wire",
    "Olive oil",
    "Net income",
    "Baseline",
    "Rent",
    "Wages",
    "Steel",
    "Oak panels",
    "Printer ink",
    "Freight",
]
LONG_NAMES = ["Cost of goods\nsold abroad", "Research and\ndevelopment", "Other current\nassets"]
HEADINGS = [
    "Total",
    "Share",
    "Price",
    "2019",
    "2023",
    "Units",
    "Change",
    "Score",
    "Rank",
    "Mass (kg)",
    "Net sales",
    "Count",
]
KEYS = [
    "Name",
    "Invoice number",
    "Date",
    "Total",
    "Customer",
    "Due date",
    "Account",
    "Phone",
    "Reference",
    "Weight",
    "Order",
    "Department",
    "Tax",
    "Ship to",
    "Approved by",
    "Quantity",
]


@dataclass(frozen=True)
class Styles:
    sizes: tuple[int, ...]
    rulings: tuple[str, ...]
    headers: tuple[tuple[str, str], ...]  # fill and print
    stripes: tuple[str, ...]
    inks: tuple[str, ...]
    jpeg: tuple[int, ...]
    noise: tuple[int, ...]
    tilts: tuple[float, ...]


STYLES = {
    "tuning": Styles(
        sizes=(12, 13, 15, 18, 22),
        rulings=("grid", "rows", "none"),
        headers=(("white", "black"), ("#1f3864", "white"), ("#d9d9d9", "black")),
        stripes=("white", "#eeeeee"),
        inks=("black", "#444444"),
        jpeg=(0, 0, 80),
        noise=(0, 0, 5),
        tilts=(0, 0, 0, 1.5),
    ),
    "held-out": Styles(
        sizes=(14, 16, 17, 20, 26),
        rulings=("grid", "rows", "none", "header", "columns"),
        headers=(
            ("white", "#102040"),
            ("#2e7d32", "white"),
            ("#ffd966", "black"),
            ("black", "white"),
        ),
        stripes=("white", "#ddebf7", "#fdf2e0"),
        inks=("#202122", "#0f2741", "#555555"),
        jpeg=(0, 0, 70, 90),
        noise=(0, 0, 3, 7),
        tilts=(0, 0, 0, 0, -0.8, 2.5),
    ),
}


def number(random: Random, kind: int) -> str:
    return [
        str(random.randint(0, 12)),
        f"{random.uniform(0, 100):.1f}",
        f"{random.randint(1000, 999999):,}",
        f"{random.uniform(0, 60):.1f}%",
        f"${random.uniform(1, 900):.2f}",
        f"{random.uniform(-9, 9):.2f}",
    ][kind]


def table_cells(random: Random, wraps: bool) -> list[list[str]]:
    kinds = [random.randrange(6) for _ in range(random.randint(1, 5))]
    rows = [[random.choice(["Item", "Name", "Category"]), *random.sample(HEADINGS, len(kinds))]]
    for name in random.sample(NAMES + LONG_NAMES * wraps, random.randint(4, 10)):
        rows.append([name, *(number(random, kind) for kind in kinds)])
    if len(kinds) > 2:
        random.choice(rows[1:])[random.randint(1, len(kinds))] = ""
    return rows


def draw_table(random: Random, styles: Styles, font: ImageFont.FreeTypeFont):
    size, ruling = int(font.size), random.choice(styles.rulings)
    rows = table_cells(random, wraps=random.random() < 0.4)
    pad, lead = size * random.uniform(0.6, 1.6), size * random.uniform(1.6, 2.4)
    widths = [
        max(font.getlength(line) for cell in column for line in cell.split("\n")) + 2 * pad
        for column in zip(*rows, strict=True)
    ]
    heights = [lead + 1.2 * size * row[0].count("\n") for row in rows]
    xs, ys = np.cumsum([40, *widths]).round(), np.cumsum([40, *heights]).round()
    image = Image.new("RGB", (int(xs[-1]) + 40, int(ys[-1]) + 40), "white")
    draw = ImageDraw.Draw(image)
    header, stripe = random.choice(styles.headers), random.choice(styles.stripes)
    ink, align, centred = random.choice(styles.inks), random.choice("lmr"), random.random() < 0.5
    for r, row in enumerate(rows):
        fill, colour = header if r == 0 else (["white", stripe][r % 2], ink)
        draw.rectangle((xs[0], ys[r], xs[-1], ys[r + 1]), fill)
        for c, cell in enumerate(row):
            side = align if c else "l"
            x = {"l": xs[c] + pad, "m": (xs[c] + xs[c + 1]) / 2, "r": xs[c + 1] - pad}[side]
            y = ys[r] + (heights[r] if centred and c else lead) / 2
            for n, line in enumerate(cell.split("\n")):
                draw.text((x, y + 1.2 * size * n), line, colour, font, anchor=side + "m")
    pen = random.choice(["black", "#a2a9b1", "#cccccc"])
    for y in {"grid": ys, "rows": ys, "header": ys[[0, 1, -1]]}.get(ruling, []):
        draw.line((xs[0], y, xs[-1], y), pen)
    for x in xs if ruling in ("grid", "columns") else []:
        draw.line((x, ys[0], x, ys[-1]), pen)
    return image, [" | ".join(row).replace("\n", " ") for row in rows]


def form_value(random: Random) -> str:
    return random.choice(
        [
            random.choice(NAMES),
            number(random, random.randrange(6)),
            f"{random.randint(1, 28):02}/{random.randint(1, 12):02}/{random.randint(1990, 2030)}",
            f"{random.choice(['AB', 'KT', 'RX'])}-{random.randint(1000, 99999)}",
        ]
    )


def draw_form(random: Random, styles: Styles, font: ImageFont.FreeTypeFont):
    size, ink = int(font.size), random.choice(styles.inks)
    kind = random.choice(["inline", "tabbed", "underlined", "below", "receipt", "boxed"])
    columns = 1 if kind == "receipt" else random.randint(1, 2)
    pairs = [(key, form_value(random)) for key in random.sample(KEYS, 8)]
    width = 22 * size
    lead = size * (3.6 if kind in ("below", "boxed") else random.uniform(1.6, 2.4))
    shape = (columns * width + 80, int(8 / columns * lead + 3 * size + 80))
    image = Image.new("RGB", shape, random.choice(styles.stripes))
    draw = ImageDraw.Draw(image)
    draw.text((40, 30), "DELIVERY RECORD", ink, font)
    for n, (key, value) in enumerate(pairs):
        x, y = 40 + n % columns * width, 40 + 3 * size + n // columns * lead
        label = key if kind in ("receipt", "boxed") else f"{key}:"
        draw.text((x, y), label, ink, font)
        place = {
            "inline": (x + font.getlength(f"{label} "), y),
            "receipt": (x + width - font.getlength(value), y),
            "below": (x, y + 1.3 * size),
            "boxed": (x, y + 1.3 * size),
        }.get(kind, (x + 10.5 * size, y))
        draw.text(place, value, ink, font)
        if kind == "underlined":
            draw.line((x + 10 * size, y + 1.15 * size, x + 20 * size, y + 1.15 * size), ink)
        if kind == "boxed":
            corner = (x - size / 2, y - size / 2)
            draw.rectangle((corner, (corner[0] + width, corner[1] + lead)), outline=ink)
    return image, [f"{key}: {value}" for key, value in pairs]


def degrade(image: Image.Image, random: Random, styles: Styles) -> Image.Image:
    tilt = random.choice(styles.tilts)
    image = image.rotate(tilt, Image.Resampling.BICUBIC, fillcolor=image.getpixel((0, 0)))
    grain = np.random.default_rng(random.getrandbits(32)).normal(size=(*image.size[::-1], 1))
    noisy = np.asarray(image) + grain * random.choice(styles.noise)
    image = Image.fromarray(noisy.clip(0, 255).astype(np.uint8))
    if quality := random.choice(styles.jpeg):
        content = BytesIO()
        image.save(content, "JPEG", quality=quality)
        return Image.open(content)
    return image


def main() -> None:
    bundled = [Path(get_data_path(), "fonts", "ttf", f"{name}.ttf") for name in FONTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--styles", choices=STYLES, default="held-out")
    parser.add_argument("--fonts", type=Path, nargs="+", default=bundled)
    parser.add_argument("--count", type=int, default=40, help="images of each kind")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    styles = STYLES[options.styles]
    for tool, draw in {"table": draw_table, "key_values": draw_form}.items():
        for n in range(options.count):
            random = Random(f"{options.styles} {options.seed} {tool} {n}")
            font = ImageFont.truetype(random.choice(options.fonts), random.choice(styles.sizes))
            image, lines = draw(random, styles, font)
            file = options.folder / f"{tool}-{n:03}.png"
            degrade(image, random, styles).save(file)
            file.with_suffix(".json").write_text(json.dumps(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
