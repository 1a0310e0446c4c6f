"""Whether the pages of an API leave a gap, as far as their own links say."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from rowledger.readers.reading import Page

_COUNTS = {
    "records": r"\$?skip|offset|page\[offset\]",
    "pages": r"page|page_?number|page\[number\]",
    "perhaps records": r"\$?skiptoken",
}
"""What the number in a link counts, by its name."""


class _Place(NamedTuple):
    counts: str
    number: int


def gap_in(pages: Sequence[tuple[str, Page]]) -> str | None:
    """Say how the links show that a page is missing, if they do. Each page comes with its file's name."""
    linked = sorted(
        (to.number, page.records, to.counts, name) for name, page in pages if (to := _place(page.next, page))
    )
    records = 0
    for given, (number, own, counts, name) in enumerate(linked, start=1):
        records += own
        is_offset = counts == "records" or (counts == "perhaps records" and linked[0][0] == linked[0][1])
        if is_offset and number > records:
            return f"{name} ends at record {number:,}, but it and the pages before it hold {records:,}."
        if counts == "pages" and number > given + 1:
            return f"{name} is page {number - 1:,}, but with the pages before it there are only {given:,}."
    for name, page in pages:
        most: Mapping[str, int] = {
            "records": sum(other.records for _, other in pages) - page.records - 1,
            "pages": len(pages) - 1,
        }
        if (back := _place(page.previous, page)) and back.number > most.get(back.counts, back.number):
            return f"{name} points back to a page that is not among them."
    return None


def _place(links: Sequence[str], page: Page) -> _Place | None:
    """A `$skiptoken` is often the key of the page's last record, and then says nothing of its place."""
    for counts, name in _COUNTS.items():
        found = re.search(rf"(?i)[?&](?:{name})=([0-9]{{1,18}})(?=[&\s]|$)", unquote(" ".join(links)))
        if found and not (counts == "perhaps records" and found[1] in page.last_values):
            return _Place(counts, int(found[1]))
    return None
