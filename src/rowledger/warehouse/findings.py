"""An entity's findings: as the macros find them, as the last build recorded them, and the few that need Python."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypedDict, Unpack

from rowledger import Json
from rowledger.findings import Finding, Level, catalogue, entry
from rowledger.values.look_alikes import (
    BEYOND_ASCII,
    LEFT_OUT,
    MOST_VALUES,
    differ_only_by_case,
    folded_form,
    look_alike_groups,
    look_alike_message,
    watched_columns,
)
from rowledger.warehouse.balances import BalanceState
from rowledger.warehouse.entity import EntityState


class Scope(TypedDict, total=False):
    """The macro `_findings` says what each means."""

    skip: Sequence[str]
    days: tuple[str, str]
    signing: tuple[str, str]
    preview: Mapping[str, object]
    quick: bool


def read_findings(entity: EntityState, levels: Sequence[Level], **scope: Unpack[Scope]) -> list[Finding]:
    """Checks that found nothing are included."""
    found = entity.session.ask(list[Json], "_findings", entity.name, {**scope, "levels": levels})
    for name, find in _FINDERS.items():
        is_asked = entry(name).level in levels and (entry(name).previewed or "preview" not in scope)
        if is_asked and (rows := find(entity, scope)):
            found.append(entity.session.ask(Json, "_open_finding", entity.name, name, rows, scope))
    return list(map(Finding.of, found))


def open_holds(entity: EntityState, skip: Sequence[str] = ()) -> list[Finding]:
    """What the gate would say now."""
    return list(map(Finding.of, entity.session.ask(list[Json], "_holds", entity.name, {"skip": skip})))


def row_digests(entity: EntityState, finding: Finding) -> list[str]:
    """How a close records the rows of a finding that it acknowledges."""
    return entity.session.ask(list[str], "_row_digests", finding.as_json())


def recorded_findings(entity: EntityState, run_id: str) -> list[Finding]:
    """Without those of its matches. A row that release 0.2 wrote has no level and no message."""
    rows = entity.session.rows(f"""
        select * from {entity.session.table("rowledger_checks")}
        where entity = '{entity.name}' and run_id = {entity.session.literal(run_id)}
        order by check_name
    """)
    return [
        Finding(
            row["check_name"],
            row.get("level") or ("hold" if row["severity"] == "error" else "note"),
            row["failing_rows"],
            json.loads(row["first_rows"] or "[]"),
            row.get("message") or known.means * bool(row["failing_rows"]),
            row["cure"] or "",
        )
        for row in rows
        if (known := catalogue().get(row["check_name"].partition(":")[0])) and known.about != "match"
    ]


def unpublished(entity: EntityState, report: str) -> str | None:
    """Say why readers do not see a report or a balance as it was last built, if they do not."""
    if not entity.is_published(report):
        return f"The last build did not publish {report}. Run: dbt build"
    changed = _changed_by_hand(entity, report)
    return changed and f"{changed} Run: dbt build"


def _changed_by_hand(entity: EntityState, report: str) -> str | None:
    session, contract = entity.session, entity.contract
    if report in contract.balances:
        names, due = session.names(session.columns(f"balance_{report}")), BalanceState(entity, report).published_sql()
    else:
        names = session.names(session.columns(f"gold_{report}"))
        due = session.sql(
            "_as_subquery", session.sql("_report_lines", contract, contract.reports[report]), f"due_{report}"
        )
    due = session.temporary(f"rowledger_due_{report}", due)
    lines = [f"select {names} from {table}" for table in (due, session.table(f"published_{report}"))]
    differ = any(session.rows(f"{one} except all {other} limit 1") for one, other in (lines, lines[::-1]))
    return f"published_{report} was changed outside dbt." if differ else None


def _find_published_changed(entity: EntityState, _: Scope) -> list[Json]:
    names = [*entity.contract.reports, *entity.contract.balances]
    messages = (_changed_by_hand(entity, name) for name in names if entity.is_published(name))
    return [{"message": message} for message in messages if message]


def _find_look_alikes(entity: EntityState, scope: Scope) -> list[Json]:
    """If the scope has days, North and NORTH are given only if a record of those days has one of the two."""
    session, contract, found = entity.session, entity.contract, []
    grains = [*(report.grain for report in contract.reports.values()), *(one.by for one in contract.balances.values())]
    named = [*contract.key, *(name for grain in grains for name in grain)]
    texts = [name for name, column in contract.column.items() if column.reader == "text"]
    if derived := [one.name for one in contract.derived if one.name in named and one.name != "business_period"]:
        types = session.columns(f"stg_{entity.name}")
        texts += [name for name in derived if name in types and types[name].family == "text"]
    for column, most in watched_columns(texts, named).items():
        values = f"""
            with different as (
                select {session.quote(column)} as spelt, bool_or({session.sql("_within_days", scope)}) as is_asked
                from {entity.table("stg")} where _outcome = 'accepted' group by 1
            ),
            folded as (
                select
                    *,
                    {session.sql("_replaced", "lower(spelt)", LEFT_OUT, "")} as rest,
                    {session.sql("_replaced", "spelt", BEYOND_ASCII, "")} = spelt as is_ascii
                from different
                {f"where (select count(*) from different) <= {most}" if most else ""}
            )
            select spelt, is_asked from folded
        """
        # The engines have no Unicode forms in common, so Python says which plain values the others look like.
        rows = session.rows(f"{values} where not is_ascii order by spelt limit {MOST_VALUES}")
        forms = (folded_form(str(row["spelt"])) for row in rows)
        rests = sorted({re.sub(LEFT_OUT, "", form) for form in forms if form.isascii()})
        rows += session.rows(f"""
            {values}
            where is_ascii and (
                rest in (select rest from folded where is_ascii group by rest having count(*) > 1 and bool_or(is_asked))
                {f"or rest in ({session.sql('literals', rests)})" if rests else ""}
            )
            order by rest, spelt
            limit {MOST_VALUES}
        """)
        asked = {folded_form(str(row["spelt"])) for row in rows if row["is_asked"]}
        spelt = (str(row["spelt"]) for row in rows)
        if alike := look_alike_groups(value for value in spelt if folded_form(value) in asked):
            can_regroup = column in named and column not in contract.key and differ_only_by_case(alike)
            found.append(
                {"message": look_alike_message(column, alike)} | ({"grain_column": column} if can_regroup else {})
            )
    return found


_FINDERS: dict[str, Callable[[EntityState, Scope], list[Json]]] = {
    "published_changed": _find_published_changed,
    "look_alikes": _find_look_alikes,
}
