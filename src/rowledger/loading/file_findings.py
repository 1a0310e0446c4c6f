"""What the loader finds of a whole batch, given its contract, and how it says so."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.contracts.column_types import NUMBERS
from rowledger.contracts.contract import Contract
from rowledger.contracts.files import find_written
from rowledger.contracts.variables import Variables
from rowledger.errors import UserError
from rowledger.findings import FileFinding, Finding, open_ones
from rowledger.loading.summary import examples, mixed_currencies
from rowledger.output.terminal import say_aside
from rowledger.output.wording import cut
from rowledger.project import Project
from rowledger.readers.expected import Expected
from rowledger.readers.staging import Staged
from rowledger.values.look_alikes import LEFT_OUT, MOST_VALUES, look_alike_groups, look_alike_message, watched_columns

_MOST_MISSES, _MOST_SHOWN = 500, 5


def batch_findings(
    project: Project, contract: Contract, whole: Staged, pages: Sequence[Staged]
) -> Iterator[FileFinding]:
    """The findings that the batch stores. `pages` are the files that make it."""
    expected = Expected.of(contract)
    yield from islice(_missed_totals(whole, expected), _MOST_MISSES)
    yield from _absent_columns(project, expected, whole, pages)
    if (link := whole.reading.next_page) and contract.spec.full_extract:
        message = (
            f"it points to a next page ({link}), but counts as the whole list, so it removes the other pages' keys."
        )
        yield FileFinding("missing_pages", message)
    elif link:
        yield FileFinding("next_page", f"this page points to a next one ({link}), and it is the last that was loaded.")


def print_load_findings(contract: Contract, staged: Staged, batch_id: str, *, is_last: bool) -> None:
    """Say what the batch keeps, and what its first lines show of the findings that are worked out later."""
    expected = Expected.of(contract)
    found = [one for one in staged.reading.findings if is_last or one.name != "next_page"]
    found += [FileFinding("one_unit", f"{mixed}.") for mixed in mixed_currencies(staged, expected)]
    found += [FileFinding("ambiguous_values", message) for message in _ambiguities(staged, expected)]
    found += [FileFinding("look_alikes", message) for message in _look_alikes(staged, expected)]
    print_findings(contract, staged.source_file, batch_id, found)


def print_findings(contract: Contract, source_file: str, batch_id: str, found: Iterable[FileFinding]) -> None:
    by_name: dict[str, list[FileFinding]] = {}
    for one in found:
        by_name.setdefault(one.name, []).append(one)
    findings = []
    for name, own in by_name.items():
        lines = cut([f"{source_file}: {one.message}" for one in own], _MOST_SHOWN)
        words = {"ENTITY": contract.entity, "BATCH": batch_id, "ID": str(own[0].facts.get("raw_row_id", "ID"))}
        findings.append(Finding.saying(name, "\n".join(lines), allow=contract.spec.allowed_findings, **words))
    for finding in open_ones(findings):
        say_aside(f"{finding.level}: {finding.text}")


def _missed_totals(staged: Staged, expected: Expected) -> Iterator[FileFinding]:
    """Only the contract's number columns count, unless the total has a figure in none of them."""
    numbers = {name for name in staged.reading.columns if expected.type_of(name) in NUMBERS}
    for total in staged.totals:
        for miss in (
            miss for miss in total.mismatches if miss.column in numbers or not numbers & {*total.shape.sum_columns}
        ):
            amounts = {name: f"{getattr(miss, name):f}" for name in ("total", "summed", "rounding")}
            lines = {"line": total.line, "first_line": miss.first_line, "last_line": miss.last_line}
            when = "the next build" if total.is_sure else "the build once that line is waived"
            message = f"{miss.message} That holds {when}, unless its quarantined lines explain it."
            facts = {"header": miss.column, "says": miss.says, "is_sure": total.is_sure}
            yield FileFinding("file_totals", message, facts | amounts | lines)


def _absent_columns(
    project: Project, expected: Expected, whole: Staged, pages: Sequence[Staged]
) -> Iterator[FileFinding]:
    """Only a page with a header can lack what another page has: JSON leaves out what is empty."""
    parts = [part for part in (pages if whole.reading.is_laid_out else [whole]) if part.deliveries]
    lacking = {
        column: part
        for part in reversed(parts)
        for column in expected.columns.keys() - expected.found_in(part.reading.columns)
    }
    for column in filter(lacking.__contains__, _measured(project, expected, whole) if lacking else []):
        part = lacking[column]
        message = f"{part.source_file if pages[1:] else 'it'} lacks the column {column}, which a figure reads."
        yield FileFinding("absent_column", message, {"column": column, "headers": list(part.reading.columns)})


def _measured(project: Project, expected: Expected, whole: Staged) -> list[str]:
    """The columns that a figure reads, or all of them if any contract has a mistake, which must not stop a load."""
    from rowledger.contracts.entities import compile_entities  # Slow to import, and seldom needed.

    try:
        entity = compile_entities(find_written(project), Variables(project))[expected.entity]
    except UserError:
        return list(expected.columns)
    # JSON leaves out a flag that is not set, such as `void`.
    return [name for name in entity.measured if whole.reading.is_laid_out or name in entity.added_up]


def _ambiguities(staged: Staged, expected: Expected) -> Iterator[str]:
    for setting, shown in (("decimal_mark", staged.decimal_marks), ("date_order", staged.date_orders)):
        own = getattr(expected.spec, setting)
        if setting == "date_order" and (staged.year_first or own == "ymd"):
            if staged.year_first and not own:
                yield (
                    f"{staged.year_first.value} on line {staged.year_first.line} may have its year first or last, so "
                    "such dates will be quarantined. Set date_order to ymd, dmy or mdy."
                )
        elif own and shown and str(own) not in shown:
            yield (
                f"the contract's {setting} is '{own}', but the file shows {examples(shown)}. Such values, and those "
                f"that read both ways, will be quarantined. To read each file as it shows, take {setting} out."
            )
        elif not own and len(shown) > 1:
            yield f"the file shows {examples(shown)}. To settle values that read both ways, set {setting}."


def _look_alikes(staged: Staged, expected: Expected) -> Iterator[str]:
    """Compare the values of the first lines. `status` compares those of all batches."""
    texts = [name for name, column in expected.spec.columns.items() if column.type.name == "text"]
    watched, rows = watched_columns(texts, expected.spec.key_and_grain_columns), 0
    values: dict[str, list[pa.Array]] = {
        name: [] for name in staged.reading.columns if expected.listed(name) in watched
    }
    for chunk in staged.chunks() if values else ():
        for name in values.keys() & set(chunk.column_names):
            values[name].append(pc.unique(chunk[name][: MOST_VALUES - rows]).drop_null())
        if (rows := rows + len(chunk)) >= MOST_VALUES:
            break
    for name, parts in values.items():
        column, different = expected.listed(name) or name, pc.unique(pa.chunked_array(parts, pa.string()))
        rests = pc.replace_substring_regex(pc.utf8_lower(different), LEFT_OUT, "")
        may_have_some = (
            pc.count_distinct(rests).as_py() < len(different) or not pc.all(pc.string_is_ascii(different)).as_py()
        )
        if (
            may_have_some
            and len(different) <= (watched[column] or MOST_VALUES)
            and (alike := look_alike_groups(different.to_pylist()))
        ):
            yield look_alike_message(column, alike)
