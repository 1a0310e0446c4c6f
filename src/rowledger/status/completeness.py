"""The second answer: has everything arrived?"""

from collections.abc import Sequence

from rowledger import Json
from rowledger.output.wording import counted, listed
from rowledger.warehouse.contract import ControlTotals
from rowledger.warehouse.status import StatusFacts


def compared(control_totals: Sequence[ControlTotals]) -> str:
    """Words on what some control totals are compared by, as in "row_count and lb by business_day"."""
    return "; ".join(
        listed([measure.name for measure in totals.measures], 20)
        + (f" by {listed(totals.grain)}" if totals.grain else "")
        for totals in control_totals
        if not totals.mistake
    )


def completeness(facts: StatusFacts, balances: Sequence[Json]) -> Json:
    """A finding that is allowed or acknowledged still answers No. With no control totals, stated balances answer."""
    expect_every, compared_by = facts.expect_every, compared(facts.control_totals)
    own = [
        one for one in facts.findings.values() if one.entry.answers == "complete" or one.entry.about == "completeness"
    ]
    findings = [one for one in own if one.failing_rows]
    serious = [one.entry for one in findings if one.entry.level != "note"]
    asked = [*(["source_balance"] if facts.has_control_totals else []), *(["expected_periods"] if expect_every else [])]
    no_gaps = f"No {expect_every} is missing." if expect_every else ""
    stated = [one for one in balances if one["answer"]]
    best = min(stated, key=lambda one: ["no", "explained", "yes", "unknown"].index(one["answer"]), default=None)
    if any(one.answers for one in serious) or (best and best["answer"] == "no"):
        answer, headline, summary = "no", "No", ""
    elif serious:
        answer, headline, summary = "unknown", "Not known", no_gaps
    elif best and not facts.has_control_totals:
        answer, headline, summary = best["answer"], best["headline"], no_gaps
    elif not asked:
        answer, headline = "unknown", "Not known"
        summary = "It has no control totals, so a record that never arrived would not show."
    elif set(asked) - {one.name for one in own} or (facts.has_control_totals and not compared_by):
        answer, headline, summary = "unknown", "Not known", "The last build did not get as far as checking it."
    elif facts.has_control_totals:
        answer, headline = "yes", "Yes"
        summary = f"What arrived matches the source's control totals in {compared_by}. {no_gaps}"
    else:
        answer, headline = "no_gaps", "No gaps"
        summary = f"{no_gaps} With no control totals, whether each is whole is not known."
    sentences = [one.headline for one in findings if one.entry.each != "balance"] + [one["summary"] for one in stated]
    if facts.files_with_totals:
        files = counted(facts.files_with_totals, "file add up to its own total", "files add up to their own totals")
        sentences.append(f"The lines of {files}.")
    return {
        "answer": answer,
        "headline": headline,
        "summary": " ".join([*sentences, summary]).strip(),
        "checked_by": asked + [f"balance_breaks:{one['name']}" for one in stated],
        "compared": compared_by,
        "findings": [one.as_json() for one in findings],
    }
