"""Where an API's page stands among the others, as far as its own links say."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple
from urllib.parse import unquote

_POSITION = re.compile(
    r"(?i)[?&]\$?(skip|offset|skiptoken|page(?:\[number\]|_?number)?|page\[offset\])=([0-9]{1,18})(?=&|$)"
)


class Position(NamedTuple):
    counts: str
    """What the number counts: the `records` before a page, `pages`, or for a `token` perhaps records."""
    number: int


class Page(NamedTuple):
    name: str
    records: int
    next: Position | None
    previous: Position | None


def position_in(link: object, last_record: Collection[str]) -> Position | None:
    """A `$skiptoken` is often the key of the page's last record, and then says nothing of the place."""
    if not (found := _POSITION.search(unquote(str(link)))):
        return None
    word = found[1].lower()
    if word == "skiptoken":
        return None if found[2] in last_record else Position("token", int(found[2]))
    return Position("records" if word.strip("]").endswith(("skip", "offset")) else "pages", int(found[2]))


def gap_in(pages: Sequence[Page]) -> str | None:
    """Say how the links show that a page is missing, if they do."""
    linked = sorted(((page.next, page) for page in pages if page.next), key=lambda pair: pair[0].number)
    records = 0
    for place, (to, page) in enumerate(linked, start=1):
        records += page.records
        is_offset = to.counts == "records" or (to.counts == "token" and linked[0][0].number == linked[0][1].records)
        if is_offset and to.number > records:
            return f"{page.name} ends at record {to.number:,}, but it and the pages before it hold {records:,}."
        if to.counts == "pages" and to.number > place + 1:
            return f"{page.name} is page {to.number - 1:,}, but only {place - 1:,} of the pages come before it."
    for page in pages:
        others = {"records": sum(one.records for one in pages) - page.records - 1, "pages": len(pages) - 1}
        if page.previous and page.previous.number > others.get(page.previous.counts, page.previous.number):
            return f"{page.name} points back to a page that is not among them."
    return None
