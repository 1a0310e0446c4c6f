"""What a draft only suggests, each with its evidence. Nothing here changes an outcome until a person turns it on."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, combinations, pairwise

import pyarrow as pa
import pyarrow.compute as pc

from rowledger.drafting.aliases import likely_aliases
from rowledger.drafting.columns import Column
from rowledger.drafting.lines import Line, scalar, sequence
from rowledger.drafting.profile import Profile
from rowledger.drafting.settings import null_words
from rowledger.drafting.signs import signed_sums
from rowledger.readers.reading import excerpt

_MOSTLY = 0.9
"""The share of rows of which a key or a rule must hold for the draft to suggest it."""
_KEY_CANDIDATES = 8
_MIN_SHARE_KEPT = 0.8
_MEASURES = 3
_MOST_GROUPS = 50
_NESTED = r'^\[?\{"'


class Suggestions:
    """The commented-out lines of a draft. Their counts treat a column and its suggested aliases as one."""

    def __init__(self, entity: str, profile: Profile, columns: Sequence[Column]) -> None:
        self._entity, self._profile = entity, profile
        sample = pa.table({column.name: profile.sample_of(column.source) for column in columns})
        self._same = likely_aliases(columns, sample)
        self._sample = pa.table(
            {name: pc.coalesce(*(sample[column.name] for column in group)) for name, group in self._same.items()}
        )
        self._distinct = {name: pc.count_distinct(self._sample[name]).as_py() for name in self._same}
        self._filled = {name: sum(column.source.filled for column in group) for name, group in self._same.items()}
        enough = max(1, 0.75 * profile.rows)
        self._usually_filled = [column for column in columns if self._filled.get(column.name, 0) >= enough]
        self.groups = list(self._same.values())
        shared = [column for column in columns if column.name in self._same]
        self.signed = signed_sums(shared, self._sample, null_words(columns))

    def key(self) -> Iterator[Line]:
        if lists := self._as_full_extracts():
            yield from lists
            return
        rows = len(self._sample)
        for keys, share in self._possible_keys():
            unique = {key: len(_distinct(self._sample, key)) for key in keys}
            best = max(unique, key=unique.__getitem__, default=None)
            # In a small file a repeat or two are already more than one row in a hundred.
            if best and unique[best] >= min(share * rows, max(_MOSTLY * rows, rows - 2)):
                # If one column of a pair is as unique alone, use it: with both, a correction would count twice.
                narrower = [(name,) for name in best if self._distinct[name] >= unique[best]]
                key, count = [*narrower, best][0], unique[best]
                looked_at = f"{rows:,} rows" if rows == self._profile.rows else f"the first {rows:,} rows"
                cost = "; the others would not be accepted" if count < rows else ""
                yield Line(f"key: {sequence(key)}", f"unique in {count:,} of {looked_at}{cost}", suggested=True)
                return
        yield Line("", "No column or pair of columns looks like a key. Without one, identical lines all count.")

    def _possible_keys(self) -> Iterator[tuple[list[tuple[str, ...]], float]]:
        """Yield groups of candidate keys, likeliest first, each with the share of rows that must be unique."""
        fitting = [
            column
            for column in self._usually_filled
            if self._distinct[column.name] > 1 and (column.is_id or column.type in ("text", "date", "integer"))
        ]
        likeliest = sorted(fitting, key=lambda column: (not column.is_id, -self._distinct[column.name]))
        candidates = [column for column in fitting if column in likeliest[:_KEY_CANDIDATES]]
        ids = [column for column in candidates if column.is_id]
        for size, pool, share in ((1, ids, 0.99), (2, ids, 0.99), (1, candidates, 0.99), (2, candidates, _MOSTLY)):
            yield list(combinations([column.name for column in pool], size)), share

    def _as_full_extracts(self) -> list[Line]:
        """Successive files are whole lists if a key is unique in each, and most of its values are in the next too."""
        sizes = [sum(map(len, file.sample)) for file in self._profile.files]
        ends = zip(accumulate(sizes), sizes, strict=True)
        files = [self._sample.slice(end - size, size) for end, size in ends if size]
        for keys, share in self._possible_keys() if len(files) > 1 else []:
            for key in keys:
                distinct = [_distinct(file, key) for file in files]
                if sum(map(len, distinct)) < share * sum(sizes):
                    continue
                shared = (one.join(later, list(key), join_type="left semi") for one, later in pairwise(distinct))
                kept = sum(map(len, shared))
                if kept >= _MIN_SHARE_KEPT * (earlier := sum(map(len, distinct[:-1]))) > 0:
                    evidence = f"{kept:,} of {earlier:,} keys are in the next file too. Load each with --arrived-at"
                    return [
                        Line(f"key: {sequence(key)}", f"unique within each of {len(files)} files", suggested=True),
                        Line("full_extract: true", evidence, suggested=True),
                    ]
        return []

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
            options = (
                f"type: {scalar(first.type)}, aliases: {aliases}" + ", required: true" * first.required_with_aliases
            )
            yield Line(f"{scalar(first.name)}: {{{options}}}", evidence, suggested=True)

    def rules(self) -> Iterator[Line]:
        evidence = "a line with another sign or side would count wrongly"
        lines = [Line(f"  signs_of_{one.name}: {scalar(one.known)}", evidence, True) for one in self.signed[:_MEASURES]]
        paired = {name for one in self.signed for name in one.columns}
        for column in [column for column in self._amounts if column.name not in paired][:_MEASURES]:
            name, filled = column.name, self._filled[column.name]
            positive = filled - sum(same.source.matching("not above zero") for same in self._same[name])
            if positive >= _MOSTLY * filled:
                evidence = f"true in {self._of_all(positive, column)}"
                lines.append(Line(f"  positive_{name}: {name} > 0", evidence, suggested=True))
        yield from [Line("rules:", suggested=True), *lines] if lines else []

    def report(self) -> Iterator[Line]:
        texts = [column.name for column in self._usually_filled if column.type == "text"]
        texts = [name for name in texts if not pc.any(pc.match_substring_regex(self._sample[name], _NESTED)).as_py()]
        groups = [name for name in texts if 1 < self._distinct[name] <= min(_MOST_GROUPS, len(self._sample) / 2)][:1]
        # Amounts in several currencies must not share a line.
        codes = [name for name in texts if pc.all(pc.match_substring_regex(self._sample[name], "^[A-Z]{3}$")).as_py()]
        groups += [name for name in codes if self._distinct[name] > 1 and name not in groups]
        grain = groups + ["business_day"] * bool(self._day)
        if grain or self.signed:
            evidence = [f"{name} has {self._distinct[name]:,} values" for name in groups]
            evidence += ["turn on business_day too"] * bool(self._day and self._day.name != "business_day")
            signed = {name for one in self.signed for name in one.columns}
            summed = [one.name for one in self._amounts if one.name not in signed and one.may_be_summed]
            yield Line("reports:", suggested=True)
            yield Line(f"  {self._entity}_{'daily' if self._day else 'totals'}:", suggested=True)
            yield Line(f"    grain: {sequence(grain)}", "; ".join(evidence), suggested=True)
            yield Line("    measures:", suggested=True)
            yield Line("      record_count: count(*)", suggested=True)
            for one in self.signed[:_MEASURES]:
                sql, why = scalar(f"sum({one.sql})"), f"{one.evidence}; turn on the rule signs_of_{one.name} too"
                yield Line(f"      {one.name}: {sql}", why, suggested=True)
            yield from (Line(f"      total_{name}: sum({name})", suggested=True) for name in summed[:_MEASURES])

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
        def score(column: Column) -> tuple[int, ...]:
            filled, is_date = self._filled[column.name], column.type == "date"
            return column.name == "business_day", is_date and filled >= _MOSTLY * self._profile.rows, filled, is_date

        return max((column for column in self._usually_filled if column.is_time), key=score, default=None)

    @cached_property
    def _amounts(self) -> list[Column]:
        """Numbers that are neither ids nor, going by how few values they take, codes."""
        few = min(5, len(self._sample) // 20)
        numbers = [column for column in self._usually_filled if column.is_number and not column.is_id]
        return [column for column in numbers if self._distinct[column.name] > few]

    def _of_all(self, rows: int, column: Column) -> str:
        return f"{rows:,} of {self._profile.rows:,} rows" + ", with its aliases" * (len(self._same[column.name]) > 1)


def _distinct(rows: pa.Table, key: Sequence[str]) -> pa.Table:
    return rows.select(key).drop_null().group_by(key, use_threads=False).aggregate([])
