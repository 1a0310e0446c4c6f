"""Finding a file's own totals, and checking that its lines add up to them.

A line is a total if a workbook marks it as one, if it has only a label in place of a date, a key and a name, or if it
has only amounts and is the last line or within 1% of the sum above it.

A line with a date or a key, such as `2025-03-31,Total,150.25`, may be a record, so it is quarantined and never
excluded. That happens if it is a sum, or if it says just `Total` and is last or exceeds the lines above. It also
happens to a first or last line whose only text speaks of a balance, and to a `Turnover` beside it that lacks the
records' id.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import reduce
from itertools import islice
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.output.wording import number
from rowledger.readers.inference.amounts import amounts_of
from rowledger.readers.inference.total_shapes import Shape, Shapes

_CLOSE = Decimal("0.01")
_AFTER_ALL_LINES = 10**12
_LEVELS = 5
"""How many earlier totals are tried as the start of a sum that does not match exactly."""
_MOST_UNLABELLED = 50_000
"""With more unlabelled candidates than this, they are taken to be ordinary records."""
_FIRST_LINES, _LAST_LINES = 20_000, 100
"""Lines with a date or a key are searched only at the start and the end, unless that leaves a doubt."""

Sums = dict[str, Decimal]


class Mismatch(NamedTuple):
    """A figure of a total that its lines do not add up to."""

    column: str
    says: str
    total: Decimal
    summed: Decimal
    rounding: Decimal
    """How far apart the two may be."""
    first_line: int
    last_line: int

    @property
    def message(self) -> str:
        return f"{self.says}, but the lines add up to {number(self.summed)}."


class Total(NamedTuple):
    line: int
    shape: Shape
    is_sure: bool
    """If not, it may be a record after all."""
    mismatches: list[Mismatch]

    @property
    def checked(self) -> bool:
        return self.is_sure and bool(self.shape.sum_columns) and self.shape.label != "balance"


class _Point(NamedTuple):
    """A place in the file, with the sums of the records above it and how many of those have an amount."""

    line: int
    sums: Sums
    counted: int


class Totals:
    """Collects candidates while the file is read, and reads it again only if there are any."""

    def __init__(self, shapes: Shapes) -> None:
        self.finder = shapes
        self._shapes: dict[int, Shape] = {}
        self._unlabelled = self._lines = 0
        self._last = pa.table({})

    def take(self, chunk: pa.Table, undated: pa.Table) -> None:
        self._collect(chunk[: max(0, _FIRST_LINES - self._lines)])
        self._collect(self.finder.unnamed(undated) if len(undated) else undated)
        self._shapes.update(self.finder.marked(chunk))
        self._lines, self._last = self._lines + len(chunk), chunk[-_LAST_LINES:]

    def find(self, chunks: Callable[[], Iterable[pa.Table]], mark: str, headers: Mapping[str, str]) -> list[Total]:
        self._collect(self._last)
        found = self._classified(chunks(), mark, headers)
        if self._lines > _FIRST_LINES and any(total.mismatches or not total.is_sure for total in found):
            for chunk in chunks():
                self._collect(chunk)
            return self._classified(chunks(), mark, headers)
        return found

    def _collect(self, rows: pa.Table) -> None:
        for line, shape in self.finder.among(rows):
            self._unlabelled += not shape.label and line not in self._shapes
            if shape.label or self._unlabelled <= _MOST_UNLABELLED:
                self._shapes.setdefault(line, shape)

    def _classified(self, chunks: Iterable[pa.Table], mark: str, headers: Mapping[str, str]) -> list[Total]:
        if not self._shapes:
            return []
        with localcontext(prec=60):
            stated = {name for shape in self._shapes.values() for name in shape.amounts}
            # To say that a line stands above or below all records takes every amount. Otherwise that only costs time.
            needs_all = any(shape.says_balance for shape in self._shapes.values())
            names = [name for name in self.finder.roles.amounts if needs_all or name in stated]
            candidates, end = _candidates(chunks, self._shapes, names, mark)
            by_sums = _Classifier(end, headers, trusts_sums=True)
            found = by_sums.run(candidates)
            if by_sums.confirms_unlabelled_totals and self._unlabelled <= _MOST_UNLABELLED:
                return found
            return _Classifier(end, headers, trusts_sums=False).run(candidates)


class _Candidate(NamedTuple):
    at: _Point
    """Its sums leave out all candidates."""
    shape: Shape
    values: Sums


def _candidates(
    chunks: Iterable[pa.Table], shapes: Mapping[int, Shape], names: list[str], mark: str
) -> tuple[list[_Candidate], _Point]:
    """Return a candidate for each of these lines, and the end of the file."""
    wanted, sums, count, line = pa.array(shapes, pa.int64()), dict.fromkeys(names, Decimal("0.00")), 0, 0
    candidates: list[_Candidate] = []
    for chunk, columns in _with_amounts(chunks, names, mark):
        has_amount = reduce(pc.or_, map(pc.is_valid, columns.values()), pa.repeat(False, len(chunk)))
        start = 0
        for place in [*_places(chunk["_line"], wanted), len(chunk)]:
            sums = {name: sums[name] + (pc.sum(columns[name][start:place]).as_py() or 0) for name in names}
            count += pc.sum(has_amount[start:place]).as_py() or 0
            start = place + 1
            if place < len(chunk):
                line = chunk["_line"][place].as_py()
                values = {name: value for name in names if (value := columns[name][place].as_py()) is not None}
                candidates.append(_Candidate(_Point(line, sums, count), shapes[line], values))
    return candidates, _Point(line, sums, count)


def _places(lines: pa.ChunkedArray, wanted: pa.Array) -> list[int]:
    """Most chunks of a large file hold none of the wanted lines, and need no search."""
    within = wanted.filter(pc.and_(pc.greater_equal(wanted, pc.min(lines)), pc.less_equal(wanted, pc.max(lines))))
    return pc.indices_nonzero(pc.is_in(lines, within)).to_pylist() if len(within) else []


def _with_amounts(
    chunks: Iterable[pa.Table], names: list[str], mark: str
) -> Iterator[tuple[pa.Table, dict[str, pa.ChunkedArray]]]:
    """Yield each chunk with its amounts, while other threads work out those of the next two."""

    def read(chunk: pa.Table) -> tuple[pa.Table, dict[str, pa.ChunkedArray]]:
        return chunk, {name: amounts_of(chunk, name, mark) for name in names}

    with ThreadPoolExecutor(2) as pool:
        started = (pool.submit(read, chunk) for chunk in chunks)
        ahead = deque(islice(started, 2))
        while ahead:
            ahead.extend(islice(started, 1))
            yield ahead.popleft().result()


@dataclass
class _Classifier:
    """One pass over the candidates. With `trusts_sums`, an unlabelled line is a total if it is close to a sum."""

    end: _Point
    headers: Mapping[str, str]
    trusts_sums: bool
    _added: Sums = field(default_factory=lambda: defaultdict(Decimal))
    """The sums of the candidates that turned out to be records."""
    _doubted: Sums = field(default_factory=lambda: defaultdict(Decimal))
    """The same of those that may be either."""
    _records: int = 0
    _starts: list[_Point] = field(default_factory=lambda: [_Point(0, defaultdict(Decimal), 0)])
    """Where a sum may begin: at the top, or below a total."""
    _start_sums: set[tuple[str, Decimal]] = field(default_factory=set)
    _bare_records: int = 0
    _bare_totals: int = 0
    _sums_several: bool = False

    @property
    def confirms_unlabelled_totals(self) -> bool:
        """5, 5, 10 happens by chance, so half of the lines with only amounts must be sums, one of several lines."""
        return self._bare_totals >= self._bare_records and (self._sums_several or not self._bare_totals)

    def run(self, candidates: list[_Candidate]) -> list[Total]:
        balances = self._balances(candidates)
        totals = (self._classify(one, is_balance=one.at.line in balances) for one in candidates)
        found = {total.line: total for total in totals if total}
        # If one doubtful `Total` adds up, so should the others: they may miss by a lost line.
        if any(one.shape.label == "plain" and not (one.is_sure or one.mismatches) for one in found.values()):
            others = (one for one in candidates if one.shape.label == "plain" and one.at.line not in found)
            found |= {one.at.line: Total(one.at.line, one.shape, False, []) for one in others}
        return [self._against_the_whole(found[line]) for line in sorted(found)]

    def _balances(self, candidates: list[_Candidate]) -> set[int]:
        """What speaks of a balance above or below all the records is one, and so is each line that says the same.

        So is a line beside it that lacks the records' id or date, such as `Turnover`, unless a line with the same
        words, such as `Bank charge`, lacks it among the records too.
        """
        edges = (0, self.end.counted) if self.end.counted else ()
        outer = [one for one in candidates if one.at.counted in edges and one.shape.says_balance]
        said, places = {one.shape.says_balance for one in outer}, {one.at.counted for one in outer}
        lacking = [one for one in candidates if one.shape.lacks and not (one.shape.says_balance or one.shape.label)]
        among_records = {one.shape.wording for one in lacking if one.at.counted not in places}
        beside = {one.at.line for one in lacking if one.shape.wording not in among_records}
        return beside | {one.at.line for one in candidates if one.shape.says_balance in said}

    def _classify(self, candidate: _Candidate, *, is_balance: bool) -> Total | None:
        shape, here = candidate.shape, self._with_records(candidate.at)
        stated = {name: candidate.values[name] for name in shape.sum_columns if name in candidate.values}
        starts = [start for start in (self._starts[0], *self._starts[-_LEVELS:]) if start.counted < here.counted]
        begins = {
            name: min(starts or self._starts[:1], key=lambda start: abs(here.sums[name] - start.sums[name] - value))
            for name, value in stated.items()
        }
        summed = {name: here.sums[name] - start.sums[name] for name, start in begins.items()}
        unequal = [
            name
            for name, value in stated.items()
            if not _agrees(value, summed[name]) and not self._is_sum_from_a_start(name, value, here)
        ]
        states_a_sum = here.counted > 0 and any(stated.values())
        is_last = (candidate.at.line, candidate.at.counted) == (self.end.line, self.end.counted)
        close = states_a_sum and all(abs(summed[name] - stated[name]) <= abs(stated[name]) * _CLOSE for name in unequal)
        is_bare, since = not shape.label and shape.names == "nothing", self._starts[-1]
        if shape.names != "nothing":
            fits = shape.names == "a number" or (shape.names == "a group" and shape.label == "plain" and shape.lacks)
            is_sure = fits and states_a_sum and not unequal
        elif shape.label:
            is_sure = shape.label != "within" or shape.lacks or close
        else:
            is_grand = states_a_sum and all(_agrees(value, here.sums[name]) for name, value in stated.items())
            is_sure = is_last and (is_grand or (here.counted > 0 and not self._bare_records))
            is_sure |= close and self.trusts_sums
        # The less a line looks like a total, the more lines it must be the sum of.
        least = {"plain": 1, "within": 2}.get(shape.label, 3)
        is_sum = any(
            value and name not in unequal and here.counted - begins[name].counted >= least
            for name, value in stated.items()
        )
        exceeds = here.counted - since.counted > 1 and all(
            value > abs(here.sums[name] - since.sums[name]) for name, value in stated.items()
        )
        may_miss = shape.label == "plain" and states_a_sum and (is_last or exceeds) and not is_sum
        self._bare_records += is_bare and not is_sure
        self._bare_totals += is_bare and is_sure and not is_last
        is_doubted = is_sum or may_miss or is_balance or shape.label == "balance"
        for name, value in () if is_sure else candidate.values.items():
            (self._doubted if is_doubted else self._added)[name] += value
        if not (is_sure or is_doubted):
            self._records += 1
            return None
        self._sums_several |= is_sure and close and not is_last and here.counted - since.counted > 1
        self._starts.append(here)
        self._start_sums.update(here.sums.items(), ((name, to + self._doubted[name]) for name, to in here.sums.items()))
        counts = {here.counted - start.counted for start in starts} if len(stated) > 1 else ()
        missed = [name for name in unequal if stated[name] not in counts and shape.label != "balance"]
        misses = (self._mismatch(shape, name, stated[name], begins[name], here) for name in missed)
        return Total(here.line, shape, is_sure, list(filter(None, misses)) if is_sure or may_miss else [])

    def _is_sum_from_a_start(self, name: str, value: Decimal, here: _Point) -> bool:
        """With or without the lines that are in doubt."""
        rests = (here.sums[name] - value + doubted for doubted in (0, self._doubted[name]))
        return any(not rest or (name, rest) in self._start_sums for rest in rests)

    def _against_the_whole(self, total: Total) -> Total:
        """A total may also be of the whole file, and is so if it stands above all its lines."""
        top, end = self._starts[0], self._with_records(self.end)._replace(line=_AFTER_ALL_LINES)
        misses = (
            miss if miss.summed else self._mismatch(total.shape, miss.column, miss.total, top, end, total.line)
            for miss in total.mismatches
            if not _agrees(miss.total, end.sums[miss.column])
        )
        return total._replace(mismatches=list(filter(None, misses)))

    def _with_records(self, point: _Point) -> _Point:
        sums = {name: above + self._added[name] for name, above in point.sums.items()}
        return _Point(point.line, sums, point.counted + self._records)

    def _mismatch(
        self, shape: Shape, name: str, total: Decimal, start: _Point, end: _Point, line: int = 0
    ) -> Mismatch | None:
        """Compare a total's figure with the sum from `start` to `end`. None if they differ only by rounding."""
        written, summed = shape.amounts[name], end.sums[name] - start.sums[name]
        rounding = _rounding(written, total, summed, end.counted - start.counted)
        says = f"line {line or end.line} gives {written} as the total of '{self.headers[name] or name}'"
        found = Mismatch(name, says, total, summed, rounding, start.line + 1, end.line)
        return found if abs(total - summed) > rounding else None


def _rounding(written: str, total: Decimal, summed: Decimal, lines: int) -> Decimal:
    """Half of the last decimal place for each line, and for the total. Lines of whole numbers are taken as exact."""
    places = max(0, -int(total.normalize().as_tuple().exponent), 2 * bool(re.search(r"[.,]\d\d(?!\d)", written)))
    of_lines = max(places, -int(summed.normalize().as_tuple().exponent))
    return (lines * Decimal(1).scaleb(-of_lines) + Decimal(1).scaleb(-places)) / 2 if of_lines else Decimal(0)


def _agrees(total: Decimal, summed: Decimal) -> bool:
    """A total may show fewer decimals than its lines have, but cents must agree."""
    places = max(2, -int(total.normalize().as_tuple().exponent))
    return total == summed.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
