"""The third answer: how much of each measure is held back in open quarantine.

Deliveries that repeat each other count once. Waived ones and a file's own totals do not count. A `key_conflict` counts
in full, though accepting it would replace a record. A share is given only for a measure of sums and counts whose held
and accepted parts add up to its total and have its sign. Amounts in several currencies or units give no figure. If a
measure's SQL fails on the quarantined values, the answer is not known.
"""

from decimal import Decimal, localcontext

from rowledger import Json
from rowledger.output.wording import counted, decimal, number, percent
from rowledger.warehouse.held_back import HeldMeasure, HeldMeasures


def not_known(open_count: int, why: str) -> Json:
    figures: Json = {"open": open_count, "counted": None, "measures": []}
    return figures | {"answer": "unknown", "headline": "Not known", "summary": why}


def held_back(found: HeldMeasures, open_count: int) -> Json:
    measures = [_measure(measure, found.counted) for measure in found.measures]
    answer = {"open": open_count, "counted": found.counted, "measures": measures}
    if not open_count:
        return answer | {"answer": "nothing", "headline": "Nothing", "summary": "No delivery is in open quarantine."}
    summary = f"{counted(open_count, 'delivery is', 'deliveries are')} in open quarantine"
    if again := open_count - found.counted:
        what = counted(again, "is a repeat or a file's own total", "are repeats or files' own totals")
        summary += f"; {what}, not counted again"
    leading = leading_measure(measures)
    headline = _share_of(leading) if leading else counted(found.counted, "delivery")
    return answer | {"answer": "some", "headline": headline, "summary": f"{summary}."}


def with_missing_values(answer: Json, lacking: list[Json]) -> Json:
    """An accepted record with no price holds money back as well, though it is in no quarantine."""
    if not lacking:
        return answer
    if answer["answer"] == "nothing":
        answer = answer | {"answer": "unknown", "headline": "Nothing in quarantine, but values are missing"}
    return answer | {"summary": " ".join([answer["summary"], *(row["message"] for row in lacking[:3])])}


def leading_measure(measures: list[Json]) -> Json | None:
    """The measure to name first: an amount rather than a count of rows, and then the greatest share."""
    shared = [measure for measure in measures if measure["share"]]
    return max(shared, key=lambda measure: (not measure["counts_rows"], measure["share"]), default=None)


def _share_of(measure: Json) -> str:
    """A share leaves out the rows with no amount, so it is never given without them."""
    blanks = measure["rows_without_amount"]
    besides = f", and {counted(blanks, 'row')} with no amount" if blanks else ""
    return f"{percent(measure['share'])} of {measure['measure']}{besides}"


def amount(measure: Json) -> str:
    """What is held back of a measure, in words where there is no figure."""
    return "not known" if measure["held"] is None else number(measure["held"])


def _measure(found: HeldMeasure, deliveries: int) -> Json:
    held = found.held if deliveries else 0 if found.sums else None
    if deliveries and found.without_amount == deliveries and found.sums:
        held = None  # A sum that turns NULL into 0 would claim that nothing is held back.
    elif deliveries and held is None and found.sums and not found.without_amount:
        held = 0
    total = _total(found) if found.sums else None
    share = None
    if total is not None and (part := decimal(held)) is not None:
        share = 0.0 if not part else float(part / total) if total and 0 < part / total <= 1 else None
    return {
        "report": found.report,
        "measure": found.measure,
        "held": _text(held),
        "accepted": _text(found.accepted),
        "total": None if total is None else f"{total:f}",
        "share": share,
        "adds_up": total is not None,
        "counts_rows": found.counts_rows,
        "rows_without_amount": found.without_amount,
    }


def _total(found: HeldMeasure) -> Decimal | None:
    """The measure over both parts, if that is the sum of the parts but for its last place."""
    held, accepted, both = (decimal(part or 0) for part in (found.held, found.accepted, found.both))
    if held is None or accepted is None or both is None:
        return None
    with localcontext(prec=80):
        last_place = Decimal(1).scaleb(int(both.as_tuple().exponent))
        return both if abs(held + accepted - both) <= max(last_place, abs(both) / 10**9) else None


def _text(value: object) -> str | None:
    return None if value is None else str(value)
