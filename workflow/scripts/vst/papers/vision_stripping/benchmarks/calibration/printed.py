"""Puzzles that printed words answer: by the words alone, or by their places."""

from collections.abc import Sequence
from random import Random

from PIL import Image

from vst.datasets.generated import INK, Sheet
from vst.papers.vision_stripping.benchmarks.calibration.puzzle import (
    CITIES,
    DAYS,
    GOODS,
    NAMES,
    OPTIONS,
    ROOMS,
    STREETS,
    Puzzle,
    shuffled,
)

# text: one printed string answers the question, and no other option is in the picture.

BANDS = ("#1d3f72", "#7a1f2b", "#1f5c3d", "#3d3d46")


def sign(rng: Random) -> Puzzle:
    streets = rng.sample(STREETS, OPTIONS)

    def draw(rng: Random) -> Image.Image:
        sheet = Sheet(rng, rng.randint(540, 620), 512, rng.choice(("#d5e6f5", "#e4e4e0")))
        middle, top = sheet.width / 2, rng.randint(70, 150)
        sheet.box((0, 450, sheet.width, 512), "#b5b5ad")
        sheet.box((middle - 8, top, middle + 8, 470), "#8a8d93")
        sheet.box((30, top, sheet.width - 30, top + 170), "#ffffff", rng.choice(BANDS))
        sheet.text((middle, top + 62), f"{streets[0]} Street", rng.randint(38, 48), bold=True)
        sheet.text((middle, top + 125), f"District {rng.randint(2, 19)}", 24)
        return sheet.finish(tilt=1)

    shown = f'A white sign on a post reads "{streets[0]} Street", above the number of a district.'
    return Puzzle("Which street is named on the sign?", streets, draw, shown)


def ticket(rng: Random) -> Puzzle:
    cities = rng.sample(CITIES, OPTIONS)
    lines = [
        f"To {cities[0]}",
        f"{rng.choice(DAYS)} {rng.randint(6, 22):02d}:{rng.randrange(0, 60, 5):02d}",
        f"Seat {rng.randint(11, 89)}",
    ]
    return _on_card("Which city is the ticket for?", cities, "TRAVEL TICKET", lines)


def receipt(rng: Random) -> Puzzle:
    totals = rng.sample(range(2000, 9000, 5), OPTIONS)
    # Each price stays under the least total, so it cannot be another option.
    count = totals[0] // 1500 + 2
    prices = [totals[0] // count + rng.randrange(-80, 80) for _ in range(count - 1)]
    prices.append(totals[0] - sum(prices))

    def draw(rng: Random) -> Image.Image:
        sheet = Sheet(rng, 512, rng.randint(560, 620), "#d8d2c6")
        sheet.box((60, 20, 452, sheet.height - 20), "#fffefa")
        sheet.text((256, 70), f"{rng.choice(STREETS)} Store", 30, bold=True)
        y = 140
        for good, price in zip(rng.sample(GOODS, count), prices, strict=True):
            sheet.text((95, y), good, 23, "lm")
            sheet.text((417, y), _money(price), 23, "rm")
            y += 40
        sheet.line([(95, y), (417, y)])
        sheet.text((95, y + 40), "TOTAL", 28, "lm", bold=True)
        sheet.text((417, y + 40), _money(totals[0]), 28, "rm", bold=True)
        sheet.text((256, sheet.height - 55), "Thank you", 20)
        return sheet.finish(tilt=0.7)

    shown = (
        f"A store's receipt lists {count} goods, at {', '.join(map(_money, prices))}. "
        f'Under a line it reads "TOTAL {_money(totals[0])}" and "Thank you".'
    )
    return Puzzle("What is the total on the receipt?", list(map(_money, totals)), draw, shown)


def badge(rng: Random) -> Puzzle:
    names = rng.sample(NAMES, OPTIONS)
    lines = [names[0], f"{rng.choice(STREETS)} Institute", f"Valid on {rng.choice(DAYS)}"]
    return _on_card("What is the visitor's name?", names, "VISITOR", lines)


def parcel(rng: Random) -> Puzzle:
    numbers = [str(number) for number in rng.sample(range(10_000, 100_000), OPTIONS)]
    lines = [f"Order {numbers[0]}", f"Deliver to the {rng.choice(ROOMS)}", "Handle with care"]
    return _on_card("What is the order number?", numbers, "PARCEL", lines)


def _money(cents: int) -> str:
    return f"{cents / 100:.2f}"


def _on_card(question: str, options: list[str], heading: str, lines: list[str]) -> Puzzle:
    shown = f'A white card with the heading "{heading}". Its lines read: {"; ".join(lines)}.'
    return Puzzle(question, options, lambda rng: _card(rng, heading, lines), shown)


def _card(rng: Random, heading: str, lines: list[str]) -> Image.Image:
    sheet = Sheet(rng, rng.randint(540, 620), rng.randint(420, 512), "#e2ded6")
    top, right, band = rng.randint(30, 60), sheet.width - 35, rng.choice(BANDS)
    sheet.box((35, top, right, top + 330), "#ffffff", band)
    sheet.text((65, top + 42), heading, 26, "lm", band, bold=True)
    sheet.line([(65, top + 78), (right - 30, top + 78)], band, 3)
    sheet.text((65, top + 135), lines[0], rng.randint(36, 46), "lm", INK, bold=True)
    for row, line in enumerate(lines[1:]):
        sheet.text((65, top + 215 + 50 * row), line, 24, "lm")
    return sheet.finish(tilt=1)


TEXT = (sign, ticket, receipt, badge, parcel)


# layout: all four options are printed, and only their places tell them apart. Each option has
# its own line and column, drawn independently. So a picture's words, read line by line, are the
# same whichever option is the answer.

RULE = "#8b8f98"
TINTS = ("#e3ecf7", "#eee9dc", "#e4f0e4", "#ececec")


def rota(rng: Random) -> Puzzle:
    names = rng.sample(NAMES, OPTIONS)
    days = rng.sample([day for day in DAYS if len(day) < len("Wednesday")], OPTIONS)
    cells = dict(zip(days, names, strict=True))
    header = ["Task", *sorted(days, key=DAYS.index)]
    tasks = rng.sample(("Desk", "Phone", "Mail", "Stock", "Doors", "Keys"), OPTIONS)
    question = f"Who works on {days[0]}?"
    return _in_table(question, "Staff rota", header, tasks, cells)


def ledger(rng: Random) -> Puzzle:
    amounts = [str(amount) for amount in rng.sample(range(120, 990), OPTIONS)]
    means = rng.sample(("Cash", "Card", "Check", "Bank", "Coupon"), OPTIONS)
    cells = dict(zip(means, amounts, strict=True))
    header, goods = ["Item", *sorted(means)], rng.sample(GOODS, OPTIONS)
    question = f"Which amount is in the {means[0]} column?"
    return _in_table(question, "Payments", header, goods, cells)


def board(rng: Random) -> Puzzle:
    names, rooms = rng.sample(NAMES, OPTIONS), rng.sample(ROOMS, OPTIONS)

    def draw(rng: Random) -> Image.Image:
        sheet = Sheet(rng, 640, rng.randint(460, 512))
        sheet.text((320, 38), "Who is where today", 26, bold=True)
        tint = rng.choice(TINTS)
        rows = shuffled(rng, names)
        for column, room in enumerate(shuffled(rng, rooms)):
            left, name = 12 + 156 * column, names[rooms.index(room)]
            sheet.box((left, 80, left + 148, sheet.height - 20), tint)
            sheet.text((left + 74, 112), room, 21, bold=True)
            sheet.text((left + 74, 180 + 70 * rows.index(name)), name, 23)
        return sheet.finish()

    panels = "; ".join(f"{room}: {name}" for room, name in sorted(zip(rooms, names, strict=True)))
    shown = f'A board with the title "Who is where today" has a name in each panel: {panels}.'
    return Puzzle(f"Who is in the {rooms[0]}?", names, draw, shown)


def town_map(rng: Random) -> Puzzle:
    places = rng.sample(STREETS, OPTIONS)
    side = rng.choice(("left", "right"))
    columns = places if side == "left" else places[::-1]

    def draw(rng: Random) -> Image.Image:
        sheet = Sheet(rng, rng.randint(580, 640), 512)
        sheet.text((sheet.width / 2, 36), "Bus stops", 26, bold=True)
        rows = shuffled(rng, places)
        step = (sheet.width - 160) / (OPTIONS - 1)
        stops = [(80 + step * i, 130 + 100 * rows.index(name)) for i, name in enumerate(columns)]
        for (x, y), name in zip(stops, columns, strict=True):
            sheet.box((x - 66, y - 30, x + 66, y + 30), rng.choice(TINTS))
            sheet.text((x, y), name, 23)
        return sheet.finish()

    shown = f'A map with the title "Bus stops". From left to right, they are {", ".join(columns)}.'
    return Puzzle(f"Which bus stop is farthest to the {side}?", places, draw, shown)


def _in_table(
    question: str, title: str, header: Sequence[str], rows: Sequence[str], cells: dict[str, str]
) -> Puzzle:
    """The first of the `cells` is asked about."""
    filled = "; ".join(f"{heading}: {cells[heading]}" for heading in header[1:])
    shown = (
        f'A table with the title "{title}", and the rows {", ".join(rows)}. '
        f"Each further column has one filled cell: {filled}."
    )
    return Puzzle(
        question, [*cells.values()], lambda rng: _table(rng, title, header, rows, cells), shown
    )


def _table(
    rng: Random, title: str, header: Sequence[str], rows: Sequence[str], cells: dict[str, str]
) -> Image.Image:
    """Draw a table in which each row has one filled cell. `cells` gives it by its column."""
    sheet = Sheet(rng, 640, rng.randint(440, 512))
    left, top, width, height = 15, 90, 122, rng.randint(56, 66)
    right, bottom = left + width * len(header), top + height * (len(rows) + 1)
    sheet.text((left, 45), title, 28, "lm", bold=True)
    sheet.box((left, top, right, top + height), rng.choice(TINTS))
    for edge in range(top, bottom + 1, height):
        sheet.line([(left, edge), (right, edge)], RULE)
    if rng.random() < 0.7:
        for x in range(left, right + 1, width):
            sheet.line([(x, top), (x, bottom)], RULE)
    for column, heading in enumerate(header):
        sheet.text((left + width * (column + 0.5), top + height / 2), heading, 19, bold=True)
    for row, (label, heading) in enumerate(zip(rows, shuffled(rng, list(cells)), strict=True)):
        y = top + height * (row + 1.5)
        sheet.text((left + width / 2, y), label, 21)
        sheet.text((left + width * (header.index(heading) + 0.5), y), cells[heading], 21)
    return sheet.finish()


LAYOUT = (rota, ledger, board, town_map)
