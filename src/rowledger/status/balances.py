"""How a balance stands: its periods, its breaks, and what its stated balances say of completeness."""

from dataclasses import asdict

from rowledger import Json
from rowledger.output.wording import counted, listed, number
from rowledger.seals.lines import total
from rowledger.warehouse.balance_figures import BalanceFacts
from rowledger.warehouse.balances import Break


def balance_answer(facts: BalanceFacts) -> Json:
    """`answer` is that to "Is it complete?", or None if the balance has nothing to say of it."""
    spec = facts.spec
    found: Json = {"name": spec.name, "description": spec.description, "by": spec.by, "stated_in": spec.stated_in}
    found |= {"published": facts.is_published, "periods": facts.periods, "accounts": facts.accounts}
    found["breaks"] = list(map(break_as_json, facts.breaks))
    for state in ("open", "waived", "acknowledged"):
        rows = [row for row in facts.settled if (row["settled"] or "open") == state]
        found[state] = {
            "breaks": sum(row["breaks"] for row in rows),
            "difference": total(row["difference"] for row in rows) or "0",
        }
    found["waived"]["by"] = [row["decided_by"] for row in facts.settled if row["decided_by"]]
    return found | dict(zip(("answer", "headline", "summary"), _answer(facts, found), strict=True))


def break_as_json(one: Break) -> Json:
    return {name: value for name, value in asdict(one).items() if name != "all_breaks"}


def _answer(facts: BalanceFacts, found: Json) -> tuple[str | None, str, str]:
    name, coverage = facts.spec.name, facts.coverage
    if not facts.is_built:
        return None, "Not known", f"{name} is not up to date. Run: dbt build"
    if not (facts.spec.is_stated and coverage):
        return None, "Not known", f"{name} has no stated balance to be held against."
    how = {"open": ["open break"], "acknowledged": ["acknowledged break"]}
    how["waived"] = [f"{noun} explained by {listed(found['waived']['by'])}" for noun in ("break", "breaks")]
    breaks = [
        f"{counted(found[state]['breaks'], *names)}, for {number(found[state]['difference'])}"
        for state, names in how.items()
        if found[state]["breaks"]
    ]
    words = f"{name} has {'; '.join(breaks) or 'no break'}."
    if outside := coverage["not_enclosed"]:
        which = listed([coverage["example"], *[counted(outside - 1, "other account")] * (outside > 1)])
        words += f" For {which}, the stated balances do not reach from the first change to the end."
    if found["open"]["breaks"] or found["acknowledged"]["breaks"]:
        return "no", "No", words
    if outside:
        return "unknown", f"Up to {day}" if (day := coverage["enclosed_through"]) else "Not known", words
    through = coverage["enclosed_through"]
    words += " Every change lies between two stated balances" + (f", which reach to {through}." if through else ".")
    return ("explained", "Explained", words) if breaks else ("yes", "Yes", words)
