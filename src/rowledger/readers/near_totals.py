"""Lines that count as records, by their date, key or words, and yet look like totals. Only a person can tell."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal, localcontext

import pyarrow as pa

from rowledger.readers.total_shapes import Roles, Shape
from rowledger.readers.totals import Sums, summed

_FIRST_LINES, _LAST_LINES = 20_000, 100
"""Subtotals come early if they come at all, and a grand total comes last. If one is found there, all lines are read."""


class NearTotals:
    def __init__(self, roles: Roles, first_chunk: pa.Table) -> None:
        self._roles, self._first, self._last = roles, first_chunk.slice(0, _FIRST_LINES), first_chunk

    def take(self, chunk: pa.Table) -> None:
        self._last = chunk

    def lines(self, chunks: Callable[[], Iterable[pa.Table]], totals: Mapping[int, Shape], mark: str) -> list[int]:
        """Once one line that says only `Total` is a sum, so may all the others be, with a line lost above them."""
        shapes = dict(self._roles.near_shapes(self._first))
        is_long = self._last["_line"][-1] != self._first["_line"][-1]
        if is_long:
            shapes |= dict(self._roles.near_shapes(self._last.slice(max(0, len(self._last) - _LAST_LINES))))
        with localcontext(prec=60):
            lines = list(self._sums(chunks(), {**shapes, **totals}, totals, mark)) if shapes.keys() - totals else []
            if lines and is_long:
                shapes = {line: shape for chunk in chunks() for line, shape in self._roles.near_shapes(chunk)}
                lines = list(self._sums(chunks(), {**shapes, **totals}, totals, mark))
        alike = any(shapes[line].plain for line in lines)
        return sorted({*lines, *(line for line, shape in shapes.items() if alike and shape.plain)} - totals.keys())

    def _sums(
        self, chunks: Iterable[pa.Table], shapes: Mapping[int, Shape], totals: Mapping[int, Shape], mark: str
    ) -> Iterator[int]:
        """A balance needs no sum. Any other must be the sum of the lines above it, from the top or the last total."""
        added: Sums = defaultdict(Decimal)
        records = 0
        starts: list[tuple[int, Sums]] = [(0, defaultdict(Decimal))]
        for suspect in summed(chunks, shapes, mark, self._roles.amounts)[0]:
            count, here = suspect.counted + records, {name: to + added[name] for name, to in suspect.above.items()}
            stated = {name: value for name in self._roles.sums(suspect.shape) if (value := suspect.values.get(name))}
            least = 1 if suspect.shape.plain else 2 if suspect.shape.label else 3
            is_sum = any(
                count - before >= least and any(here[name] - sums[name] == value for name, value in stated.items())
                for before, sums in (starts[0], starts[-1])
            )
            if suspect.line in totals or is_sum or suspect.shape.balance:
                starts.append((count, here))
                yield from [suspect.line] * (suspect.line not in totals)
            else:
                records += 1
                for name, value in suspect.values.items():
                    added[name] += value
