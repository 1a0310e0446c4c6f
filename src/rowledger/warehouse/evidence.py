"""What the warehouse holds of some days, as the tables of a seal. Nothing in it depends on a build."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence

from rowledger import Json
from rowledger.decisions import standing
from rowledger.decisions.seed import Row
from rowledger.seals import format as seals
from rowledger.seals.format import Table
from rowledger.warehouse.contract import Expression, Lookup, Report
from rowledger.warehouse.decisions import built_rows
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.matches import MatchState
from rowledger.warehouse.periods import Span, stated_totals
from rowledger.warehouse.report_lines import text_rows, types_of
from rowledger.warehouse.sql_type import SqlType

_ORIGIN = ["_batch_id", "_source_file", "_line"]


def spare_memory(entity: EntityState) -> None:
    """For the rest of this process, the engine takes little more memory than reading the entity needs."""
    if entity.has("stg"):
        entity.session.call("_spare_memory", entity.table("stg"))


def decisions_on(entity: EntityState, subject: str) -> list[Row]:
    """The built rows of the entity or of one of its matches, in order."""
    return standing.all_of(built_rows(entity.session, subject), subject)


def measure_terms(
    entity: EntityState, measures: Mapping[str, Expression], *, quotients_round: bool = True
) -> dict[str, Json]:
    """What `verify` needs to work each out again."""
    names = entity.session.ask(list[str], "_types_of", [one.sql for one in measures.values()], entity.table("silver"))
    types = entity.session.typed(dict(zip(measures, names, strict=True)))
    return {
        name: {"sql": one.written, "rounds": _kind(types[name], quotients_round and one.divides) == "inexact"}
        | {"adds_up": one.adds_up}
        for name, one in measures.items()
    }


def report_terms(entity: EntityState, report: Report) -> Json:
    types = types_of(entity, entity.session.sql("_report_sql", report, entity.table("silver")))
    return {
        "grain": report.grain,
        "calendar": report.calendar.columns,
        "measures": measure_terms(entity, {one.name: one for one in report.measures}),
        "families": {name: kind.family for name, kind in types.items()},
    }


def counterparts(match: MatchState, side: str, span: Span, further_ids: Collection[str]) -> Table:
    """The other side's records of these days and those with `further_ids`, with the columns that the match reads."""
    other_side = next(name for name in match.sides if name != side)
    other, session = match.sides[other_side], match.session
    types, names = session.columns(f"silver_{other.name}"), ["raw_row_id", *match.terms.reads[other_side]]
    key = ", ".join(session.as_text(name, types[name]) for name in other.contract.key) or "raw_row_id"
    dated = f"{span.holds_sql()} or " * bool(other.contract.business_day)
    sql = f"""
        select concat_ws(' ', {key}), {", ".join(session.as_text(name, types[name]) for name in names)}
        from {other.table("silver")} where {dated}raw_row_id in ({session.literals(["", *further_ids])})
        order by raw_row_id
    """
    return Table(["_record", *names], ((None, list(row)) for row in session.stream(sql)))


class Values:
    """An entity's columns as text. A quotient or a float has a second, `_signed_<name>`, as it enters a fingerprint."""

    def __init__(self, entity: EntityState) -> None:
        self._entity, session = entity, entity.session
        types, self.names = session.columns(f"stg_{entity.name}"), entity.contract.value_columns
        quotients = [one.name for one in entity.contract.derived if one.divides]
        self.kinds = {name: _kind(types[name], name in quotients) for name in self.names}
        """Each column as `number`, `inexact` (a float or a quotient) or `text`."""
        self.families = {name: types[name].family for name in self.names}
        self.texts = [session.as_text(name, types[name]) for name in self.names]
        self.rounded = {
            f"_signed_{name}": session.sql("_figure_text", session.quote(name), str(types[name]), True)
            for name, kind in self.kinds.items()
            if kind == "inexact"
        }
        self.numbers = [name for name, kind in self.kinds.items() if kind != "text"]

    def unsigned(self, signed: Collection[str]) -> list[str]:
        return [name for name in (*self.names, *self.rounded) if name.removeprefix("_signed_") not in signed]

    def records(self, days: Collection[str]) -> list[seals.Row]:
        """The accepted records of these days."""
        return self._rows("silver", f"cast(business_day as string) in ({self._entity.session.literals(['', *days])})")

    def late_lines(self) -> list[seals.Row]:
        """Those in open quarantine as period_closed."""
        return self._rows("stg", f"{self._entity.is_open_sql()} and _reason = 'period_closed'")

    def _rows(self, layer: str, condition: str) -> list[seals.Row]:
        names = ["raw_row_id", *self.names, *self.rounded]
        selected = ["raw_row_id", *self.texts, *self.rounded.values()]
        sql = f"select {', '.join(selected)} from {self._entity.table(layer)} where {condition} order by raw_row_id"
        return [dict(zip(names, row, strict=True)) for row in self._entity.session.stream(sql)]


class ClosedDays:
    """`seen_batches` leaves out what came in any other and does not count. None takes all."""

    def __init__(self, entity: EntityState, span: Span, seen_batches: Collection[str] | None) -> None:
        self._entity, self._session, self._staging, self._span = entity, entity.session, entity.table("stg"), span
        self.values, self.scope = Values(entity), "true"
        if seen_batches is not None:
            self.scope = f"(_batch_id in ({self._session.literals(['', *seen_batches])}) or _outcome = 'accepted')"
        fed = f"select _batch_id from {self._staging} where {span.holds_sql()} and {self.scope}"
        self._chosen = f"{self.scope} and coalesce({span.holds_sql()}, _batch_id in ({fed}))"
        """The deliveries of these days, and those with no day that came in the same batches."""

    def deliveries(self, signed: Collection[str]) -> Table:
        """`_counted` marks those that control totals count: each record once."""
        values = self.values
        columns = ["raw_row_id", *values.names, "_outcome", "_reason", "_status", "_counted", *_ORIGIN]
        others = [*values.unsigned(signed), "_before_repair"]
        return Table([*columns, *values.rounded, "_before_repair"], self._deliveries(), others, values.numbers)

    def _deliveries(self) -> Iterator[tuple[str | None, Sequence[object]]]:
        session, contract, names = self._session, self._entity.contract, self.values.names
        texts, came, day = ", ".join(self.values.texts), {}, 1 + names.index("business_day")
        if session.ask(Json, "_decision_summary", contract.entity)["deliveries"]:
            unrepaired = f"select raw_row_id, {texts} from ({session.sql('_unrepaired', contract)}) as came"
            came = {row[0]: tuple(row)[1:] for row in session.stream(unrepaired)}
        status = session.sql("_quarantine_status", contract)
        held_once = f"select raw_row_id as _once from ({session.sql('_arrived', contract, held_only=True)}) as once"
        sql = f"""
            select
                raw_row_id, {texts}, _outcome, _reason, case when _outcome = 'quarantined' then {status} end,
                cast(_outcome = 'accepted' or _once is not null as string),
                {", ".join([*_ORIGIN, *self.values.rounded.values()])}
            from {self._staging} left join ({held_once}) as counted on raw_row_id = _once
            where {self._chosen}
            order by _batch_id, _line, raw_row_id
        """
        for row in session.stream(sql):
            pairs = zip(names, came[row[0]], tuple(row)[1:], strict=False) if row[0] in came else ()
            before = {name: was for name, was, now in pairs if was != now}
            yield row[day], [*row, json.dumps(before, ensure_ascii=False) if before else None]

    def quarantined_ids(self, most: int) -> list[str]:
        return self._ids(f"_outcome = 'quarantined' order by _batch_id, _line, raw_row_id limit {most}")

    def ids_among(self, ids: Collection[str]) -> set[str]:
        return set(self._ids(f"raw_row_id in ({self._session.literals(['', *ids])})"))

    def _ids(self, rest: str) -> list[str]:
        sql = f"select raw_row_id from {self._staging} where {self._chosen} and {rest}"
        return [row[0] for row in self._session.stream(sql)]

    def batches(self) -> list[Json]:
        """`deliveries` is the loader's own count, so a line that was lost on the way shows."""
        session = self._session
        return session.rows(f"""
            select
                batch_id, source_file, checksum,
                {session.as_text("arrived_at", session.sql("instant_type"))} as arrived_at, deliveries, of_other_days
            from {session.table("rowledger_batches")}
            inner join (
                select _batch_id, count(*) - count(_chosen_id) as of_other_days
                from {self._staging}
                left join (select raw_row_id as _chosen_id from {self._staging} where {self._chosen}) as chosen
                    on raw_row_id = _chosen_id
                group by _batch_id having count(_chosen_id) > 0
            ) as counted on batch_id = _batch_id
            where entity = '{self._entity.name}'
            order by batch_id
        """)

    def looked_up(self, lookup: Lookup, further_ids: Collection[str]) -> Table:
        """The parent's rows that these days' records have read, and the records with `further_ids`."""
        session, parent = self._session, self._entity.other(lookup.to)
        further = f"raw_row_id in ({session.literals(['', *further_ids])})"
        asked = f"select * from {self._staging} where _outcome = 'accepted' and ({self._span.holds_sql()} or {further})"
        if lookup.as_of:
            alone = self._entity.contract.raw | {"references": [], "lookups": {lookup.name: lookup.raw}}
            steps = f"with\n{session.sql('_parent_steps', alone)}\nasked as (\n{asked}\n)\n"
            found = f"select {session.quote(f'lookup_{lookup.name}')}._found_id from asked"
            ids = session.temporary("rowledger_found", f"{steps}{found} {session.sql('_join_parents', alone, 'asked')}")
            chosen = f"raw_row_id in (select _found_id from {ids})"
        else:
            same = (f"_asked.{session.quote(own)} = _parent.{session.quote(its)}" for own, its in lookup.by.items())
            chosen = f"_outcome = 'accepted' and exists (select 1 from ({asked}) as _asked where {' and '.join(same)})"
        start = [parent.contract.sequence or "_arrived_at"] * lookup.reads_history
        shown = [
            name for name in dict.fromkeys([*lookup.shown, *start]) if name in session.columns(f"stg_{parent.name}")
        ]
        columns = list(dict.fromkeys(["raw_row_id", *shown, "_source_file", "_line"]))
        sql = f"select {session.names(columns)} from {parent.table('stg')} as _parent where {chosen}"
        signed = [*lookup.signed, *start]
        # A parent's later version may differ in nothing that is signed, and then has only another id and place.
        return Table.of(columns, _by(text_rows(self._entity, sql), signed), others=[*{*columns} - {*signed}])

    def control_totals(self, used: Sequence[object]) -> Table:
        """Their lines for these days as the source wrote them, or all lines of those that have no day or period."""
        session, contract, rows = self._session, self._entity.contract, []
        periods = session.literals(session.ask(list[str], "_periods_between", contract, *self._span.ends) or [""])
        for totals in (one for one in self._entity.control_totals if one in used):
            stated = session.ask(Json, "_stated_steps", totals.raw["totals"], totals)
            steps, source = stated["sql"].strip().removesuffix(","), "control"
            if dated := stated_totals(self._entity, totals):
                chosen = self._span.holds_sql("_day") if dated.by_day else f"_period in ({periods})"
                steps, source = dated.sql, f"by_period where {chosen}"
            columns = [*stated["keys"], *stated["sums"]]
            selected = ", ".join(f"{one['name']} as {session.quote(one['label'])}" for one in columns)
            files = {file["batch_id"]: file for file in totals.raw.get("files", [])}
            sql = f"with {steps} select {selected}{', _batch_id' if files else ''} from {source}"
            for row in text_rows(self._entity, sql):
                file = files.get(row.pop("_batch_id", None))
                origin = file["notes"]["source_file"] if file else totals.raw["totals"].identifier
                amounts = {one["label"]: row[one["label"]] for one in stated["sums"] if one["reader"] == "number"}
                plain = {name: text and text.rstrip("0").rstrip(".") for name, text in amounts.items()}
                rows.append({"_source": origin} | row | plain)
        return Table.of(
            list(dict.fromkeys(["_source", *(name for row in rows for name in row)])), rows, others=["_source"]
        )


def _by(rows: list[seals.Row], names: Sequence[str]) -> list[seals.Row]:
    return sorted(rows, key=lambda row: [row.get(name) or "" for name in names])


def _kind(sql_type: SqlType, divides: bool) -> str:
    if sql_type.family == "float" or (divides and sql_type.family == "decimal"):
        return "inexact"
    return "number" if sql_type.is_number else "text"
