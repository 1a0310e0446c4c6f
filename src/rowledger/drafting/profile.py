"""Reading files to their end, and keeping what a draft needs of them."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.contracts.reasons import NO_RECORD_REASONS
from rowledger.drafting.counts import Counts, Digits
from rowledger.readers.expected import NO_CONTRACT
from rowledger.readers.file import read_file
from rowledger.readers.inference.conventions import Example
from rowledger.readers.inference.totals import Total
from rowledger.readers.progress import progress_bar
from rowledger.readers.reading import Flags
from rowledger.readers.staging import LINE_KIND, stage
from rowledger.values.headers import precise_key

_SAMPLE_ROWS = 200_000
_SAMPLE_BYTES = 64 << 20
MOSTLY = 0.9
"""The share of a column's values that must fit a type or a rule for the draft to use it."""


@dataclass(eq=False)
class FileProfile:
    name: str
    rows: int = 0
    malformed: int = 0
    columns: dict[str, Counts] = field(default_factory=dict)
    repeated: set[str] = field(default_factory=set)
    sample: list[pa.Table] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    year_first: Example | None = None
    has_semicolons: bool = False

    @cached_property
    def shown_marks(self) -> list[str]:
        return [mark for mark in ".," if any(mark in counts.shown for counts in self._numeric)]

    @cached_property
    def mark(self) -> str:
        """The shown decimal mark that fits more of the file's numbers; with no evidence, the point."""
        return max(self.shown_marks or ".", key=lambda mark: sum(counts.digits[mark].count for counts in self._numeric))

    @cached_property
    def _numeric(self) -> list[Counts]:
        return [counts for counts in self.columns.values() if _is_numeric(counts)]


@dataclass
class SourceColumn:
    """One column over all the files that have it."""

    name: str
    files: list[tuple[FileProfile, str]] = field(default_factory=list)

    @property
    def counts(self) -> list[Counts]:
        return [file.columns[name] for file, name in self.files]

    @property
    def filled(self) -> int:
        return sum(counts.filled for counts in self.counts)

    @property
    def null_words(self) -> Counter[str]:
        return sum((counts.null_words for counts in self.counts), Counter())

    @property
    def errors(self) -> int:
        return sum(counts.errors for counts in self.counts)

    @property
    def reads_two_ways(self) -> bool:
        """Whether a number such as 1,250 stands in a file that shows no decimal mark."""
        unmarked = [(file, file.columns[name].matching) for file, name in self.files if not file.shown_marks]
        return any(
            matching["lone comma"] or (matching["lone point"] and file.has_semicolons) for file, matching in unmarked
        )

    @property
    def may_group_by_points(self) -> bool:
        """Whether a file with no clear decimal mark has both 12.500 and 950 here, so that 12.500 may be 12500."""
        unmarked = [file.columns[name].matching for file, name in self.files if not file.shown_marks]
        return any(matching["lone point"] and matching["plain integer"] for matching in unmarked)

    @property
    def digits(self) -> Digits:
        total = Digits()
        for file, name in self.files:
            total.add(file.columns[name].digits[file.mark])
        return total

    def matching(self, spelling: str) -> int:
        return sum(counts.matching[spelling] for counts in self.counts)

    def shown(self, answers: Sequence[str]) -> list[tuple[str, FileProfile, Example]]:
        found = ((file, file.columns[name].shown) for file, name in self.files)
        return [(answer, file, shown[answer]) for file, shown in found for answer in answers if answer in shown]


@dataclass
class Profile:
    files: list[FileProfile]

    @property
    def rows(self) -> int:
        return sum(file.rows for file in self.files)

    @cached_property
    def columns(self) -> list[SourceColumn]:
        columns: dict[str, SourceColumn] = {}
        for file in self.files:
            for name in file.columns:
                columns.setdefault(precise_key(name), SourceColumn(name)).files.append((file, name))
        return list(columns.values())

    def sample_of(self, column: SourceColumn) -> pa.Array:
        """Return a column's trimmed values in the first rows of each file. All columns' samples line up."""
        names = dict(column.files)
        parts: list[pa.Array] = []
        for file in self.files:
            name = names.get(file)
            for table in file.sample:
                parts += table[name].chunks if name in table.column_names else [pa.nulls(len(table), pa.string())]
        values = pc.utf8_trim_whitespace(pa.chunked_array(parts, pa.string()))
        return pc.if_else(pc.equal(values, ""), None, values)


def profile_files(paths: Sequence[Path], flags: Flags) -> Profile:
    return Profile([_profile_file(path, flags, 1 / len(paths)) for path in paths])


def _profile_file(path: Path, flags: Flags, sample_share: float) -> FileProfile:
    with (
        tempfile.TemporaryFile() as spool,
        progress_bar(path) as progress,
        read_file(path, flags, NO_CONTRACT) as (source, reading),
    ):
        staged = stage(source, reading, NO_CONTRACT, spool, progress)
        file = FileProfile(source.name, malformed=staged.malformed, totals=staged.totals, year_first=staged.year_first)
        counts: dict[str, Counts] = {}
        for whole in staged.chunks():
            if "_raw_text" in whole.column_names:
                whole = whole.filter(pc.is_null(whole["_raw_text"]))
            if LINE_KIND in whole.column_names:
                whole = whole.filter(pc.invert(pc.is_in(whole[LINE_KIND], pa.array(NO_RECORD_REASONS))))
            room = int(_SAMPLE_ROWS * sample_share) - file.rows
            if room > 0 and sum(table.nbytes for table in file.sample) < _SAMPLE_BYTES * sample_share:
                file.sample.append(whole.take(pa.arange(0, min(room, len(whole)))))
            file.rows += len(whole)
            for name in set(reading.columns) & set(whole.column_names):
                counts.setdefault(name, Counts(reading.columns[name])).take(whole, name)
            progress(f"Typing {source.name}", file.rows / staged.deliveries)
    file.columns = {name: counts.get(name) or Counts(header) for name, header in reading.columns.items()}
    file.repeated = {*reading.repeated, *reading.repeated.values()}
    file.has_semicolons = reading.delimiter == ";"
    missed = [miss.message for total in staged.totals for miss in total.mismatches]
    file.warnings = [*(finding.message for finding in reading.findings), *missed[:1]]
    return file


def _is_numeric(counts: Counts) -> bool:
    return max(digits.count for digits in counts.digits.values()) >= MOSTLY * counts.filled
