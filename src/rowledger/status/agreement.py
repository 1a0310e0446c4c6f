"""The fourth answer: do the sources agree, by how much not, and how old are the open items?"""

from collections.abc import Sequence
from decimal import Decimal, localcontext

from rowledger import Json
from rowledger.decisions.seed import Row
from rowledger.findings import open_ones
from rowledger.output.wording import counted, listed, number
from rowledger.status.staleness import decisions_waiting
from rowledger.warehouse.match_figures import MatchFacts

_HEADLINES = {"no": "No", "unknown": "Not known", "explained": "Explained", "yes": "Yes"}
"""The worst first."""


def match_answer(facts: MatchFacts, decisions: Sequence[Row] | None) -> Json:
    """How a match stands as it was last built."""
    name, findings = facts.name, open_ones(facts.findings)
    found: Json = {"name": name, **facts.terms.entity, "description": facts.terms.description}
    found["findings"] = [one.as_json() for one in findings]
    found["failed_checks"] = [one.as_json() for one in findings if one.level == "hold"]
    if not facts.is_built:
        return found | {"answer": "unknown", "current": False, "summary": f"{name} is not built yet. Run: dbt build"}
    waiting = decisions is not None and decisions_waiting(facts.terms.subject, decisions, facts.decisions)
    found |= {"current": facts.is_current and not waiting, "published": facts.is_published}
    found["warnings"] = [row["message"] for one in findings if one.level != "hold" for row in one.first_rows]
    found |= _figures(facts.statuses, facts.ages)
    found["waived"]["by"], found["reconciliations"] = facts.waived_by, facts.reconciliations
    settled = "explained" if found["waived"]["items"] else "yes"
    answer = "unknown" if found["failed_checks"] else "no" if found["open"]["items"] else settled
    return found | {"answer": answer, "summary": _summary(found)}


def agreement(matches: list[Json]) -> Json | None:
    if not matches:
        return None
    answer = min((match["answer"] for match in matches), key=list(_HEADLINES).index)
    return {
        "answer": answer,
        "headline": _HEADLINES[answer],
        "summary": " ".join(match["summary"] for match in matches),
        "matches": matches,
    }


def _figures(statuses: list[Json], ages: list[Json]) -> Json:
    waived = [row for row in ages if row["age"] == "waived"]
    still_open = [row for row in ages if row["age"] != "waived"]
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
        return f"{name} fails {found['failed_checks'][0]['name'].partition(':')[0]}, so its figures cannot be trusted."
    words = f"{name}: {found['own']} has {number(found['own_amount'])} and {found['theirs']} "
    words += f"{number(found['their_amount'])}, a gap of {number(found['gap'])}."
    if still_open["items"]:
        make = counted(still_open["items"], "open item makes", "open items make")
        words += f" {make} {number(still_open['difference'])} of it"
        words += f", the oldest from {still_open['oldest']}." if still_open["oldest"] else "."
    else:
        words += " No item is open."
    if (waived := found["waived"])["items"]:
        by = f" by {listed(waived['by'])}" * bool(waived["by"])
        words += f" Waived{by}: {counted(waived['items'], 'item')}, {number(waived['difference'])}."
    if lacking := sum(row["records_without_amount"] for row in found["statuses"]):
        words += f" {counted(lacking, 'record has', 'records have')} no amount."
    if not found["current"]:
        return f"{words} This is out of date. Run: dbt build"
    return words if found["published"] else f"{words} These figures are not published."
