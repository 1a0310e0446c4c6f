"""Lines that count as records, by their date, key or words, and yet look like totals. Only a person can tell."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal, localcontext

import pyarrow as pa

from rowledger.readers.total_shapes import Roles, Shape
from rowledger.readers.totals import Sums, summed

_FIRST_LINES, _LAST_LINES = 20_000, 100
"""Subtotals come early if they come at all, and a grand total comes last."""
_SHOWN = 5


class NearTotals:
    def __init__(self, roles: Roles, first_chunk: pa.Table) -> None:
        self._roles, self._first, self._last = roles, first_chunk.slice(0, _FIRST_LINES), first_chunk

    def take(self, chunk: pa.Table) -> None:
        self._last = chunk

    def warnings(self, chunks: Iterable[pa.Table], totals: Mapping[int, Shape], mark: str) -> list[str]:
        shapes = dict(self._roles.near_shapes(self._first))
        if self._last["_line"][-1] != self._first["_line"][-1]:
            shapes |= dict(self._roles.near_shapes(self._last.slice(max(0, len(self._last) - _LAST_LINES))))
        if not shapes.keys() - totals.keys():
            return []
        with localcontext(prec=60):
            lines = list(self._lines(chunks, {**shapes, **totals}, totals, mark))
        shown = ", ".join(map(str, lines[:_SHOWN])) + (f" and {len(lines) - _SHOWN:,} more" * (len(lines) > _SHOWN))
        return [
            f"{'lines' if lines[1:] else 'line'} {shown} may be a total or a balance, but a line with a date, a key "
            "or a name counts as a record. If it is none, leave it out with `exclude` in the contract, or withdraw it."
        ] * bool(lines)

    def _lines(
        self, chunks: Iterable[pa.Table], shapes: Mapping[int, Shape], totals: Mapping[int, Shape], mark: str
    ) -> Iterator[int]:
        """A balance needs no sum. Any other must be the sum of several lines, from the top or from the last total."""
        added: Sums = defaultdict(Decimal)
        records = 0
        starts: list[tuple[int, Sums]] = [(0, defaultdict(Decimal))]
        for suspect in summed(chunks, shapes, mark, self._roles.amounts)[0]:
            count, here = suspect.counted + records, {name: to + added[name] for name, to in suspect.above.items()}
            stated = {name: value for name in self._roles.sums(suspect.shape) if (value := suspect.values.get(name))}
            least = 2 if suspect.shape.label else 3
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
