"""What became of one record in a match, and why."""

from datetime import timedelta

from rowledger import Json
from rowledger.output.screen import QUIET, Screen, text
from rowledger.output.wording import number, shown
from rowledger.warehouse.contract import Pass
from rowledger.warehouse.match_story import MatchPlace


def as_json(place: MatchPlace) -> Json:
    record, near = place.record, _nearest(place)
    wanted = {"ambiguous": "accepted", "counterpart_held": "quarantined"}.get(record["_status"])
    return {
        "match": place.match,
        "current": place.is_current,
        **{
            name: record[f"_{name}"]
            for name in ("side", "status", "pass", "decision", "settled", "amount", "difference")
        },
        "counterparts": [
            {
                "entity": place.entities[row["_side"]],
                "raw_row_id": row["raw_row_id"],
                "amount": row["_amount"],
                "of": row["_all"],
            }
            for row in place.counterparts
        ],
        "candidates": [one for one in near if not one["misses"] and one["outcome"] == wanted],
        "nearest_miss": near[0] if near and record["_status"] == "unmatched" else None,
    }


def _nearest(place: MatchPlace) -> list[Json]:
    """The other side's records that fail the fewest terms of some pass, and then are nearest in amount and time."""
    other = "theirs" if place.record["_side"] == "own" else "own"
    found: dict[str, Json] = {}
    for one, row in sorted(place.compared, key=lambda pair: (pair[1]["missed"], pair[1]["held"], pair[0].number)):
        columns = one.by if other == "own" else one.by.values()
        misses = [
            f"its {column} is {shown(row[f'its{key}'])}, not {shown(row[f'my{key}'])}"
            for column, key in zip(columns, one.by_names, strict=True)
            if not row[f"meets{key}"]
        ]
        misses += [_outside(one, row["outside"])] if one.window and not row["meets_window"] else []
        misses += [f"its amount is {number(row['amount'])}"] if not row.get("meets_amount", True) else []
        misses += [f"it is taken by {row['taken_by']}"] if not row["meets_open"] else []
        outcome = "quarantined" if row["held"] else "accepted"
        record = {"entity": place.entities[other], "raw_row_id": row["raw_row_id"], "outcome": outcome}
        found.setdefault(row["raw_row_id"], record | {"amount": row["amount"], "pass": one.name, "misses": misses})
    return list(found.values())


def _outside(one: Pass, distance: int | None) -> str:
    if distance is None:
        return "one of the two has no time"
    span = timedelta(days=distance) if one.in_days else timedelta(microseconds=distance)
    return f"it lies {str(span).removesuffix(', 0:00:00')} outside the window"


def show_matched(screen: Screen, story: Json, delivery: Json) -> None:
    for place in delivery["matched"]:
        how = {"keep": ", kept by a close", "unpair": ", taken out of its pair by hand"}.get(place["decision"], "")
        how += {"waived": ", waived", "carried": ", carried forward"}.get(place["settled"], "")
        stale = "" if place["current"] else " (out of date; run: dbt build)"
        screen.heading(f"In the match {place['match']} it is {place['status']}{how}{stale}")
        screen.line(f"Its amount is {number(place['amount'])}.", indent=4)
        if others := place["counterparts"]:
            by = "by hand" if place["pass"] == "manual" else f"by the pass {place['pass']}"
            screen.line(f"It is paired {by}, with a difference of {number(place['difference'])}:", indent=4)
            rows = ([other["entity"], other["raw_row_id"], number(other["amount"])] for other in others)
            screen.table(["entity", "raw_row_id", "amount"], rows, right=["amount"])
            if others[0]["of"] > len(others):
                screen.line(text(f"and {others[0]['of'] - len(others):,} more", QUIET), indent=4)
        if others := place["candidates"]:
            alone = len(others) == 1 and place["status"] == "ambiguous"
            screen.line("Its one candidate has others too:" if alone else "Its candidates:", indent=4)
            rows = (
                [*(one[key] for key in ("entity", "raw_row_id", "outcome", "pass")), number(one["amount"])]
                for one in others
            )
            screen.table(["entity", "raw_row_id", "outcome", "pass", "amount"], rows, right=["amount"])
        if miss := place["nearest_miss"]:
            why = f", but {' and '.join(miss['misses'])}" if miss["misses"] else ""
            screen.line(
                f"The nearest is {miss['entity']} {miss['raw_row_id']} in the pass {miss['pass']}{why}.", indent=4
            )
