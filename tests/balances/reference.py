"""A balance again in plain Python, record by record, from the files as they were written."""

from collections import defaultdict
from decimal import Decimal
from itertools import groupby

FIGURES = ("opening", "increase", "decrease", "difference", "closing")


def in_order(files, by, order_by=None):
    """The accepted lines. Each file is a list of lines with an `id`, and the first of an id is the accepted one."""
    files = [lines[::-1] if _runs_backwards(lines) else lines for lines in files]
    accepted, days = {}, defaultdict(list)
    for line in (line for lines in files for line in lines if not line.get("held")):
        accepted.setdefault(line["id"], line)
    for line in accepted.values():
        days[tuple(line[name] for name in by), line["day"]].append(line)
    for key, own in days.items():
        for lines in files:
            again = [line for line in lines if line["id"] in {one["id"] for one in own}]
            days[key] = again if len(again) == len(own) else days[key]
    lines = [line for own in days.values() for line in own]
    return sorted(lines, key=lambda line: (line["day"], order_by and (line[order_by] is None, line[order_by] or 0)))


def _runs_backwards(lines):
    days = [line["day"] for line in lines]
    return days == sorted(days, reverse=True) and days[0] > days[-1]


def points_of(lines, kinds=(), counts=None):
    """(line, change, {kind: stated}) in order. `counts` state the start and the end of their days."""
    if counts is None:
        return [(line, line["change"], {kind: line[kind] for kind in kinds}) for line in lines]
    points = [(line, 0, {"opening": line["opening"]}) for line in counts if "opening" in kinds]
    points += [(line, line["change"], {}) for line in lines]
    points += [(line, 0, {"closing": line["closing"]}) for line in counts if "closing" in kinds]
    kept = (one for one in points if not one[2] or any(stated is not None for stated in one[2].values()))
    return sorted(kept, key=lambda one: one[0]["day"])


def rolled(points, by, tolerance, periods):
    """The lines by account and period, and the breaks. `periods` has each one's last day by its name, in order."""

    def period_of(day):
        return next(name for name, last in periods.items() if day <= last)

    accounts, names, lines, breaks = defaultdict(list), list(periods), {}, []
    for point in points:
        accounts[tuple(point[0][name] for name in by)].append(point)
    last = names.index(period_of(points[-1][0]["day"]))
    for account, own in accounts.items():
        balance = _start(own)
        by_period = {name: list(its) for name, its in groupby(own, lambda point: period_of(point[0]["day"]))}
        for period in names[names.index(next(iter(by_period))) : last + 1]:
            line = dict.fromkeys(FIGURES, Decimal(0)) | {"opening": balance}
            for record, change, stated in by_period.get(period, []):
                for step, said in ((0, stated.get("opening")), (change or 0, stated.get("closing"))):
                    balance += step
                    line["increase" if step > 0 else "decrease"] += abs(step)
                    if said is not None:
                        if abs(said - balance) > tolerance:
                            breaks.append((account, record["day"], record["id"], balance, said, said - balance))
                        line["difference"] += said - balance
                        balance = said
            lines[(*account, period)] = tuple((line | {"closing": balance}).values())
    return lines, breaks


def _start(points):
    moved = Decimal(0)
    for _, change, stated in points:
        if stated.get("opening") is not None:
            return stated["opening"] - moved
        moved += change or 0
        if stated.get("closing") is not None:
            return stated["closing"] - moved
    return Decimal(0)
