"""What the warehouse holds of some closed days. Nothing in it depends on a build, or on what came after the close."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from decimal import Decimal, localcontext
from typing import Any

from rowledger import Json
from rowledger.decisions import standing
from rowledger.decisions.seed import Row
from rowledger.warehouse.bridge import Bridges
from rowledger.warehouse.contract import Expression, Report
from rowledger.warehouse.decisions import built_rows
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.periods import Span
from rowledger.warehouse.published import Lines
from rowledger.warehouse.sql_type import SqlType

_ORIGIN = ["_batch_id", "_source_file", "_line"]


def spare_memory(entity: EntityState) -> None:
    """For the rest of this process, the engine takes little more memory than reading the entity needs."""
    if entity.has("stg"):
        entity.session.call("_spare_memory", entity.table("stg"))


def decisions_on(entity: EntityState, subject: str) -> list[Row]:
    """The built rows of the entity or of one of its matches, in order."""
    return standing.all_of(built_rows(entity.session, subject), subject)


class ClosedDays:
    def __init__(self, entity: EntityState, span: Span, seen_batches: Collection[str]) -> None:
        self._entity, self._session, self._staging = entity, entity.session, entity.table("stg")
        self._types = self._session.columns(f"stg_{entity.name}")
        seen = f"(_batch_id in ({self._session.literals(['', *seen_batches])}) or _outcome = 'accepted')"
        fed = f"select _batch_id from {self._staging} where {span.holds_sql()} and {seen}"
        self._chosen = f"{seen} and coalesce({span.holds_sql()}, _batch_id in ({fed}))"
        """The deliveries of these days, and those with no day that came in the same batches."""
        self._silver = f"(select * from {entity.table('silver')} where {span.holds_sql()}) as records"
        self.bridges = Bridges(entity, span, seen)

    def kinds(self) -> dict[str, str]:
        """Each column as `number`, `inexact` (a float or a quotient) or `text`."""
        quotients = [one.name for one in self._entity.contract.derived if one.divides]
        return {name: _kind(self._types[name], name in quotients) for name in self._entity.contract.value_columns}

    def measure_terms(self, measures: Mapping[str, Expression], *, quotients_round: bool = True) -> dict[str, Json]:
        """What `verify` needs to work each out again."""
        names = self._session.ask(list[str], "_types_of", [one.sql for one in measures.values()], self._silver)
        types = self._session.typed(dict(zip(measures, names, strict=True)))
        return {
            name: {"sql": one.written, "rounds": _kind(types[name], quotients_round and one.divides) == "inexact"}
            for name, one in measures.items()
        }

    def deliveries(self) -> Iterator[Sequence[Any]]:
        """With the header first. `_counted` marks those that control totals count: each record once."""
        session, contract, values = self._session, self._entity.contract, self._entity.contract.value_columns
        texts, came = ", ".join(session.as_text(name, self._types[name]) for name in values), {}
        if session.ask(Json, "_decision_summary", contract.entity)["deliveries"]:
            unrepaired = f"select raw_row_id, {texts} from ({session.sql('_unrepaired', contract)}) as came"
            came = {row[0]: tuple(row)[1:] for row in session.stream(unrepaired)}
        status = session.sql("_quarantine_status", contract)
        inexact = [name for name, kind in self.kinds().items() if kind == "inexact"]
        rounded = [session.sql("_figure_text", session.quote(name), str(self._types[name]), True) for name in inexact]
        held_once = f"select raw_row_id as _once from ({session.sql('_arrived', contract, held_only=True)}) as once"
        sql = f"""
            select
                raw_row_id, {texts}, _outcome, _reason, case when _outcome = 'quarantined' then {status} end,
                cast(_outcome = 'accepted' or _once is not null as string), {", ".join(_ORIGIN + rounded)}
            from {self._staging} left join ({held_once}) as counted on raw_row_id = _once
            where {self._chosen}
            order by _batch_id, _line, raw_row_id
        """
        signed = [f"_signed_{name}" for name in inexact]
        yield ["raw_row_id", *values, "_outcome", "_reason", "_status", "_counted", *_ORIGIN, *signed, "_before_repair"]
        for row in session.stream(sql):
            pairs = zip(values, came[row[0]], tuple(row)[1:], strict=False) if row[0] in came else ()
            before = {name: was for name, was, now in pairs if was != now}
            yield [*row, json.dumps(before, ensure_ascii=False) if before else None]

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

    def report(self, report: Report) -> Lines:
        """Summed over these days alone, also where a published line has other days too."""
        session, summed = self._session, self._session.sql("_report_sql", report, self._silver)
        types = session.typed(session.ask(dict[str, str], "_describe", summed))
        texts = ", ".join(session.as_text(name, kind) for name, kind in types.items())
        order = ", ".join(f"summed.{session.quote(name)} nulls first" for name in report.grain) or "1"
        floats = [name not in report.grain and kind.family == "float" for name, kind in types.items()]
        rows = session.stream(f"select {texts} from ({summed}) as summed order by {order}")
        return Lines(types, [list(map(_round_float_sum, row, floats)) for row in rows])


def _round_float_sum(cell: str | None, is_float: bool) -> str | None:
    """The last digits of a float's sum change from run to run, so it keeps twelve."""
    with localcontext(prec=12):
        return f"{+Decimal(cell):f}" if is_float and cell else cell


def _kind(sql_type: SqlType, divides: bool) -> str:
    if sql_type.family == "float" or (divides and sql_type.family == "decimal"):
        return "inexact"
    return "number" if sql_type.is_number else "text"
