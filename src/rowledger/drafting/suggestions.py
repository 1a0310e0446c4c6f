"""What a draft only suggests, each with its evidence. Nothing here changes an outcome until a person turns it on."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.drafting.aliases import likely_same
from rowledger.drafting.columns import Column
from rowledger.drafting.lines import Line, scalar, sequence
from rowledger.drafting.profile import MOSTLY, Profile
from rowledger.loading.reading import excerpt

_KEY_CANDIDATES = 8
_MEASURES = 3
_MOST_GROUPS = 50
_NOT_FOR_SUMS = re.compile(r"(^|_)(price|rate|percent|pct|discount|year|level)$")


class Suggestions:
    """Evidence counts a column together with its suggested aliases."""

    def __init__(self, entity: str, profile: Profile, columns: Sequence[Column]) -> None:
        self._entity, self._profile = entity, profile
        sample = pa.table({column.name: profile.sample_of(column.source) for column in columns})
        self._same = likely_same(columns, sample)
        self._sample = pa.table(
            {name: pc.coalesce(*(sample[column.name] for column in group)) for name, group in self._same.items()}
        )
        self._distinct = {name: pc.count_distinct(self._sample[name]).as_py() for name in self._same}
        self._filled = {name: sum(column.source.filled for column in group) for name, group in self._same.items()}
        enough = max(1, 0.75 * profile.rows)
        self._usually_filled = [column for column in columns if self._filled.get(column.name, 0) >= enough]

    def key(self) -> Iterator[Line]:
        rows = len(self._sample)
        fitting = [
            column
            for column in self._usually_filled
            if self._distinct[column.name] > 1 and (column.is_id or column.type in ("text", "date", "integer"))
        ]
        likeliest = sorted(fitting, key=lambda column: (not column.is_id, -self._distinct[column.name]))
        candidates = [column for column in fitting if column in likeliest[:_KEY_CANDIDATES]]
        ids = [column for column in candidates if column.is_id]
        for size, pool, share in ((1, ids, 0.99), (2, ids, 0.99), (1, candidates, 0.99), (2, candidates, MOSTLY)):
            unique = {key: self._unique_rows(key) for key in combinations([column.name for column in pool], size)}
            best = max(unique, key=unique.__getitem__, default=None)
            if best and unique[best] >= share * rows:
                looked_at = f"{rows:,} rows" if rows == self._profile.rows else f"the first {rows:,} rows"
                cost = "; the others would not be accepted" if unique[best] < rows else ""
                yield Line(f"key: {sequence(best)}", f"unique in {unique[best]:,} of {looked_at}{cost}", suggested=True)
                return
        yield Line("", "No column or pair of columns looks like a key. Without one, identical lines all count.")

    def business_day(self) -> Iterator[Line]:
        if day := self._day:
            evidence = f"filled in {self._of_all(self._filled[day.name], day)}"
            yield Line(f"business_day: {scalar(day.name)}", evidence, suggested=day.name != "business_day")

    def aliases(self) -> Iterator[Line]:
        groups = [group for group in self._same.values() if len(group) > 1]
        if groups:
            yield Line("", "These look alike and are never in one file. To make them one column, replace their lines:")
        for first, *others in groups:
            aliases = sequence([*first.aliases, *(other.source.name for other in others)])
            files = sum(len(column.source.files) for column in (first, *others))
            evidence = f"together in {files} of {len(self._profile.files)} files"
            yield Line(f"{scalar(first.name)}: {{type: {scalar(first.type)}, aliases: {aliases}}}", evidence, True)

    def rules(self) -> Iterator[Line]:
        lines = []
        for column in self._amounts[:_MEASURES]:
            name, filled = column.name, self._filled[column.name]
            positive = filled - sum(same.source.spelled("not above zero") for same in self._same[name])
            if positive >= MOSTLY * filled:
                evidence = f"true in {self._of_all(positive, column)}"
                lines.append(Line(f"  positive_{name}: {name} > 0", evidence, suggested=True))
        yield from [Line("rules:", suggested=True), *lines] if lines else []

    def report(self) -> Iterator[Line]:
        texts = [column.name for column in self._usually_filled if column.type == "text"]
        groups = [name for name in texts if 1 < self._distinct[name] <= min(_MOST_GROUPS, len(self._sample) / 2)][:1]
        if grain := groups + ["business_day"] * bool(self._day):
            evidence = [f"{name} has {self._distinct[name]:,} values" for name in groups]
            evidence += ["turn on business_day too"] * bool(self._day and self._day.name != "business_day")
            summed = [column.name for column in self._amounts if not _NOT_FOR_SUMS.search(column.name)][:_MEASURES]
            yield Line("reports:", suggested=True)
            yield Line(f"  {self._entity}_{'daily' if self._day else 'totals'}:", suggested=True)
            yield Line(f"    grain: {sequence(grain)}", "; ".join(evidence), suggested=True)
            yield Line("    measures:", suggested=True)
            yield Line("      record_count: count(*)", suggested=True)
            yield from (Line(f"      total_{name}: sum({name})", suggested=True) for name in summed)

    def remark_on(self, column: Column) -> str:
        source, profile = column.source, self._profile
        remarks = (
            f"from '{excerpt(source.counts[0].header, 40)}'" if column.aliases else "",
            column.remark,
            f"in {len(source.files)} of {len(profile.files)} files" if len(source.files) < len(profile.files) else "",
            f"filled in {source.filled:,} of {profile.rows:,} rows" if 0 < source.filled < profile.rows else "",
        )
        return "; ".join(filter(None, remarks))

    @cached_property
    def _day(self) -> Column | None:
        def merit(column: Column) -> tuple[int, ...]:
            return column.name == "business_day", self._filled[column.name], column.type == "date"

        return max((column for column in self._usually_filled if column.is_time), key=merit, default=None)

    @cached_property
    def _amounts(self) -> list[Column]:
        """Numbers that are neither ids nor, going by how few values they take, codes."""
        few = min(5, len(self._sample) // 20)
        numbers = [column for column in self._usually_filled if column.is_number and not column.is_id]
        return [column for column in numbers if self._distinct[column.name] > few]

    def _of_all(self, rows: int, column: Column) -> str:
        return f"{rows:,} of {self._profile.rows:,} rows" + ", with its aliases" * (len(self._same[column.name]) > 1)

    def _unique_rows(self, key: Sequence[str]) -> int:
        return len(self._sample.select(key).drop_null().group_by(key, use_threads=False).aggregate([]))
