"""The fourth answer: do the sources agree, by how much not, and how old are the open items?"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal, localcontext

import pytz

from rowledger.decisions.assumed import built_decisions
from rowledger.findings import open_ones
from rowledger.inspection.findings import read_match_findings
from rowledger.inspection.freshness import decisions_waiting
from rowledger.matching.matched import ITEM, OPEN, SIGNED, STATUSES, terms
from rowledger.terminal import counted
from rowledger.warehouse import Warehouse
from rowledger.wording import Json, number

_AGES = {"up to 7 days": 7, "8 to 30 days": 30, "31 to 90 days": 90}


def read_match(warehouse: Warehouse, name: str, decisions: Sequence[Mapping[str, str]] | None) -> Json:
    """How a match stands as it was last built."""
    match, table = terms(warehouse, name), warehouse.relation(f"match_{name}")
    found: Json = {"name": name, **match["entity"], "description": match["description"]}
    found |= {"findings": [], "failed_checks": []}
    if not warehouse.exists(f"match_{name}"):
        return found | {"answer": "unknown", "current": False, "summary": f"{name} is not built yet. Run: dbt build"}
    built = all(match["types"].values()) and warehouse.call("_match_is_current", match)
    waiting = decisions is not None and decisions_waiting(
        match["subject"], decisions, built_decisions(warehouse, match["subject"])
    )
    found["current"] = bool(built and not waiting)
    published = warehouse.call("_state", warehouse.relation(f"published_{name}")).get("of")
    found["published"] = bool(published and published == warehouse.call("_state", table).get("of"))
    findings = open_ones(read_match_findings(warehouse, match) if built else [])
    found["findings"] = [one.as_json() for one in findings]
    found["failed_checks"] = [one.as_json() for one in findings if one.level == "hold"]
    found["warnings"] = [row["message"] for one in findings if one.level != "hold" for row in one.first_rows]
    found |= _figures(warehouse, match, table)
    answer = "unknown" if found["failed_checks"] else "no" if found["open"]["items"] else "yes"
    return found | {"answer": answer, "summary": _summary(found)}


def agreement(matches: list[Json]) -> Json | None:
    if not matches:
        return None
    answer = min((match["answer"] for match in matches), key=["no", "unknown", "yes"].index)
    return {
        "answer": answer,
        "headline": {"yes": "Yes", "no": "No", "unknown": "Not known"}[answer],
        "summary": " ".join(match["summary"] for match in matches),
        "matches": matches,
    }


def _figures(warehouse: Warehouse, match: Json, table: str) -> Json:
    today = datetime.now(pytz.timezone(warehouse.contract(match["entity"]["own"])["time_zone"])).date()
    ages = " ".join(f"when day >= date '{today}' - {days} then '{label}'" for label, days in _AGES.items())
    own, theirs = (f"case when _side = '{side}' then" for side in ("own", "theirs"))
    totals = warehouse.rows(f"""
        select
            _status, count({own} 1 end) as own_records, count({theirs} 1 end) as their_records,
            count(distinct _match_id) as pairs, count(*) - count(_amount) as records_without_amount,
            coalesce(sum({own} _amount end), 0) as own_amount, coalesce(sum({theirs} _amount end), 0) as their_amount,
            coalesce(sum({SIGNED}), 0) as difference
        from {table} group by _status
    """)
    aged = warehouse.rows(f"""
        select
            case when waived then 'waived' when day is null then 'no day' {ages} else 'over 90 days' end as age,
            count(*) as items, count(case when carried then 1 end) as carried,
            coalesce(sum(difference), 0) as difference, cast(min(day) as string) as oldest
        from (
            select
                min(business_day) as day, sum({SIGNED}) as difference,
                bool_and(coalesce(_settled = 'waived', false)) as waived, bool_and(_settled is not null) as carried
            from {table} where _status in ({warehouse.literals(OPEN)}) group by {ITEM}
        ) as items
        group by 1 order by min(day) desc nulls last
    """)
    amounts = ("own_amount", "their_amount", "difference")
    statuses = [
        {"status": status}
        | {key: str(value) if key in amounts else value for key, value in row.items() if key[0] != "_"}
        for status in STATUSES
        for row in totals
        if row["_status"] == status
    ]
    waived = [row for row in aged if row["age"] == "waived"]
    still_open = [row | {"difference": str(row["difference"])} for row in aged if row not in waived]
    return {
        "own_amount": _total(statuses, "own_amount"),
        "their_amount": _total(statuses, "their_amount"),
        "gap": _total(statuses, "difference"),
        "statuses": statuses,
        "waived": {"items": sum(row["items"] for row in waived), "difference": _total(waived, "difference")},
        "open": {
            "items": sum(row["items"] for row in still_open),
            "carried": sum(row["carried"] for row in still_open),
            "difference": _total(still_open, "difference"),
            "oldest": min(filter(None, (row["oldest"] for row in still_open)), default=None),
            "ages": still_open,
        },
    }


def _total(rows: list[Json], name: str) -> str:
    with localcontext(prec=80):
        return f"{sum((Decimal(row[name]) for row in rows), Decimal(0)):f}"


def _summary(found: Json) -> str:
    name, still_open = found["name"], found["open"]
    if found["failed_checks"]:
        return f"{name} fails match_balance, so its figures cannot be trusted."
    words = f"{name}: {found['own']} has {number(found['own_amount'])} and {found['theirs']} "
    words += f"{number(found['their_amount'])}, a gap of {number(found['gap'])}."
    if still_open["items"]:
        make = counted(still_open["items"], "open item makes", "open items make")
        words += f" {make} {number(still_open['difference'])} of it"
        words += f", the oldest from {still_open['oldest']}." if still_open["oldest"] else "."
    else:
        words += " No item is open."
    if found["waived"]["items"]:
        words += f" Waived: {counted(found['waived']['items'], 'item')}, {number(found['waived']['difference'])}."
    if lacking := sum(row["records_without_amount"] for row in found["statuses"]):
        words += f" {counted(lacking, 'record has', 'records have')} no amount."
    if not found["current"]:
        return f"{words} This is out of date. Run: dbt build"
    return words if found["published"] else f"{words} These figures are not published."
