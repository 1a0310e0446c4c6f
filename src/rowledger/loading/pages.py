"""Making one batch of the pages of one export."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pyarrow.compute as pc

from rowledger.errors import RefusedFile
from rowledger.findings import FileFinding
from rowledger.loading.page_links import gap_in
from rowledger.readers.expected import Expected
from rowledger.readers.inference.totals import Total
from rowledger.readers.reading import Reading, Refusal, with_column
from rowledger.readers.staging import Staged
from rowledger.values.headers import unit_signs


def join_pages(pages: Sequence[Staged], expected: Expected) -> Staged:
    """The batch goes by the first page's name, and its lines are counted on through the pages."""
    _refuse_repeats(pages)
    _refuse_other_units(pages)
    first = pages[0]
    content_id = hashlib.sha256(" ".join(page.content_id for page in pages).encode()).hexdigest()[:32]
    reading = replace(first.reading, columns={}, findings=[], titles=[], blank_lines=0, continued_lines=0)
    whole = Staged(first.source_file, content_id, reading, first.spool)
    for page in pages:
        before = whole.last_line
        whole.pages.append((page.source_file, before))
        for chunk in page.chunks():
            whole.add(with_column(chunk, "_line", pc.add(chunk["_line"], before)))
        _add_reading(reading, page)
        whole.short_rows += page.short_rows
        whole.decimal_marks = page.decimal_marks | whole.decimal_marks
        whole.date_orders = page.date_orders | whole.date_orders
        whole.year_first = whole.year_first or page.year_first
        for name, signs in page.currencies.items():
            whole.currencies[name] = list(dict.fromkeys([*whole.currencies.get(name, []), *signs]))
        whole.kinds |= {line + before: kind for line, kind in page.kinds.items()}
        whole.totals += [_renumbered(total, page, before) for total in page.totals]
    reading.findings += _missing_pages(pages)
    try:
        expected.refuse_double_match(reading)
    except Refusal as refusal:
        raise RefusedFile(f"--one-batch: {refusal}") from refusal
    return whole


def _missing_pages(files: Sequence[Staged]) -> Iterator[FileFinding]:
    pages = [(file.source_file, file.reading.page) for file in files if file.reading.page]
    found = sum(page.records for _, page in pages)
    stated = min((page.all_records for _, page in pages if page.all_records), default=0)
    if found < stated:
        yield FileFinding(
            "missing_pages", f"the pages hold {found:,} records, and the API says that there are {stated:,}."
        )
    elif gap := gap_in(pages):
        yield FileFinding("missing_pages", f"a page is missing: {gap}")
    elif not stated and any(file.reading.next_page for file in files):
        yield FileFinding(
            "file_reading",
            "the pages do not say how many records there are, so one that is missing may not be seen. "
            "Ask the API for that, as with $count=true in OData.",
        )


def _add_reading(reading: Reading, page: Staged) -> None:
    its = page.reading
    reading.columns |= {name: header for name, header in its.columns.items() if name not in reading.columns}
    reading.repeated = reading.repeated | its.repeated
    reading.findings += [replace(one, message=f"in {page.source_file}, {one.message}") for one in its.findings]
    reading.titles += its.titles
    reading.blank_lines += its.blank_lines
    reading.continued_lines += its.continued_lines
    # The pages may be given in any order, and only the last has no link.
    reading.next_page = reading.next_page and its.next_page


def _renumbered(total: Total, page: Staged, before: int) -> Total:
    mismatches = [
        miss._replace(
            says=f"in {page.source_file}, {miss.says}",
            first_line=miss.first_line + before,
            last_line=min(miss.last_line, page.last_line) + before,
        )
        for miss in total.mismatches
    ]
    return total._replace(line=total.line + before, mismatches=mismatches)


def _refuse_other_units(pages: Sequence[Staged]) -> None:
    """A batch keeps one header for a column, so nothing would show later that its unit changed."""
    seen: dict[str, tuple[str, str]] = {}
    for page in pages:
        for name, header in page.reading.columns.items():
            file, first = seen.setdefault(name, (page.source_file, header))
            if unit_signs(first) != unit_signs(header):
                raise RefusedFile(
                    f"--one-batch: the header '{first}' of {file} is '{header}' in {page.source_file}, so one column "
                    "would hold two units. Export the pages alike, or load them without --one-batch."
                )


def _refuse_repeats(pages: Sequence[Staged]) -> None:
    seen: dict[str, Staged] = {}
    for page in pages:
        if (earlier := seen.setdefault(page.content_id, page)) is not page and page.deliveries:
            raise RefusedFile(
                f"--one-batch: {page.source_file} has the same bytes as {earlier.source_file}, so its records would "
                "count twice. Leave it out, or fetch that page again."
            )
