"""What became of one record in a match, and why."""

from datetime import timedelta

from rowledger.matching.matched import matches_of, side_of
from rowledger.screen import QUIET, Screen, text
from rowledger.warehouse import Warehouse
from rowledger.wording import Json, number, shown

_MOST = 20


def read_matched(warehouse: Warehouse, entity: str, ids: str) -> dict[str, list[Json]]:
    """For each of these deliveries, its place in each match that is built by the present contracts."""
    found: dict[str, list[Json]] = {}
    for match in matches_of(warehouse, entity):
        if not (all(match["types"].values()) and warehouse.exists(f"match_{match['name']}")):
            continue
        table, side = warehouse.relation(f"match_{match['name']}"), side_of(match, entity)
        for row in warehouse.rows(f"select * from {table} where _side = '{side}' and raw_row_id in ({ids})"):
            told = {"match": match["name"], "current": bool(warehouse.call("_match_is_current", match))}
            told |= {name: row[f"_{name}"] for name in ("side", "status", "pass", "decision", "settled")}
            told |= {name: _text(row[f"_{name}"]) for name in ("amount", "difference")}
            told["counterparts"] = _counterparts(warehouse, match, row) if row["_match_id"] else []
            near = [] if row["_match_id"] else _nearest(warehouse, match, row)
            wanted = {"ambiguous": "accepted", "counterpart_held": "quarantined"}.get(row["_status"])
            told["candidates"] = [one for one in near if not one["misses"] and one["outcome"] == wanted]
            told["nearest_miss"] = near[0] if near and row["_status"] == "unmatched" else None
            found.setdefault(row["raw_row_id"], []).append(told)
    return found


def _text(amount: object) -> str | None:
    return None if amount is None else str(amount)


def _counterparts(warehouse: Warehouse, match: Json, record: Json) -> list[Json]:
    """The other records of its pair, those of the other side first."""
    rows = warehouse.rows(f"""
        select _side, raw_row_id, _amount, count(*) over () as _all from {warehouse.relation("match_" + match["name"])}
        where _match_id = {warehouse.literal(record["_match_id"])}
            and not (_side = '{record["_side"]}' and raw_row_id = {warehouse.literal(record["raw_row_id"])})
        order by _side = '{record["_side"]}', raw_row_id limit {_MOST}
    """)
    return [
        {"entity": match["entity"][row["_side"]], "raw_row_id": row["raw_row_id"], "amount": _text(row["_amount"])}
        | {"of": row["_all"]}
        for row in rows
    ]


def _nearest(warehouse: Warehouse, match: Json, record: Json) -> list[Json]:
    """The other side's records that fail the fewest terms of some pass, and then are nearest in amount and time."""
    rows = [row | {"_pass": one} for one in match["passes"] for row in _compared(warehouse, match, one, record)]
    other = "theirs" if record["_side"] == "own" else "own"
    found: dict[str, Json] = {}
    for row in sorted(rows, key=lambda row: (row["missed"], row["held"], row["_pass"]["number"])):
        one = row["_pass"]
        columns = one["by"] if other == "own" else one["by"].values()
        misses = [
            f"its {column} is {shown(row[f'its{key}'])}, not {shown(row[f'my{key}'])}"
            for column, key in zip(columns, one["by_names"], strict=True)
            if not row[f"meets{key}"]
        ]
        misses += [_outside(one, row["outside"])] if one["window"] and not row["meets_window"] else []
        misses += [f"its amount is {number(row['amount'])}"] if not row.get("meets_amount", True) else []
        misses += [f"it is taken by {row['taken_by']}"] if not row["meets_open"] else []
        found.setdefault(
            row["raw_row_id"],
            {
                "entity": match["entity"][other],
                "raw_row_id": row["raw_row_id"],
                "outcome": "quarantined" if row["held"] else "accepted",
                "amount": _text(row["amount"]),
                "pass": one["name"],
                "misses": misses,
            },
        )
    return list(found.values())


def _outside(one: Json, distance: int | None) -> str:
    if distance is None:
        return "one of the two has no time"
    span = timedelta(days=distance) if one["in_days"] else timedelta(microseconds=distance)
    return f"it lies {str(span).removesuffix(', 0:00:00')} outside the window"


def _compared(warehouse: Warehouse, match: Json, one: Json, record: Json) -> list[Json]:
    """One record against every record of the other side, term by term."""
    own, theirs = ("mine", "its") if record["_side"] == "own" else ("its", "mine")
    earlier = warehouse.literals(["", *(before["name"] for before in match["passes"][: one["number"] - 1])])
    grouped = warehouse.literals(["own", "theirs"] if one["group"] == "both" else [one["group"] or ""])
    terms = {f"meets{key}": f"mine.{key} = its.{key}" for key in one["by_names"]} | {"meets_open": "its.is_open"}
    shown_too = [f"mine.{key} as my{key}, its.{key} as its{key}" for key in one["by_names"]]
    apart = "0"
    if one["window"]:
        apart = f"({theirs}.{one['moment']} - {own}.{one['moment']})"
        terms["meets_window"] = f"{apart} between -{one['before']} and {one['after']}"
        shown_too.append(f"greatest(-{one['before']} - {apart}, {apart} - {one['after']}) as outside")
    within = warehouse.call("_within", match["tolerance"], "mine.total", "its.total")
    if one["must_agree"]:
        terms["meets_amount"] = f"its._held or {within}" if one["group"] else within
    met = {name: f"coalesce({sql}, false)" for name, sql in terms.items()}
    # A record that shares neither a value nor the amount is no near miss, however few the terms are.
    shares = " or ".join([*(met[f"meets{key}"] for key in one["by_names"]), f"coalesce({within}, false)"])
    missed = " + ".join([*(f"cast(not {sql} as int)" for sql in met.values()), f"100 * cast(not ({shares}) as int)"])
    return warehouse.rows(f"""
        with {warehouse.call("_records_step", match)}
        standing as (
            select
                records.*, coalesce('the pass ' || nullif(_pass, 'manual'), 'a decision') as taken_by,
                _decision is null and coalesce(_pass, '?') not in ({earlier}) as is_open
            from records left join {warehouse.relation("match_" + match["name"])} as matched
                on records._side = matched._side and records.raw_row_id = matched.raw_row_id
        ),
        summed as (
            select
                *,
                case
                    when _side in ({grouped})
                        then sum(_amount) over (partition by _side, _held, is_open, {", ".join(one["by_names"])})
                    else _amount
                end as total
            from standing
        )
        select
            its.raw_row_id, its._held as held, its._amount as amount, its.taken_by, {missed} as missed,
            {", ".join([*(f"{sql} as {name}" for name, sql in met.items()), *shown_too])}
        from summed as mine inner join summed as its on mine._side <> its._side
        where mine._side = '{record["_side"]}' and mine.raw_row_id = {warehouse.literal(record["raw_row_id"])}
        order by missed, held, abs(mine._amount - its._amount) nulls last, abs({apart}), its.raw_row_id
        limit {_MOST}
    """)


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
