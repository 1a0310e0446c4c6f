"""Reading files to their end, and keeping what a draft needs of them."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.contracts.reasons import NO_RECORD_REASONS, POSSIBLE_TOTAL
from rowledger.drafting.counts import Counts, Digits
from rowledger.drafting.records import odd_lines
from rowledger.readers.expected import NO_CONTRACT, Expected
from rowledger.readers.file import read_file
from rowledger.readers.inference.conventions import Example
from rowledger.readers.inference.roles import Roles
from rowledger.readers.inference.totals import Total
from rowledger.readers.progress import progress_bar
from rowledger.readers.reading import Flags
from rowledger.readers.staging import LINE_KIND, stage
from rowledger.values.headers import precise_key

_SAMPLE_ROWS = 200_000
_SAMPLE_BYTES = 64 << 20
_ODD_LINES_KEPT = 200


@dataclass(eq=False)
class FileProfile:
    name: str
    rows: int = 0
    """The records, without totals and odd lines."""
    malformed: int = 0
    odd: int = 0
    first_odd: list[dict[str, Any]] = field(default_factory=list)
    code_page: tuple[str, str] | None = None
    columns: dict[str, Counts] = field(default_factory=dict)
    repeated: set[str] = field(default_factory=set)
    sample: list[pa.Table] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    totals: list[Total] = field(default_factory=list)
    year_first: Example | None = None
    has_semicolons: bool = False

    @cached_property
    def shown_marks(self) -> list[str]:
        numeric = [counts for counts in self.columns.values() if 2 * counts.digits["."].count > counts.filled]
        return [mark for mark in ".," if any(mark in counts.shown for counts in numeric)]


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
            total.add(file.columns[name].digits[(file.shown_marks or ".")[0]])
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
    """The first file that is not Unicode gives the encoding of the others, as the drafted contract will."""
    files, expected = [], NO_CONTRACT
    for path in paths:
        files.append(_profile_file(path, flags, expected, 1 / len(paths)))
        if code_page := files[-1].code_page:
            expected = replace(expected, spec=expected.spec.model_copy(update={"encoding": code_page[0]}))
    return Profile(files)


def _profile_file(path: Path, flags: Flags, expected: Expected, sample_share: float) -> FileProfile:
    with (
        tempfile.TemporaryFile() as spool,
        progress_bar(path) as progress,
        read_file(path, flags, expected) as (source, reading),
    ):
        staged = stage(source, reading, expected, spool, progress)
        file = FileProfile(source.name, malformed=staged.malformed, totals=staged.totals, year_first=staged.year_first)
        counts: dict[str, Counts] = {}
        roles = None
        for whole in staged.chunks():
            if "_raw_text" in whole.column_names:
                whole = whole.filter(pc.is_null(whole["_raw_text"]))
            if LINE_KIND in whole.column_names:
                whole = whole.filter(
                    pc.invert(pc.is_in(whole[LINE_KIND], pa.array([*NO_RECORD_REASONS, POSSIBLE_TOTAL])))
                )
            if reading.is_laid_out:
                roles = roles or Roles.learn(whole, expected)
                is_odd = pc.is_in(whole["_line"], odd_lines(whole, roles))
                odd, whole = whole.filter(is_odd), whole.filter(pc.invert(is_odd))
                file.odd += len(odd)
                file.first_odd += odd[: _ODD_LINES_KEPT - len(file.first_odd)].to_pylist()
            room = int(_SAMPLE_ROWS * sample_share) - file.rows
            if room > 0 and sum(table.nbytes for table in file.sample) < _SAMPLE_BYTES * sample_share:
                file.sample.append(whole.take(pa.arange(0, min(room, len(whole)))))
            file.rows += len(whole)
            for name in set(reading.columns) & set(whole.column_names):
                counts.setdefault(name, Counts(reading.columns[name])).take(whole, name)
            progress(f"Typing {source.name}", file.rows / staged.deliveries)
    file.columns = {name: counts.get(name) or Counts(header) for name, header in reading.columns.items()}
    file.repeated = {*reading.repeated, *reading.repeated.values()}
    file.has_semicolons, file.code_page = reading.delimiter == ";", reading.code_page
    missed = [miss.message for total in staged.totals if total.is_sure for miss in total.mismatches]
    file.warnings = [*(one.message for one in reading.findings if one.name != "guessed_encoding"), *missed[:1]]
    if file.code_page and not (flags.encoding or expected.spec.encoding):
        # A file with only é reads alike in several code pages. For the files to come, take the commonest.
        if source.sample.decode(file.code_page[0], "replace") == source.sample.decode("cp1252", "replace"):
            file.code_page = "cp1252", file.code_page[1]
        guess, words = file.code_page
        file.warnings.append(f"its encoding is taken to be {guess}, so it has {words}. If not, use --encoding.")
    return file
