"""Landing a file of control totals. It is read as any other, and kept beside the entity's batches."""

import re
import tempfile
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from rowledger import Json
from rowledger.contracts.column_types import NUMBERS
from rowledger.contracts.columns import Column
from rowledger.contracts.contract import Contract, find_contract
from rowledger.contracts.reasons import NO_RECORD_REASONS, SHORT_LINE, UNCALCULATED
from rowledger.contracts.spec import ContractSpec
from rowledger.loading.batch_file import write_batch
from rowledger.loading.batch_ids import next_batch_id
from rowledger.loading.file_findings import print_findings
from rowledger.loading.landing import Landing, Origin
from rowledger.loading.loader import Loaded, Request
from rowledger.loading.targets import open_landing
from rowledger.loading.unattended import Unattended
from rowledger.output.terminal import say
from rowledger.output.wording import counted, listed
from rowledger.project import Project
from rowledger.readers.expected import Expected
from rowledger.readers.file import read_file
from rowledger.readers.progress import progress_bar
from rowledger.readers.reading import Refusal, excerpt
from rowledger.readers.staging import LINE_KIND, Staged, stage
from rowledger.values import spellings
from rowledger.values.headers import match_key
from rowledger.values.patterns import is_amount
from rowledger.values.readings import days

_OTHER_NAMES = {
    "business_day": ["day", "date"],
    "business_period": ["period", "month"],
    "row_count": ["count", "rows", "lines", "records"],
}


class _Totals(Expected):
    def fits(self, headers: Iterable[str], width: int) -> bool:
        return len(self.found_in(headers)) >= max(min(2, width), 1)

    def misfit(self, seen: str, flags: str = "") -> Refusal:
        return Refusal(f"no header fits control totals of {self.entity}. {seen} Use these: {', '.join(self.columns)}.")


def load_totals(project: Project, entity: str, paths: Sequence[Path], request: Request) -> list[Loaded]:
    contract = find_contract(project, entity)
    spec = contract.spec
    expected = _Totals(entity, _spec_of_totals(spec))
    landing = open_landing(project, f"{entity}.totals", request.target)
    landing.scratch.mkdir(parents=True, exist_ok=True)
    # An id is not looked up, since the batch to replace may have been deleted from the folder.
    is_id = re.fullmatch(r"b[0-9a-z]{12}", request.replaces or "")
    replaces = request.replaces and (
        request.replaces if is_id else landing.batch_named(request.replaces, _replaced(landing))
    )
    unattended = Unattended(contract, landing, paths, request.arrived_at) if request.unattended else None
    with tempfile.TemporaryFile(dir=landing.scratch) as spool:
        files = []
        for path in paths:
            with progress_bar(path) as progress, read_file(path, request.flags, expected, landing.scratch) as opened:
                staged = stage(*opened, expected, spool, progress)
                if unattended:
                    unattended.expect_totals(staged, expected)
                files.append((path, staged, _notes(staged, expected, spec)))
        if unattended:
            unattended.expect_no_later_totals([Origin.of(staged) for _, staged, _ in files])
        loaded = [
            _land(contract, landing, path, staged, notes | {"replaces": replaces}, again=request.again)
            for path, staged, notes in files
        ]
    say("The next dbt build holds what arrived against them.")
    return loaded


def _replaced(landing: Landing) -> list[str]:
    return [one.notes["replaces"] for batch_id in landing.own_batches() if (one := landing.described(batch_id))]


def _spec_of_totals(spec: ContractSpec) -> ContractSpec:
    """The columns that totals may have. Their types only tell where to look for a decimal mark and a date order."""
    grains = {name for report in spec.reports.values() for name in report.grain}
    kinds = {name: "text" if name in grains else "decimal(38,10)" for name in spec.derived}
    measures = ["row_count", *(name for report in spec.reports.values() for name in report.measures)]
    kinds |= dict.fromkeys(measures, "decimal(38,10)")
    kinds |= {"business_day": "date", "business_period": "text"} if spec.business_day else {}
    columns = {name: Column.model_validate({"type": kind}) for name, kind in kinds.items()} | spec.columns
    others = {name: list(aliases) for name, aliases in _OTHER_NAMES.items() if name in columns}
    if spec.business_day and spec.business_day != "business_day":
        # business_day and the column that gives it become one date column, which takes the headers of both.
        is_date = columns[spec.business_day].type.name == "date"
        day, gone = (spec.business_day, "business_day") if is_date else ("business_day", spec.business_day)
        others[day] = [gone, *columns.pop(gone).aliases, *others.pop("business_day")]
    taken = {match_key(header) for name, column in columns.items() for header in [name, *column.aliases]}
    for name, aliases in others.items():
        free = [alias for alias in aliases if match_key(alias) not in taken]
        columns[name] = columns[name].model_copy(update={"aliases": [*columns[name].aliases, *free]})
    settings = {
        name: getattr(spec, name) for name in ("time_zone", "date_order", "decimal_mark", "null_values", "encoding")
    }
    return ContractSpec.model_construct(columns=columns, **settings)


def _notes(staged: Staged, expected: Expected, spec: ContractSpec) -> Json:
    """Check the file, and return its notes: the source column that `gives` each of ours, and each period's month."""
    gives = {column: name for name in staged.reading.columns if (column := expected.listed(name))}
    numbers = [name for name, column in expected.columns.items() if column.type.name in NUMBERS]
    if not gives.keys() & (summed := [name for name in numbers if name not in spec.key_and_grain_columns]):
        raise Refusal(f"no column holds a count or a sum. Name one {listed(summed, 20).replace(' and ', ' or ')}.")
    if unused := [name for name in staged.reading.columns if name not in gives.values() and _has_amounts(staged, name)]:
        header = staged.reading.columns[unused[0]] or unused[0]
        raise Refusal(
            f"nothing can be compared with '{header}', since no measure or column has that name. "
            f"Head it {listed(summed, 20).replace(' and ', ' or ')}, or take it out of the file.",
            staged.reading.header_line,
        )
    for total in staged.totals:
        if total.is_sure and total.mismatches:
            raise Refusal(f"{total.mismatches[0].message} Mend the file.")
    if staged.malformed:
        raise Refusal("its cells do not line up with the header. Mend the line.", staged.first_malformed[0])
    for line, kind in sorted(staged.kinds.items()):
        if kind in (SHORT_LINE, UNCALCULATED):
            raise Refusal("it may be cut off, or has a formula that was never calculated. Give all its values.", line)
    if not staged.records:
        raise Refusal("it has no line of totals.")
    periods = {}
    for chunk in staged.chunks() if "business_period" in gives and not spec.close.calendar else ():
        for row in chunk.to_pylist():
            if (
                row.get(LINE_KIND) not in NO_RECORD_REASONS
                and (text := row.get(gives["business_period"]) or "") not in periods
            ):
                periods[text] = _month(text, row["_line"])
    return {"gives": gives, "periods": {text: month for text, month in periods.items() if text != month}}


def _has_amounts(staged: Staged, name: str) -> bool:
    """With or without a unit, as in 5,000 lb."""
    cells = (cell for chunk in staged.chunks() if name in chunk.column_names for cell in chunk[name].to_pylist())
    return any(is_amount(re.sub(r"^[^\W\d]{1,3}\s|\s?[^\W\d]+\.?$", "", cell.strip())) for cell in cells if cell)


def _month(text: str, line: int) -> str:
    """2025-10, 10/2025, Oct 2025, Oct-25, or a day of it, which is what a spreadsheet makes of any of those."""
    plain = text.strip().lower()
    months = {f"{year:04}-{month:02}" for year, month, _ in days(plain)}
    if named := re.fullmatch(rf"({spellings.MONTH})[-./, ]*(\d\d|\d{{4}})", plain):
        year = named[2] if len(named[2]) == 4 else f"20{named[2]}"
        months = {f"{year}-{spellings.MONTHS.index(named[1][:3]) + 1:02}"}
    for pattern in (
        rf"(?P<y>\d{{4}})[-./ ]?(?P<m>{spellings.MONTH_NUMBER})",
        rf"(?P<m>{spellings.MONTH_NUMBER})[-./ ](?P<y>\d{{4}})",
    ):
        if figures := re.fullmatch(pattern, plain):
            months = {f"{figures['y']}-{int(figures['m']):02}"}
    if len(months) != 1:
        raise Refusal(f"'{excerpt(text)}' names no one month. Write it as 2025-10.", line)
    return months.pop()


def _land(contract: Contract, landing: Landing, path: Path, staged: Staged, notes: Json, *, again: bool) -> Loaded:
    with landing.locked() as written, progress_bar(path) as progress:
        batches, now = landing.own_batches(), datetime.now(UTC)
        last = landing.described(batches[-1]) if batches else None
        may_skip = not (again or notes["replaces"])
        if may_skip and last and last.origin == Origin.of(staged) and last.notes["gives"] == notes["gives"]:
            say(f"{staged.source_file}: skipped, already landed with the same bytes as batch {last.batch_id}.")
            return Loaded(last.batch_id, is_new=False)
        batch_id = next_batch_id(landing.batches(), staged.source_file, staged.content_id)
        landing.put(written, write_batch(staged, batch_id, now, written, progress, landed_at=now.isoformat(), **notes))
    lines = counted(staged.records, "line")
    columns = listed(list(notes["gives"]), 20)
    say(f"{staged.source_file}: {lines} of control totals landed as batch {batch_id}, with {columns}.")
    if unused := [header for name, header in staged.reading.columns.items() if name not in notes["gives"].values()]:
        say(f"  not compared: {listed(unused, 20)}")
    print_findings(contract, staged.source_file, batch_id, staged.reading.findings)
    return Loaded(batch_id)
