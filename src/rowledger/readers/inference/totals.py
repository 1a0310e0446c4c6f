"""Finding a file's own totals, and checking that its lines add up to them."""

import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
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
from rowledger.readers.inference.total_shapes import ColumnRoles, Shape

_CLOSE = Decimal("0.01")
_AFTER_ALL_LINES = 10**12
_LEVELS = 5
"""How many earlier totals are tried as the start of a sum that does not match exactly."""
_MOST_UNLABELLED = 50_000
"""With more unlabelled candidates than this, they are taken to be ordinary records."""

Sums = dict[str, Decimal]


class Candidate(NamedTuple):
    line: int
    shape: Shape
    values: Sums
    above: Sums
    """The sums of all the lines above it that are not candidates."""
    counted: int
    """How many of those have an amount."""


class Total(NamedTuple):
    line: int
    plain: bool
    """Whether its label leaves no doubt."""
    checked: bool
    columns: set[str]
    """The columns in which it states a sum."""
    mismatches: list["Mismatch"]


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


class Start(NamedTuple):
    """Where a sum may begin: the top, or below a total. It has the count and the sums above it."""

    counted: int
    sums: Sums
    line: int


class Totals:
    """Collects candidates while the file is read, and reads it again only if there are any."""

    def __init__(self, roles: ColumnRoles, marked: Collection[int]) -> None:
        self.roles, self._marked = roles, pa.array(marked, pa.int64())
        self.shapes: dict[int, Shape] = {}
        self._unlabelled = 0

    def take(self, chunk: pa.Table, undated: pa.Table) -> None:
        if self.roles.amounts or len(self._marked):
            for line, shape in self.roles.shapes(chunk, undated, self._marked):
                self._unlabelled += not shape.label
                if shape.label or self._unlabelled <= _MOST_UNLABELLED:
                    self.shapes[line] = shape

    def find(self, chunks: Iterable[pa.Table], mark: str, headers: dict[str, str]) -> list[Total]:
        if not self.shapes:
            return []
        with localcontext(prec=60):
            candidates, end = sum_candidates(chunks, self.shapes, mark, self.roles.amounts)
            by_sums = _Classifier(end, headers, trusts_sums=True).run(candidates)
            if by_sums.confirms_unlabelled_totals and self._unlabelled <= _MOST_UNLABELLED:
                return by_sums.totals()
            return _Classifier(end, headers, trusts_sums=False).run(candidates).totals()


def sum_candidates(
    chunks: Iterable[pa.Table], shapes: Mapping[int, Shape], mark: str, amounts: list[str]
) -> tuple[list[Candidate], Candidate]:
    """Return a candidate for each of these lines, and one more that holds the sums of the whole file."""
    names = [name for name in amounts if any(name in shape.amounts for shape in shapes.values())]
    wanted, sums, count = pa.array(shapes, pa.int64()), dict.fromkeys(names, Decimal("0.00")), 0
    candidates: list[Candidate] = []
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
                candidates.append(Candidate(line, shapes[line], values, sums, count))
    return candidates, candidates[-1]._replace(above=sums, counted=count)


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

    end: Candidate
    headers: dict[str, str]
    trusts_sums: bool
    _added: Sums = field(default_factory=lambda: defaultdict(Decimal))
    """The sums of the candidates that turned out to be records."""
    _records: int = 0
    _starts: list[Start] = field(default_factory=lambda: [Start(0, defaultdict(Decimal), 0)])
    _start_sums: set[tuple[str, Decimal]] = field(default_factory=set)
    _found: list[tuple[Candidate, list[str], dict[str, Start]]] = field(default_factory=list)
    """Each total with all that is above it, the columns in which it disagrees, and where its nearest sums begin."""
    _shaped_records: int = 0
    _summing: int = 0
    _summing_several: bool = False

    @property
    def confirms_unlabelled_totals(self) -> bool:
        """5, 5, 10 happens by chance, so half of the unlabelled candidates must be sums, one of several lines."""
        return self._summing >= self._shaped_records and (self._summing_several or not self._summing)

    def run(self, candidates: list[Candidate]) -> "_Classifier":
        for candidate in candidates:
            self._classify(candidate, is_last=candidate is candidates[-1] and candidate.counted == self.end.counted)
        return self

    def totals(self) -> list[Total]:
        return [self._total(*found) for found in self._found]

    def _classify(self, candidate: Candidate, *, is_last: bool) -> None:
        shape, count = candidate.shape, candidate.counted + self._records
        here = {name: above + self._added[name] for name, above in candidate.above.items()}
        stated = {name: candidate.values[name] for name in shape.sum_columns if name in candidate.values}
        starts = [start for start in (self._starts[0], *self._starts[-_LEVELS:]) if start.counted < count]
        starts = starts or self._starts[:1]
        begins = {
            name: min(starts, key=lambda start: abs(here[name] - start.sums[name] - value))
            for name, value in stated.items()
        }
        nearest = {name: here[name] - start.sums[name] for name, start in begins.items()}
        counts = {count - start.counted for start in starts}
        unequal = [
            name
            for name, value in stated.items()
            if not _agrees(value, nearest[name]) and (name, here[name] - value) not in self._start_sums
        ]
        is_sum = count > 0 and any(stated.values())
        close = is_sum and all(
            name not in unequal or abs(nearest[name] - value) <= abs(value) * _CLOSE for name, value in stated.items()
        )
        if shape.exact_only:
            is_total = is_sum and not unequal
        elif shape.label:
            is_total = shape.sure or close
        elif is_last:
            is_grand = is_sum and all(_agrees(value, here[name]) for name, value in stated.items())
            is_total = (count > 0 and not self._shaped_records) or is_grand or (close and self.trusts_sums)
        else:
            is_total = close and self.trusts_sums
        if is_total:
            unequal = [name for name in unequal if stated[name] not in counts or len(stated) == 1]
            self._found.append((candidate._replace(above=here, counted=count), unequal, begins))
            self._summing += not (shape.label or is_last)
            self._summing_several |= close and count - self._starts[-1].counted > 1 and not is_last
            self._starts.append(Start(count, here, candidate.line))
            self._start_sums.update(here.items())
        else:
            self._records += 1
            self._shaped_records += not shape.label
            for name, value in candidate.values.items():
                self._added[name] += value

    def _total(self, candidate: Candidate, unequal: list[str], begins: dict[str, Start]) -> Total:
        checked = bool(begins) and not candidate.shape.balance
        mismatches = (self._mismatch(candidate, name, begins[name]) for name in unequal if checked)
        return Total(candidate.line, candidate.shape.plain, checked, set(begins), list(filter(None, mismatches)))

    def _mismatch(self, candidate: Candidate, name: str, start: Start) -> Mismatch | None:
        """A total may also stand above its lines, and is then of the whole file."""
        whole = self.end.above[name] + self._added[name]
        if _agrees(candidate.values[name], whole):
            return None
        if candidate.counted:
            return mismatch_of(candidate, name, start, self.headers)
        above_all = candidate._replace(above={name: whole}, counted=self.end.counted + self._records)
        found = mismatch_of(above_all, name, start._replace(counted=0, sums=defaultdict(Decimal)), self.headers)
        return found and found._replace(last_line=_AFTER_ALL_LINES)


def mismatch_of(candidate: Candidate, name: str, start: Start, headers: Mapping[str, str]) -> Mismatch | None:
    """Compare a total's figure with the sum of the lines from `start`. None if they differ only by rounding."""
    total, written = candidate.values[name], candidate.shape.amounts[name]
    summed = candidate.above[name] - start.sums[name]
    rounding = _rounding(written, total, summed, candidate.counted - start.counted)
    if abs(total - summed) <= rounding:
        return None
    says = f"line {candidate.line} gives {written} as the total of '{headers[name] or name}'"
    return Mismatch(name, says, total, summed, rounding, start.line + 1, candidate.line)


def _rounding(written: str, total: Decimal, summed: Decimal, lines: int) -> Decimal:
    """Half of the last decimal place for each line, and for the total. Lines of whole numbers are taken as exact."""
    places = max(0, -int(total.normalize().as_tuple().exponent), 2 * bool(re.search(r"[.,]\d\d(?!\d)", written)))
    of_lines = max(places, -int(summed.normalize().as_tuple().exponent))
    return (lines * Decimal(1).scaleb(-of_lines) + Decimal(1).scaleb(-places)) / 2 if of_lines else Decimal(0)


def _agrees(total: Decimal, summed: Decimal) -> bool:
    """A total may show fewer decimals than its lines have, but cents must agree."""
    places = max(2, -int(total.normalize().as_tuple().exponent))
    return total == summed.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
