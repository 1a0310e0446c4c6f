"""A match in plain Python: every record is compared with every other."""

from collections import defaultdict
from datetime import timedelta
from decimal import Decimal

SIDES = ("own", "theirs")


def total(records):
    amounts = [record["amount"] for record in records]
    return None if None in amounts else sum(amounts)


def within(one, other, tolerance):
    if one is None or other is None:
        return False
    share = Decimal(str(tolerance.get("share", 0))) * max(abs(one), abs(other))
    return abs(one - other) <= max(Decimal(str(tolerance.get("amount", 0))), share)


def is_candidate(own, theirs, terms, tolerance):
    """Of two units, each a list of records."""
    if any(own[0][ours] is None or own[0][ours] != theirs[0][its] for ours, its in terms["by"].items()):
        return False
    if window := terms.get("window"):
        ours, its = own[0][window["own"]], theirs[0][window["theirs"]]
        before, after = (
            timedelta(**{unit: int(n)}) for n, unit in (window[key].split() for key in ("before", "after"))
        )
        if ours is None or its is None or not ours - before <= its <= ours + after:
            return False
    held = own[0]["held"] or theirs[0]["held"]
    return not terms.get("must_agree") or (held and "group" in terms) or within(total(own), total(theirs), tolerance)


def units(records, side, terms):
    columns = terms["by"] if side == "own" else terms["by"].values()
    found = defaultdict(list)
    for record in records:
        grouped = terms.get("group") in (side, "both") and not record["held"]
        found[tuple(record[name] for name in columns) if grouped else record["id"]].append(record)
    return list(found.values())


def matched(own, theirs, passes, tolerance):
    """Return {(side, id): (status, pass, the own ids of its pair, their ids)}."""
    result, had, waits = {}, set(), set()
    for terms in passes:
        ours, its = (
            units([record for record in records if (side, record["id"]) not in result], side, terms)
            for side, records in zip(SIDES, (own, theirs), strict=True)
        )
        candidates = [(one, other) for one in ours for other in its if is_candidate(one, other, terms, tolerance)]
        real = [(one, other) for one, other in candidates if not one[0]["held"] and not other[0]["held"]]
        for pair in candidates:
            for side, unit, other in zip(SIDES, pair, pair[::-1], strict=True):
                (waits if other[0]["held"] else had).update((side, record["id"]) for record in unit)
        for one, other in real:
            if sum(one is first or other is second for first, second in real) == 1:
                sums = total(one), total(other)
                status = (
                    "differs"
                    if not within(*sums, tolerance)
                    else "agreed"
                    if sums[0] == sums[1]
                    else "within_tolerance"
                )
                ids = [frozenset(record["id"] for record in unit) for unit in (one, other)]
                for side, own_ids in zip(SIDES, ids, strict=True):
                    result |= {(side, name): (status, terms["name"], *ids) for name in own_ids}
    for side, records in zip(SIDES, (own, theirs), strict=True):
        for name in ((side, record["id"]) for record in records if not record["held"]):
            status = "ambiguous" if name in had else "counterpart_held" if name in waits else "unmatched"
            result.setdefault(name, (status, None, frozenset(), frozenset()))
    return result
