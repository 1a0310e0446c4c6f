"""Finding a file's own totals, and holding its lines against them."""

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
from rowledger.readers.inference.total_shapes import Roles, Shape

_CLOSE = Decimal("0.01")
_AFTER_ALL_LINES = 10**12
_LEVELS = 5
"""How many totals back a total that is not exact is looked for."""
_MOST_UNLABELLED = 50_000
"""With more lines of that shape and no label, it is simply how records look."""

Sums = dict[str, Decimal]


class Suspect(NamedTuple):
    line: int
    shape: Shape
    values: Sums
    above: Sums
    """Of all the lines above it that are not suspects."""
    counted: int
    """How many of those have an amount."""


class Total(NamedTuple):
    line: int
    plain: bool
    """Whether its label leaves no doubt."""
    checked: bool
    columns: set[str]
    """Those in which it states a sum."""
    misses: list["Miss"]


class Miss(NamedTuple):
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
    """Takes each chunk once, and all of them again only if some line may be a total."""

    def __init__(self, roles: Roles, marked: Collection[int]) -> None:
        self.roles, self._marked = roles, pa.array(marked, pa.int64())
        self.shapes: dict[int, Shape] = {}
        self._unlabelled = 0

    def take(self, chunk: pa.Table, undated: pa.Table) -> None:
        if self.roles.amounts or len(self._marked):
            for line, shape in self.roles.shapes(chunk, undated, self._marked):
                self._unlabelled += not shape.label
                if shape.label or self._unlabelled <= _MOST_UNLABELLED:
                    self.shapes[line] = shape

    def settle(self, chunks: Iterable[pa.Table], mark: str, headers: dict[str, str]) -> list[Total]:
        if not self.shapes:
            return []
        with localcontext(prec=60):
            suspects, end = summed(chunks, self.shapes, mark, self.roles.amounts)
            trusting = _Judging(end, headers, trusts_sums=True).of(suspects)
            if trusting.bears_out_the_shape and self._unlabelled <= _MOST_UNLABELLED:
                return trusting.totals()
            return _Judging(end, headers, trusts_sums=False).of(suspects).totals()


def summed(
    chunks: Iterable[pa.Table], shapes: Mapping[int, Shape], mark: str, amounts: list[str]
) -> tuple[list[Suspect], Suspect]:
    """Return the lines that have these shapes as suspects, and one more for the end of the file."""
    names = [name for name in amounts if any(name in shape.amounts for shape in shapes.values())]
    wanted, sums, count = pa.array(shapes, pa.int64()), dict.fromkeys(names, Decimal("0.00")), 0
    suspects: list[Suspect] = []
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
                suspects.append(Suspect(line, shapes[line], values, sums, count))
    return suspects, suspects[-1]._replace(above=sums, counted=count)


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
class _Judging:
    """One pass down the suspects. With `trusts_sums`, a line with no label is a total if it is close to a sum."""

    end: Suspect
    headers: dict[str, str]
    trusts_sums: bool
    _added: Sums = field(default_factory=lambda: defaultdict(Decimal))
    """Of the suspects that are records after all."""
    _records: int = 0
    _starts: list[Start] = field(default_factory=lambda: [Start(0, defaultdict(Decimal), 0)])
    _start_sums: set[tuple[str, Decimal]] = field(default_factory=set)
    _found: list[tuple[Suspect, list[str], dict[str, Start]]] = field(default_factory=list)
    """Each total with all that is above it, the columns in which it disagrees, and where its nearest sums begin."""
    _shaped_records: int = 0
    _summing: int = 0
    _summing_several: bool = False

    @property
    def bears_out_the_shape(self) -> bool:
        """5, 5, 10 happens by chance, so most lines of that shape must be sums, and one a sum of several lines."""
        return self._summing >= self._shaped_records and (self._summing_several or not self._summing)

    def of(self, suspects: list[Suspect]) -> "_Judging":
        for suspect in suspects:
            self._judge(suspect, is_last=suspect is suspects[-1] and suspect.counted == self.end.counted)
        return self

    def totals(self) -> list[Total]:
        return [self._total(*found) for found in self._found]

    def _judge(self, suspect: Suspect, *, is_last: bool) -> None:
        shape, count = suspect.shape, suspect.counted + self._records
        here = {name: above + self._added[name] for name, above in suspect.above.items()}
        stated = {name: suspect.values[name] for name in shape.sum_columns if name in suspect.values}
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
            self._found.append((suspect._replace(above=here, counted=count), unequal, begins))
            self._summing += not (shape.label or is_last)
            self._summing_several |= close and count - self._starts[-1].counted > 1 and not is_last
            self._starts.append(Start(count, here, suspect.line))
            self._start_sums.update(here.items())
        else:
            self._records += 1
            self._shaped_records += not shape.label
            for name, value in suspect.values.items():
                self._added[name] += value

    def _total(self, suspect: Suspect, unequal: list[str], begins: dict[str, Start]) -> Total:
        checked = bool(begins) and not suspect.shape.balance
        misses = (self._miss(suspect, name, begins[name]) for name in unequal if checked)
        return Total(suspect.line, suspect.shape.plain, checked, set(begins), list(filter(None, misses)))

    def _miss(self, suspect: Suspect, name: str, start: Start) -> Miss | None:
        """A total may also stand above its lines, and is then of the whole file."""
        whole = self.end.above[name] + self._added[name]
        if _agrees(suspect.values[name], whole):
            return None
        if suspect.counted:
            return miss_of(suspect, name, start, self.headers)
        above_all = suspect._replace(above={name: whole}, counted=self.end.counted + self._records)
        miss = miss_of(above_all, name, start._replace(counted=0, sums=defaultdict(Decimal)), self.headers)
        return miss and miss._replace(last_line=_AFTER_ALL_LINES)


def miss_of(suspect: Suspect, name: str, start: Start, headers: Mapping[str, str]) -> Miss | None:
    """How the lines from `start` on miss its figure in one column, if by more than rounding."""
    total, summed, written = suspect.values[name], suspect.above[name] - start.sums[name], suspect.shape.amounts[name]
    rounding = _rounding(written, total, summed, suspect.counted - start.counted)
    if abs(total - summed) <= rounding:
        return None
    says = f"line {suspect.line} gives {written} as the total of '{headers[name] or name}'"
    return Miss(name, says, total, summed, rounding, start.line + 1, suspect.line)


def _rounding(written: str, total: Decimal, summed: Decimal, lines: int) -> Decimal:
    """Half of the last decimal place for each line, and for the total. Lines of whole numbers are taken as exact."""
    places = max(0, -int(total.normalize().as_tuple().exponent), 2 * bool(re.search(r"[.,]\d\d(?!\d)", written)))
    of_lines = max(places, -int(summed.normalize().as_tuple().exponent))
    return (lines * Decimal(1).scaleb(-of_lines) + Decimal(1).scaleb(-places)) / 2 if of_lines else Decimal(0)


def _agrees(total: Decimal, summed: Decimal) -> bool:
    """A total may show fewer decimals than its lines have, but cents must agree."""
    places = max(2, -int(total.normalize().as_tuple().exponent))
    return total == summed.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
