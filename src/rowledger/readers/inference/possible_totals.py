"""Lines that look like totals but have a date, a key or a name, as in `2025-03-31,Total,150.25`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal, localcontext

import pyarrow as pa

from rowledger.readers.inference.total_shapes import ColumnRoles, Shape
from rowledger.readers.inference.totals import Start, Sums, Total, mismatch_of, sum_candidates

_FIRST_LINES, _LAST_LINES = 20_000, 100
"""Only the start and the end of a file are searched at first. If a total is found there, all of it is."""


@dataclass(frozen=True)
class PossibleTotals:
    roles: ColumnRoles
    chunks: Callable[[], Iterable[pa.Table]]
    totals: Mapping[int, Shape]
    """The lines that are known to be totals."""
    mark: str
    headers: Mapping[str, str]

    def find(self, first_chunk: pa.Table, last_chunk: pa.Table) -> list[Total]:
        """If one line labelled just `Total` adds up, all such lines are returned: others may miss by a lost line."""
        first, last_line = first_chunk.slice(0, _FIRST_LINES), last_chunk["_line"][-1].as_py()
        shapes = dict(self.roles.possible_shapes(first))
        is_long = last_line != first["_line"][-1].as_py()
        if is_long:
            shapes |= dict(self.roles.possible_shapes(last_chunk.slice(max(0, len(last_chunk) - _LAST_LINES))))
        if not shapes.keys() - self.totals:
            return []
        with localcontext(prec=60):
            found = list(self._classify(shapes, last_line))
            if found and is_long:
                shapes = {line: shape for chunk in self.chunks() for line, shape in self.roles.possible_shapes(chunk)}
                found = list(self._classify(shapes, last_line))
        alike = any(one.plain and not one.mismatches for one in found)
        known = {*self.totals, *(one.line for one in found)}
        others = (line for line, shape in shapes.items() if alike and shape.plain and line not in known)
        return found + [Total(line, True, False, set(), []) for line in others]

    def _classify(self, shapes: Mapping[int, Shape], last_line: int) -> Iterator[Total]:
        """Yield each balance, and each line that equals the sum from the top or from the previous total.

        A line labelled just `Total` need not equal it, if it ends the file or exceeds the sum of several lines above.
        """
        added: Sums = defaultdict(Decimal)
        records = 0
        starts = [Start(0, defaultdict(Decimal), 0)]
        for candidate in sum_candidates(self.chunks(), {**shapes, **self.totals}, self.mark, self.roles.amounts)[0]:
            shape, count = candidate.shape, candidate.counted + records
            here = defaultdict(Decimal, {name: to + added[name] for name, to in candidate.above.items()})
            stated = {name: value for name in shape.sum_columns if (value := candidate.values.get(name))}
            least = 1 if shape.plain else 2 if shape.label else 3
            begins = [start for start in (starts[0], starts[-1]) if count - start.counted >= least]
            is_sum = any(here[name] - start.sums[name] == stated[name] for start in begins for name in stated)
            exceeds = count - starts[-1].counted > 1 and all(
                value > abs(here[name] - starts[-1].sums[name]) for name, value in stated.items()
            )
            is_last = candidate.line == last_line
            may_miss = bool(shape.plain and begins and stated and (exceeds or is_last)) and not is_sum
            if candidate.line in self.totals or is_sum or shape.balance or may_miss:
                whole = candidate._replace(above=here, counted=count)
                missed = [mismatch_of(whole, name, begins[-1], self.headers) for name in stated] if may_miss else []
                if candidate.line not in self.totals:
                    yield Total(candidate.line, shape.plain, False, set(stated), list(filter(None, missed)))
                starts.append(Start(count, here, candidate.line))
            else:
                records += 1
                for name, value in candidate.values.items():
                    added[name] += value
