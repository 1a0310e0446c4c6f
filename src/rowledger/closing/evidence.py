"""What the warehouse holds of one close. Nothing in it depends on a build, or on what came after the close."""

import json
from collections.abc import Iterator, Sequence
from decimal import Decimal, localcontext
from functools import cached_property
from typing import Any

from rowledger.closing.closable import causes_against_packing
from rowledger.decisions import seed, standing
from rowledger.decisions.asking import refuse
from rowledger.decisions.assumed import built_rows
from rowledger.decisions.requests import details_of, in_effect, requests
from rowledger.inspection.bridge import Bridges
from rowledger.inspection.signatures import signatures
from rowledger.inspection.spans import Span
from rowledger.matching.matched import matches_of, side_of
from rowledger.matching.rulings import OF_A_CLOSE
from rowledger.warehouse import Warehouse
from rowledger.wording import Json, instant

_ORIGIN = ["_batch_id", "_source_file", "_line"]


class Evidence:
    def __init__(self, warehouse: Warehouse, contract: Json, span: Span, recorded: Sequence[seed.Row] | None) -> None:
        self.warehouse, self.contract, self.span, self.entity = warehouse, contract, span, contract["entity"]
        causes = causes_against_packing(warehouse, contract, recorded, span.days)
        refuse(causes, f"{self.entity} {span} cannot be packed:")
        self._rows = standing.all_of(built_rows(warehouse, self.entity), self.entity)
        self._days = set(span.days)
        closes = [row for row in in_effect(self._rows) if row["decision"] == "close"]
        self._closes = {row["business_day"]: row for row in closes if row["business_day"] in self._days}
        last = max(map(standing.decided_at, self._closes.values()))
        self._made = in_effect(self._rows)
        before = [row for row in self._made if standing.decided_at(row) <= last]
        seen = warehouse.literals({"", *(row["batch_id"] for row in before if row["decision"] == "saw")})
        self._staging, self.types = warehouse.relation(f"stg_{self.entity}"), warehouse.columns(f"stg_{self.entity}")
        self._seen = f"(_batch_id in ({seen}) or _outcome = 'accepted')"
        fed = f"select _batch_id from {self._staging} where {span.holds()} and {self._seen}"
        self._chosen = f"{self._seen} and coalesce({span.holds()}, _batch_id in ({fed}))"
        """The deliveries of these days, and those with no day that came in the same batches."""
        self._bridges = Bridges(warehouse, contract, span, self._seen)
        self._silver = f"(select * from {warehouse.relation(f'silver_{self.entity}')} where {span.holds()}) as records"

    @cached_property
    def signatures(self) -> list[Json]:
        return signatures(self._rows, self._days)

    @cached_property
    def bridge(self) -> Json:
        return self._bridges.read()[0]

    @property
    def completeness(self) -> str:
        bases = {details_of(row).get("complete_by") for row in self._closes.values()}
        compared = "; ".join(sorted({details_of(row).get("compared", "") for row in self._closes.values()} - {""}))
        totals = f"control totals in {compared}" if compared else "control totals"
        return totals if bases == {"control_totals"} else "the signer's declaration"

    def kinds(self) -> dict[str, str]:
        """Each column as `number`, `inexact` (a float or a quotient) or `text`."""
        quotients = [one["name"] for one in self.contract["derived"] if one["divides"]]
        return {name: self._kind(self.types[name], name in quotients) for name in self.contract["value_columns"]}

    def _kind(self, sql_type: str, divides: bool) -> str:
        if self.warehouse.call("_is_float", sql_type) or (divides and sql_type.startswith("decimal")):
            return "inexact"
        return "number" if sql_type.startswith("decimal") or sql_type.endswith(("int", "integer")) else "text"

    def _text(self, name: str, sql_type: str | None = None, table: str = "") -> str:
        value = table + self.warehouse.names([name])
        return str(self.warehouse.call("_canonical_text", value, sql_type or self.types[name]))

    def measure_terms(self, measures: Sequence[Json]) -> dict[str, Json]:
        """What `verify` needs to work each out again."""
        types = self.warehouse.call("_types_of", [one["sql"] for one in measures], self._silver) if measures else []
        return {
            one["name"]: {"sql": one["written"], "rounds": self._kind(kind, one["divides"]) == "inexact"}
            for one, kind in zip(measures, types, strict=True)
        }

    def bridge_terms(self) -> dict[str, Json]:
        return self.measure_terms([vars(one) | {"divides": False} for one in self._bridges.measures])

    def deliveries(self) -> Iterator[Sequence[Any]]:
        """With the header first. `_counted` marks those that control totals count: each record once."""
        warehouse, values = self.warehouse, self.contract["value_columns"]
        texts, came = [self._text(name) for name in values], {}
        if warehouse.call("_decided", self.entity)["deliveries"]:
            unrepaired = (
                f"select raw_row_id, {', '.join(texts)} from ({warehouse.call('_unrepaired', self.contract)}) as came"
            )
            came = {row[0]: tuple(row)[1:] for row in warehouse.stream(unrepaired)}
        status = warehouse.call("_quarantine_status", self.contract)
        inexact = [name for name, kind in self.kinds().items() if kind == "inexact"]
        rounded = [warehouse.call("_figure_text", warehouse.quote(name), self.types[name], True) for name in inexact]
        held_once = (
            f"select raw_row_id as _once from ({warehouse.call('_arrived', self.contract, held_only=True)}) as once"
        )
        sql = f"""
            select
                raw_row_id, {", ".join(texts)}, _outcome, _reason, case when _outcome = 'quarantined' then {status} end,
                cast(_outcome = 'accepted' or _once is not null as string), {", ".join(_ORIGIN + rounded)}
            from {self._staging} left join ({held_once}) as counted on raw_row_id = _once
            where {self._chosen}
            order by _batch_id, _line, raw_row_id
        """
        yield [
            "raw_row_id",
            *values,
            "_outcome",
            "_reason",
            "_status",
            "_counted",
            *_ORIGIN,
            *(f"_signed_{name}" for name in inexact),
            "_before_repair",
        ]
        for row in warehouse.stream(sql):
            pairs = zip(values, came[row[0]], tuple(row)[1:], strict=False) if row[0] in came else ()
            before = {name: was for name, was, now in pairs if was != now}
            yield [*row, json.dumps(before, ensure_ascii=False) if before else None]

    def left_out(self, most: int) -> list[str]:
        """The ids of the first quarantined deliveries."""
        sql = f"select raw_row_id from {self._staging} where {self._chosen} and _outcome = 'quarantined'"
        return [row[0] for row in self.warehouse.stream(f"{sql} order by _batch_id, _line, raw_row_id limit {most}")]

    @cached_property
    def batches(self) -> list[Json]:
        """`deliveries` is the loader's own count, so a line that was lost on the way shows."""
        warehouse = self.warehouse
        return warehouse.rows(f"""
            select
                batch_id, source_file, checksum,
                {self._text("arrived_at", warehouse.call("instant_type"))} as arrived_at, deliveries, of_other_days
            from {warehouse.relation("rowledger_batches")}
            inner join (
                select _batch_id, count(*) - count(_chosen_id) as of_other_days
                from {self._staging}
                left join (select raw_row_id as _chosen_id from {self._staging} where {self._chosen}) as chosen
                    on raw_row_id = _chosen_id
                group by _batch_id having count(_chosen_id) > 0
            ) as counted on batch_id = _batch_id
            where entity = {warehouse.literal(self.entity)}
            order by batch_id
        """)

    def report(self, report: Json) -> tuple[dict[str, str], list[list[str | None]]]:
        """Its columns' types, and its lines for these days. Of a line that has other days too, this period's part."""
        warehouse, grain = self.warehouse, report["grain"]
        summed = warehouse.call("_summed", self._silver, warehouse.call("_names", grain), report["measures"])
        types = dict(warehouse.call("_describe", summed))
        texts = ", ".join(self._text(name, kind) for name, kind in types.items())
        order = ", ".join(f"summed.{warehouse.quote(name)} nulls first" for name in grain) or "1"
        floats = [name not in grain and warehouse.call("_is_float", kind) for name, kind in types.items()]
        # The last digits of a float's sum change from run to run.
        with localcontext(prec=12):
            return types, [
                [
                    f"{+Decimal(cell):f}" if is_float and cell else cell
                    for cell, is_float in zip(row, floats, strict=True)
                ]
                for row in warehouse.stream(f"select {texts} from ({summed}) as summed order by {order}")
            ]

    @cached_property
    def decisions(self) -> list[Json]:
        """Those that have effect, on its days, its batches and its deliveries."""
        warehouse, asked = self.warehouse, requests(self._rows)
        named = warehouse.literals({"", *(row["raw_row_id"] for row in self._made)})
        own = f"select raw_row_id from {self._staging} where {self._chosen} and raw_row_id in ({named})"
        ids, batches = {row[0] for row in warehouse.stream(own)}, {batch["batch_id"] for batch in self.batches}
        found = []
        for row in (row for row in self._made if row["decision"] != "saw"):
            if (
                row["raw_row_id"] in ids
                if row["raw_row_id"]
                else row["batch_id"] in batches or row["business_day"] in self._days
            ):
                answer = asked[row["decided_at"]].answer if row["decided_at"] in asked else None
                approved: Json = {
                    "approved_by": answer and answer["decided_by"],
                    "approved_at": answer and _time(answer),
                }
                kept = {name: row[name] or None for name in seed.COLUMNS if name not in ("entity", "format")}
                found.append(kept | {"decided_at": _time(row)} | approved)
        return found

    def matches(self) -> dict[str, tuple[str, list[Json]]]:
        """For each match that every day was closed with: this entity's side, and the records as they were noted."""
        found = {}
        for match in matches_of(self.warehouse, self.entity):
            items: dict[tuple[str, int], dict[tuple[str, str], Json]] = {}
            days = set()
            for row in standing.all_of(built_rows(self.warehouse, match["subject"]), match["subject"]):
                close = self._closes.get(row["business_day"], {}) if row["reason"] == self.entity else {}
                if row["decision"] in OF_A_CLOSE and row["decided_at"] == close.get("decided_at"):
                    days.add(row["business_day"])
                    for record in details_of(row)["records"]:
                        item = items.setdefault((row["decided_at"], record["item"]), {})
                        settled = {"carry": {"settled": "carried forward"}, "note": {"settled": "waived"}}
                        item.setdefault((record["side"], record["id"]), {}).update(
                            record | settled.get(row["decision"], {})
                        )
            if all(day in days or not details_of(close).get("records") for day, close in self._closes.items()):
                found[match["name"]] = (side_of(match, self.entity), _records(match, list(items.values())))
        return found


def _time(row: seed.Row) -> str | None:
    return instant(standing.decided_at(row).isoformat())


def _records(match: Json, items: list[dict[tuple[str, str], Json]]) -> list[Json]:
    """Where days were closed one by one, a record may be noted twice, and the later close counts."""
    taken: set[tuple[str, str]] = set()
    kept = []
    for item in reversed(items):
        kept += [item] * taken.isdisjoint(item)
        taken.update(item)
    return [
        {
            "item": number,
            "side": side,
            "entity": match["entity"][side],
            "raw_row_id": name,
            "business_day": one.get("day"),
        }
        | {key: one.get(key) for key in ("amount", "status", "pass", "settled")}
        for number, item in enumerate(reversed(kept), 1)
        for (side, name), one in item.items()
    ]
