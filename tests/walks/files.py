"""The files that the walk's user is sent, and the words that they type: few values, and awkward ones."""

from datetime import date

DAYS = [date(2025, 9, 29), date(2025, 9, 30), date(2025, 10, 1)]
LATER_DAYS = [date(2025, 10, 2), date(2025, 11, 1)]
"""Days on which nothing is sold, and adjustments may be booked."""
BARCODE = "4006381333931"
NOTES = [
    "+1 kg after reweighing",
    "resent",
    "the mistake was the drivers'",
    'the 12" pallet, not the "other" one',
    "=SUM(A1); see C:\\scales\\",
    "-1 | 'as agreed'",
    "null",
]
# The first of each is the usual one.
SALE_CELLS = {
    "seen": ["2025-09-30T23:30:00Z", "2025-10-01T00:30:00Z"],
    "driver": ["Ines", "the drivers'", 'O\'Neil, "Bob"', "+1 helper", "test", ""],
    "product": ["ash", "oak", "unlisted"],
    "depot": ["north", "south", ""],
    "kg": ["3300", "100", "110", "26.52", "0", "-1", "-0.01"],
    "qty": ["1", "3", "0", "-1", BARCODE, "a few", ""],
    "pack": ["1", "12", "0", "-1", BARCODE],
}
PRICE_CELLS = {
    "depot": ["north", "south"],
    "price": ["1200", "12.00", "0", "-1", "-0.01", "9999999999", ""],
    "credit": ["0", "-0.01", "-1"],
    "crates": ["0", "-1"],
}


def first_prices():
    return [
        {"product": "ash", "depot": "north", "price": "1200", "credit": "0", "crates": "0"},
        {"product": "oak", "depot": "south", "price": "12.00", "credit": "-0.01", "crates": "-1"},
    ]


def first_sales():
    """A plain sale for each day, and one for each way in which arithmetic fails."""
    usual = {name: cells[0] for name, cells in SALE_CELLS.items()}
    oddities = [{}, {}, {}, {"qty": "0"}, {"pack": "0"}, {"qty": BARCODE, "pack": BARCODE}, {"kg": "-1"}]
    return [
        {"ticket": f"T{number}", "sold_on": str(DAYS[number % len(DAYS)])} | usual | odd
        for number, odd in enumerate(oddities)
    ]


def sales(random):
    return [_sale(random) for _ in range(random.randint(2, 5))]


def _sale(random):
    sale = {"ticket": f"T{random.randrange(30)}", "sold_on": str(random.choice(DAYS))}
    sale |= {name: random.choice(cells) if random.random() < 0.4 else cells[0] for name, cells in SALE_CELLS.items()}
    return sale | ({"qty": BARCODE, "pack": BARCODE} if random.random() < 0.08 else {})


def other_cell(random, line, cells):
    """Return {column: text} for one cell of the line, with another text than it has."""
    name = random.choice(list(cells))
    return {name: random.choice([text for text in cells[name] if text != line[name]])}


def with_one_change(random, lines, cells):
    """One change at a time, so that no second one can bring the first to the build's notice."""
    changed = random.choice(lines)
    return [line | other_cell(random, line, cells) if line is changed else line for line in lines]
